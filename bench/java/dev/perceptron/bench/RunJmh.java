package dev.perceptron.bench;

import dev.perceptron.gate.EpochTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.Main;

/**
 * The entry point for the benchmarks: JMH's command line with different defaults. It reports allocation and checksums,
 * stops at the first error, and saves the results to {@code results/latest.json}. It then prints the {@link EpochTable}
 * if all the benchmarks in that table were run.
 */
public final class RunJmh {
    private RunJmh() {}

    public static void main(String[] args) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(args));
        if (!arguments.contains("-prof")) {
            arguments.addAll(List.of("-prof", Allocation.class.getName(), "-prof", Answer.class.getName()));
        }
        if (!arguments.contains("-foe")) {
            arguments.addAll(List.of("-foe", "true"));
        }
        if (!arguments.contains("-rf")) {
            arguments.addAll(List.of("-rf", "json"));
            if (!arguments.contains("-rff")) {
                arguments.addAll(List.of("-rff", "results/latest.json"));
            }
        }
        Path results = Path.of(arguments.contains("-rff") ? arguments.get(arguments.indexOf("-rff") + 1) : "");
        long startMillis = System.currentTimeMillis();
        Files.createDirectories(results.toAbsolutePath().getParent());
        Main.main(arguments.toArray(new String[0]));
        if (results.toString().endsWith(".json")
                && Files.exists(results)
                && Files.getLastModifiedTime(results).toMillis() >= startMillis) {
            EpochTable.print(results);
        }
    }
}
