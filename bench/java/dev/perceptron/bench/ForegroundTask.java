package dev.perceptron.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An Ant task that starts a JVM with Maven's standard input, output and error streams. Ant's {@code java} task would
 * send the output through Maven's log, where {@code mvn -q} hides it. Ant calls the setters and {@link #execute} by
 * reflection.
 */
public final class ForegroundTask {
    private File directory;
    private String classpath;
    private File arguments;

    public void setDirectory(File directory) {
        this.directory = directory;
    }

    public void setClasspath(String classpath) {
        this.classpath = classpath;
    }

    /** Sets the {@code java} argument file, which holds the main class and its arguments. */
    public void setArguments(File arguments) {
        this.arguments = arguments;
    }

    public void execute() throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        int code = new ProcessBuilder(java, "--add-modules=jdk.incubator.vector", "-cp", classpath, "@" + arguments)
                .directory(directory)
                .inheritIO()
                .start()
                .waitFor();
        if (code != 0) {
            throw new IOException("the benchmarks ended with exit code " + code);
        }
    }
}
