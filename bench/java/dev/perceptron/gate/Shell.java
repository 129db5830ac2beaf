package dev.perceptron.gate;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Runs external commands and captures their output. */
final class Shell {
    static final Path HERE = Path.of("").toAbsolutePath();

    /** The {@code java} executable of the current JVM. */
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private Shell() {}

    static String run(Path folder, String... command) throws IOException {
        return run(folder, List.of(command));
    }

    /**
     * Runs a command in {@code folder}, and returns its standard output and error together.
     *
     * @throws IOException if the exit code is not 0; the message includes the output
     */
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
