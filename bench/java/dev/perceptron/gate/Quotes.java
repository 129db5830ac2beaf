package dev.perceptron.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Updates the benchmark figures quoted in the README and the Vector API guide. A page is updated only if it links to
 * the given results folder. Table rows are matched by their first cell.
 */
final class Quotes {
    private static final List<Path> PAGES = List.of(Path.of("README.md"), Path.of("docs/vector-api.md"));

    /** Matches a quoted figure: a benchmark's name in backticks, a colon, and a time in bold. */
    private static final Pattern FIGURE = Pattern.compile("`(\\w+\\.\\w+)`: \\*\\*[^*]*\\*\\*");

    private Quotes() {}

    static void refresh(Path folder, Map<String, Samples> benchmarks) throws IOException {
        Map<String, String> rows = new HashMap<>();
        Stream.concat(EpochTable.lines(benchmarks).stream().skip(2), peerRows(folder.resolve("peers.json")).stream())
                .forEach(row -> rows.put(firstCell(row), row));
        for (Path page : PAGES) {
            String text = Files.readString(page);
            if (text.contains(folder.getFileName() + "/")) {
                text = FIGURE.matcher(text)
                        .replaceAll(quote -> "`" + quote.group(1) + "`: **"
                                + Comparison.duration(
                                        benchmarks.get(quote.group(1)).geometricMean()) + "**");
                Files.write(
                        page,
                        text.lines()
                                .map(line -> rows.getOrDefault(firstCell(line), line))
                                .toList());
            }
        }
    }

    private static String firstCell(String line) {
        return line.startsWith("|") ? line.split("\\|", 3)[1].strip() : "";
    }

    /**
     * Returns a table row for each workload in {@code peers.json}, comparing this library with the fastest other one.
     */
    private static List<String> peerRows(Path file) throws IOException {
        List<String> rows = new ArrayList<>();
        if (Files.exists(file)) {
            new ObjectMapper().readTree(file.toFile()).properties().forEach(workload -> {
                JsonNode peer = workload.getValue().path("peers").path(0);
                JsonNode ours = workload.getValue().path("ours");
                double ratio =
                        peer.path("seconds").asDouble() / ours.path("seconds").asDouble();
                String accuracies = ours.path("accuracy").isNumber()
                        ? String.format(
                                Locale.ROOT,
                                "%.1f%%, %.1f%%",
                                100 * ours.path("accuracy").asDouble(),
                                100 * peer.path("accuracy").asDouble())
                        : "";
                rows.add(String.format(
                        Locale.ROOT,
                        "| %s | %s | %s | %.1f× | %s | %s |",
                        workload.getKey(),
                        workload.getValue().path("start").asText(),
                        peer.path("name").asText(),
                        ratio,
                        accuracies,
                        workload.getValue().path("passes").asText()));
            });
        }
        return rows;
    }
}
