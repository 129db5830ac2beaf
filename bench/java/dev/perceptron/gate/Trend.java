package dev.perceptron.gate;

import dev.perceptron.plot.ChartStyle;
import dev.perceptron.plot.Figure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.markers.SeriesMarkers;

/**
 * The command {@code bench/trend [REGEX [FOLDER]]}, which plots each benchmark's time across the results committed to
 * git.
 */
public final class Trend {
    private Trend() {}

    public static void main(String[] args) throws IOException {
        Pattern wanted = Pattern.compile(args.length > 0 ? args[0] : "");
        Path folder = args.length > 1 ? Path.of(args[1]) : Machine.current().folder();
        String file = folder.resolve(Recording.RESULTS).toString();
        List<String> commits = Shell.run(
                        Shell.HERE, "git", "log", "--reverse", "--diff-filter=AM", "--format=%h %as %s", "--", file)
                .lines()
                .toList();
        Map<String, TreeMap<Integer, Double>> history = new LinkedHashMap<>();
        for (int i = 0; i < commits.size(); i++) {
            int number = i + 1;
            System.out.println("recording " + number + ": " + commits.get(i));
            String json = Shell.run(Shell.HERE, "git", "show", commits.get(i).split(" ", 2)[0] + ":" + file);
            JmhFile.parse(json).benchmarks().forEach((name, samples) -> {
                if (wanted.matcher(name).find()) {
                    history.computeIfAbsent(name, key -> new TreeMap<>()).put(number, samples.geometricMean());
                }
            });
        }
        if (history.isEmpty()) {
            System.err.println("git history has no recording of such a benchmark in " + file);
            System.exit(2);
        }
        List<XYChart> charts = new ArrayList<>();
        history.forEach((name, times) -> charts.add(chart(name, times, commits.size())));
        Path picture = Path.of("target", "trend.png");
        new Figure("Time of each recording in " + folder, charts, 4).save(picture);
        System.out.println(picture);
    }

    private static XYChart chart(String name, Map<Integer, Double> times, int recordings) {
        XYChart chart = new XYChart(380, 220);
        ChartStyle.apply(chart.getStyler());
        chart.setTitle(name);
        chart.getStyler()
                .setYAxisMin(0.0)
                .setXAxisMin(0.5)
                .setXAxisMax(recordings + 0.5)
                .setLegendVisible(false);
        chart.getStyler()
                .setyAxisTickLabelsFormattingFunction(seconds -> seconds <= 0 ? "0" : Comparison.duration(seconds));
        chart.getStyler()
                .setxAxisTickLabelsFormattingFunction(
                        x -> Math.abs(x - Math.rint(x)) < 1e-6 ? Long.toString(Math.round(x)) : " ");
        chart.addSeries(name, List.copyOf(times.keySet()), List.copyOf(times.values()))
                .setMarker(SeriesMarkers.CIRCLE)
                .setMarkerColor(ChartStyle.colour(0))
                .setLineColor(ChartStyle.colour(0));
        return chart;
    }
}
