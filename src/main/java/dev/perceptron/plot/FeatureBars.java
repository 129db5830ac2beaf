package dev.perceptron.plot;

import dev.perceptron.learn.KernelModel;
import dev.perceptron.learn.LinearModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.knowm.xchart.CategoryChart;

/** Bar charts of what a model rests on. */
public final class FeatureBars {
    private static final int MOST_PLANES = 12;
    private static final int MOST_FEATURES = 12;
    private static final int MOST_CLASSES = 40;

    private FeatureBars() {}

    /** Draws each plane's strongest features. */
    public static Figure strongest(LinearModel model) {
        int planes = Math.min(MOST_PLANES, model.planes());
        List<CategoryChart> charts = new ArrayList<>();
        for (int plane = 0; plane < planes; plane++) {
            List<LinearModel.Feature> features = model.strongest(plane, MOST_FEATURES);
            CategoryChart chart = bars(
                    features.isEmpty()
                            ? List.of("no weights")
                            : features.stream().map(LinearModel.Feature::name).toList(),
                    features.isEmpty()
                            ? List.of(0.0)
                            : features.stream()
                                    .map(LinearModel.Feature::strength)
                                    .toList(),
                    planes == 1 ? 640 : 400);
            chart.setTitle(Look.name(model.planeName(plane)));
            chart.setYAxisTitle("scaled weight");
            charts.add(chart);
        }
        return new Figure(
                "Strongest features" + (planes < model.planes() ? " of the first " + planes + " classes" : ""),
                charts,
                3);
    }

    /** A kernel model has no weight per feature; this draws how many support vectors speak for each class. */
    public static Figure supportVectors(KernelModel model) {
        int[] counts = new int[Math.min(MOST_CLASSES, model.classes().size())];
        for (int vector = 0; vector < model.supportVectors(); vector++) {
            double[] coefficients = model.coefficients(vector);
            for (int c = 0; c < counts.length; c++) {
                counts[c] += (model.planes() == 1 ? (2 * c - 1) * coefficients[0] : coefficients[c]) > 0 ? 1 : 0;
            }
        }
        CategoryChart chart = bars(
                model.classes().subList(0, counts.length),
                Arrays.stream(counts).boxed().toList(),
                640);
        chart.setYAxisTitle("support vectors");
        chart.getStyler().setYAxisMin(0.0);
        return new Figure("Support vectors of each class", List.of(chart), 1);
    }

    private static CategoryChart bars(List<String> names, List<? extends Number> values, int width) {
        Set<String> taken = new HashSet<>();
        List<String> shown =
                names.stream().map(name -> Look.distinctName(name, taken)).toList();
        CategoryChart chart = new CategoryChart(width, 400);
        Look.apply(chart.getStyler());
        chart.getStyler().setPlotGridVerticalLinesVisible(false).setLegendVisible(false);
        chart.getStyler().setXAxisLabelRotation(shown.stream().anyMatch(name -> name.length() > 3) ? 90 : 0);
        chart.addSeries("bars", shown, values).setFillColor(Look.colour(0));
        return chart;
    }
}
