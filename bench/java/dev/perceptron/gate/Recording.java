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

/**
 * The machine, commit, date and command of a set of results, saved as {@code recording.json}. The main method
 * implements {@code bench/record}.
 */
public record Recording(Machine machine, String commit, String date, String command) {
    static final String FILE = "recording.json";
    static final String RESULTS = "jmh.json";

    /** Runs all benchmarks and writes the summary. With {@code --summary}, only rewrites the summary. */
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
            // Write to a temporary file first, so that a failure leaves the previous results intact.
            Path temporary = Path.of("target", "bench", RESULTS);
            new Build(Shell.HERE).measure(List.of(), temporary);
            Files.move(temporary, folder.resolve(RESULTS), StandardCopyOption.REPLACE_EXISTING);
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

    /** Reads the {@code recording.json} in the same folder as a result file, if there is one. */
    static Optional<Recording> beside(Path results) throws IOException {
        Path file = results.resolveSibling(FILE);
        return Files.exists(file)
                ? Optional.of(new ObjectMapper().readValue(file.toFile(), Recording.class))
                : Optional.empty();
    }
}
