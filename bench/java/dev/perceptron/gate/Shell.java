package dev.perceptron.gate;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Runs other programs. */
final class Shell {
    static final Path HERE = Path.of("").toAbsolutePath();

    private Shell() {}

    static String run(Path folder, String... command) throws IOException {
        return run(folder, List.of(command));
    }

    /** Returns a command's output, or throws it if the command fails. */
    static String run(Path folder, List<String> command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command.get(0) + " failed:\n" + output.strip());
        }
        return output;
    }
}
