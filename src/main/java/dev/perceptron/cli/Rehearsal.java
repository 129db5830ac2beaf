package dev.perceptron.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Runs each everyday command once, on generated data. The launcher has the JVM archive the classes that this loads, so
 * that later calls start sooner.
 */
final class Rehearsal {
    /** The system property that asks for a rehearsal, and names a folder for its files. */
    static final String PROPERTY = "perceptron.rehearsal";

    private Rehearsal() {}

    /** Writes the data to a folder, and returns the commands to run on it. */
    static List<List<String>> commands(Path folder) throws IOException {
        StringBuilder table = new StringBuilder("size,kind,note,label\n"), sparse = new StringBuilder();
        for (int row = 0; row < 200; row++) {
            table.append(row * 7 % 50 + ".5,k" + row % 4 + ",a note of w" + row + " and w" + row % 3 + ",c" + row % 3
                    + "\n");
            sparse.append(row % 2 + " " + (1 + row % 7) + ":0.5 " + (9 + row) + ":1\n");
        }
        String csv = Files.writeString(folder.resolve("table.csv"), table).toString();
        String libsvm = Files.writeString(folder.resolve("rows.svm"), sparse).toString();
        String model = folder.resolve("model.json").toString();
        return List.of(
                List.of(),
                List.of("train", libsvm, "--json"),
                List.of("train", csv, "--ignore", "note,kind"),
                List.of("train", csv, "--calibrate", "--test", csv, "-o", model),
                List.of("evaluate", model, csv),
                List.of("predict", model, csv, "--scores"),
                List.of("inspect", model),
                List.of("tune", csv),
                List.of("--help"));
    }

    /**
     * Waits until the process uses no more CPU time, for at most ten seconds. Before JDK 21, a method that is queued
     * for the JIT compiler at exit stays marked as queued in the archive, so later runs never compile it (JDK-8306460).
     */
    static void awaitIdleCompilers() throws InterruptedException {
        for (int attempt = 0; attempt < 50; attempt++) {
            Optional<Duration> before = ProcessHandle.current().info().totalCpuDuration();
            Thread.sleep(200);
            if (before.equals(ProcessHandle.current().info().totalCpuDuration())) {
                return;
            }
        }
    }
}
