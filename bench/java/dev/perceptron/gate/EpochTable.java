package dev.perceptron.gate;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The README's table of epoch times on MNIST. Its rows are plain Java, the Vector API, and the Vector API on two
 * threads. Each is timed on floats and on packed bytes.
 */
public final class EpochTable {
    /**
     * A row of the table.
     *
     * @param prefixes benchmark names without the layout suffix; the row shows the fastest of these benchmarks
     */
    record Line(String name, List<String> prefixes, int shards) {
        double seconds(Map<String, Samples> benchmarks, String layout) {
            return prefixes.stream()
                    .mapToDouble(prefix -> benchmarks.get(prefix + layout).geometricMean())
                    .min()
                    .orElseThrow();
        }
    }

    static final List<Line> LINES = List.of(
            new Line("scalar: plain Java", List.of("PlainEpoch.on", "ClassicEpoch.scalar"), 1),
            new Line("vector", List.of("ClassicEpoch.vector"), 1),
            new Line("vector, two threads", List.of("ClassicEpoch.twoShards"), 2));
    static final List<String> LAYOUTS = List.of("Floats", "Bytes");

    private EpochTable() {}

    /** Prints the table for a JMH result file. Prints nothing if the file lacks any benchmark in the table. */
    public static void print(Path results) throws IOException {
        Map<String, Samples> benchmarks = JmhFile.read(results).benchmarks();
        boolean isComplete = LINES.stream()
                .flatMap(line -> line.prefixes().stream())
                .allMatch(prefix -> LAYOUTS.stream().allMatch(layout -> benchmarks.containsKey(prefix + layout)));
        if (isComplete) {
            System.out.println("\nOne epoch on all of MNIST, and its speed-up over plain Java on floats:\n");
            // The console may support only ASCII.
            lines(benchmarks).forEach(line -> System.out.println(line.replace('×', 'x')));
        }
    }

    static List<String> lines(Map<String, Samples> benchmarks) throws IOException {
        String format = "| %-19s | %-15s | %-15s | %-37s | %-13s |";
        List<String> lines = new ArrayList<>(List.of(
                format.formatted("epoch", "flat `float[]`", "packed bytes", "algorithm", "test accuracy"),
                format.formatted("---", "---", "---", "---", "---")));
        double baseline = LINES.get(0).seconds(benchmarks, "Floats");
        for (Line line : LINES) {
            List<String> cells = LAYOUTS.stream()
                    .map(layout -> line.seconds(benchmarks, layout))
                    .map(seconds ->
                            String.format(Locale.ROOT, "%s (%.1f×)", Comparison.duration(seconds), baseline / seconds))
                    .toList();
            String algorithm = line.shards() == 1 ? "the classic rule" : "another: two shards, mixed each epoch";
            lines.add(format.formatted(line.name(), cells.get(0), cells.get(1), algorithm, accuracy(line.shards())));
        }
        return lines;
    }

    /** Runs the classic experiment with the jar of the benchmarks' build, and returns its test accuracy. */
    private static String accuracy(int shards) throws IOException {
        String report = Shell.run(
                Shell.HERE, Shell.JAVA, "-jar", "target/bench/perceptron.jar", "--shards=" + shards, "--json");
        double accuracy = new ObjectMapper()
                .readTree(report.substring(report.indexOf('{')))
                .at("/test/accuracy")
                .asDouble();
        return String.format(Locale.ROOT, "%.2f%%", 100 * accuracy);
    }
}
