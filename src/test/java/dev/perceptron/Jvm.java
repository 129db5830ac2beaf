package dev.perceptron;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs another JVM, for what depends on flags, signals or the packaged jar. */
public final class Jvm {
    public static final String VECTORS = "--add-modules=jdk.incubator.vector";

    /** Makes a thread wait for each compilation that it causes, so that what is compiled depends on counts and not on time. */
    public static final String AWAIT_COMPILER = "-Xbatch";

    public static final String JAR =
            Path.of("target/perceptron.jar").toAbsolutePath().toString();

    private Jvm() {}

    /** How a process or a command ended. */
    public record Result(int code, String out, String err) {}

    public static ProcessBuilder builder(List<String> flags, Object... words) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(flags);
        for (Object word : words) {
            command.add(word.toString());
        }
        return new ProcessBuilder(command);
    }

    public static Result run(List<String> flags, Object... words) throws IOException, InterruptedException {
        return run(builder(flags, words));
    }

    public static Result runClass(List<String> flags, Class<?> main) throws IOException, InterruptedException {
        return run(flags, "-cp", System.getProperty("java.class.path"), main.getName());
    }

    public static Result run(ProcessBuilder builder) throws IOException, InterruptedException {
        Path out = Files.createTempFile("out", ".txt");
        Path err = Files.createTempFile("err", ".txt");
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            // The limit only ends a process that hangs; it is far beyond what a busy machine needs.
            if (!process.waitFor(30, TimeUnit.MINUTES)) {
                throw new AssertionError("hangs: " + builder.command());
            }
            return new Result(
                    process.exitValue(),
                    Files.readString(out),
                    Files.readString(err).replaceFirst("WARNING: Using incubator.*\\R", ""));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }
}
