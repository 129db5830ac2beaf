package dev.perceptron.gate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A source tree whose benchmarks have been compiled into {@code target/bench}. */
record Build(Path tree) {
    /**
     * Extracts a git revision under {@code scratch} and builds it, without changing the repository or the working tree.
     */
    static Build of(String revision, Path scratch) throws IOException {
        Path archive = scratch.resolve("revision.tar");
        Path tree = Files.createDirectory(scratch.resolve("tree"));
        Shell.run(Shell.HERE, "git", "archive", "--output=" + archive, "--end-of-options", revision);
        Shell.run(tree, "tar", "-xf", archive.toString());
        Shell.run(tree, "mvn", "-B", "-q", "antrun:run", "-Djmh.args=-l");
        return new Build(tree);
    }

    /** Returns the full names of the benchmarks that match {@code regex}. */
    List<String> benchmarks(String regex) throws IOException {
        return jmh(List.of("-l", regex))
                .lines()
                .filter(line -> line.startsWith("dev.perceptron."))
                .toList();
    }

    /** Runs JMH, and returns its results. */
    JmhFile measure(List<String> arguments, Path json) throws IOException {
        List<String> all = new ArrayList<>(arguments);
        all.addAll(List.of("-rff", json.toAbsolutePath().toString()));
        jmh(all);
        return JmhFile.read(json);
    }

    private String jmh(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Shell.JAVA,
                "-cp",
                Files.readString(tree.resolve("target/bench/classpath")),
                "dev.perceptron.bench.RunJmh"));
        command.addAll(arguments);
        return Shell.run(tree, command);
    }
}
