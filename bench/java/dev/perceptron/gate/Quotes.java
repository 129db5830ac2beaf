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

/** Brings the figures that the README and the guide quote up to date, if they link to this folder of results. */
final class Quotes {
    private static final List<Path> PAGES = List.of(Path.of("README.md"), Path.of("docs/vector-api.md"));

    /** A benchmark's name in backticks, and its time in bold. */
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
                                        benchmarks.get(quote.group(1)).typical()) + "**");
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

    private static List<String> peerRows(Path file) throws IOException {
        List<String> rows = new ArrayList<>();
        if (Files.exists(file)) {
            new ObjectMapper().readTree(file.toFile()).properties().forEach(work -> {
                JsonNode peer = work.getValue().path("peers").path(0);
                double ratio = peer.path("seconds").asDouble()
                        / work.getValue().path("ours").path("seconds").asDouble();
                JsonNode ours = work.getValue().path("ours");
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
                        work.getKey(),
                        work.getValue().path("start").asText(),
                        peer.path("name").asText(),
                        ratio,
                        accuracies,
                        work.getValue().path("passes").asText()));
            });
        }
        return rows;
    }
}
