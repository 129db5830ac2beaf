package dev.perceptron.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/**
 * An Ant task that runs a JVM on the terminal's own streams. Ant's {@code java} task passes the output through Maven's
 * log, where {@code mvn -q} would hide it. Ant finds the setters and {@link #execute} by name.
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

    /** Takes a file with the main class and its arguments, which {@code java} splits into words. */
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
