package dev.perceptron.gate;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Where and how a folder of results was measured, and {@code bench/record}, which makes one. */
public record Recording(Machine machine, String commit, String date, String command) {
    static final String FILE = "recording.json";
    static final String RESULTS = "jmh.json";

    /** Runs all benchmarks, or with {@code --summary} only redraws the summary. */
    public static void main(String[] args) throws IOException {
        Machine machine = Machine.current();
        Path folder = Files.createDirectories(machine.folder());
        if (args.length == 0) {
            String commit = Shell.run(Shell.HERE, "git", "rev-parse", "--short=12", "HEAD")
                    .strip();
            boolean changed = !Shell.run(
                            Shell.HERE, "git", "status", "--porcelain", "--", "src/main", "bench", "pom.xml")
                    .isBlank();
            System.err.println("running all benchmarks, which takes some minutes");
            // The old recording stays whole until the new one is.
            Path fresh = Path.of("target", "bench", RESULTS);
            new Build(Shell.HERE).measure(List.of(), fresh);
            Files.move(fresh, folder.resolve(RESULTS), StandardCopyOption.REPLACE_EXISTING);
            Recording recording = new Recording(
                    machine,
                    commit + (changed ? " with changes" : ""),
                    LocalDate.now(ZoneOffset.UTC).toString(),
                    "bench/record");
            new ObjectMapper()
                    .writerWithDefaultPrettyPrinter()
                    .writeValue(folder.resolve(FILE).toFile(), recording);
        } else if (!List.of(args).equals(List.of("--summary"))) {
            System.err.println("usage: bench/record [--summary]");
            System.exit(2);
        }
        Summary.write(folder);
        System.out.println(folder.resolve(Summary.FILE));
    }

    static Optional<Recording> beside(Path results) throws IOException {
        Path file = results.resolveSibling(FILE);
        return Files.exists(file)
                ? Optional.of(new ObjectMapper().readValue(file.toFile(), Recording.class))
                : Optional.empty();
    }
}
