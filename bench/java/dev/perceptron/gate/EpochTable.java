package dev.perceptron.gate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The project's central comparison: an epoch on all of MNIST, scalar, vector and on two threads, as floats and as bytes. */
public final class EpochTable {
    /** The benchmarks' names start with these words, for the rows of the table. */
    static final List<String> PATHS = List.of("scalar", "vector", "twoShards");

    static final List<String> PATH_NAMES = List.of("scalar", "vector", "vector, two threads");
    static final List<String> LAYOUTS = List.of("Floats", "Bytes");

    private EpochTable() {}

    /** Prints the table of a JMH result file, if that has all of its benchmarks. */
    public static void print(Path results) throws IOException {
        Map<String, Samples> benchmarks =
                JmhFile.parse(Files.readString(results)).benchmarks();
        if (benchmarks.keySet().stream()
                        .filter(name -> name.startsWith("ClassicEpoch."))
                        .count()
                == (long) PATHS.size() * LAYOUTS.size()) {
            System.out.println("\nOne epoch on all of MNIST, and its speed-up over the scalar loop on floats:\n");
            // The build's console may know only ASCII.
            lines(benchmarks).forEach(line -> System.out.println(line.replace('×', 'x')));
        }
    }

    static double seconds(Map<String, Samples> benchmarks, String path, String layout) {
        return benchmarks.get("ClassicEpoch." + path + layout).typical();
    }

    static List<String> lines(Map<String, Samples> benchmarks) {
        String format = "| %-19s | %-15s | %-15s |";
        List<String> lines = new ArrayList<>(List.of(
                format.formatted("epoch", "flat `float[]`", "packed bytes"), format.formatted("---", "---", "---")));
        double slowest = seconds(benchmarks, "scalar", "Floats");
        for (String path : PATHS) {
            List<String> cells = LAYOUTS.stream()
                    .map(layout -> seconds(benchmarks, path, layout))
                    .map(seconds ->
                            String.format(Locale.ROOT, "%s (%.1f×)", Comparison.duration(seconds), slowest / seconds))
                    .toList();
            lines.add(format.formatted(PATH_NAMES.get(PATHS.indexOf(path)), cells.get(0), cells.get(1)));
        }
        return lines;
    }
}
