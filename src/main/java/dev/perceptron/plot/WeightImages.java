package dev.perceptron.plot;

import dev.perceptron.learn.LinearModel;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.knowm.xchart.HeatMapChart;

/** Heat maps of each plane's weights, for models whose features are the pixels of an image. */
public final class WeightImages {
    private static final int MAX_PLANES = 40;

    private WeightImages() {}

    /** Draws a heat map per plane, {@code width} pixels wide. */
    public static Figure figure(LinearModel model, int width) {
        int planes = Math.min(MAX_PLANES, model.planes());
        List<HeatMapChart> charts = new ArrayList<>();
        Set<String> titles = new HashSet<>();
        for (int plane = 0; plane < planes; plane++) {
            HeatMapChart chart = chart(model.weights(plane), width, planes == 1 ? 480 : 190);
            chart.setTitle(ChartStyle.distinctName(model.planeName(plane), titles));
            charts.add(chart);
        }
        String shown = planes < model.planes() ? " of the first " + planes + " classes" : "";
        return new Figure("Weights" + shown + ": orange speaks for, blue against", charts, planes <= 10 ? 5 : 8);
    }

    private static HeatMapChart chart(double[] weights, int width, int side) {
        int height = weights.length / width;
        // Saturate the colours at the 97th percentile of the non-zero magnitudes. Pixels that are rarely set get very
        // large weights, and scaling to the maximum would leave all the others pale.
        double[] magnitudes = Arrays.stream(weights)
                .map(Math::abs)
                .filter(magnitude -> magnitude > 0)
                .sorted()
                .toArray();
        double limit = magnitudes.length == 0 ? 1 : magnitudes[(int) (0.97 * magnitudes.length)];
        List<Number[]> cells = new ArrayList<>();
        for (int i = 0; i < weights.length; i++) {
            cells.add(new Number[] {i % width, height - 1 - i / width, Math.max(-1, Math.min(1, weights[i] / limit))});
        }
        HeatMapChart chart = new HeatMapChart(side, side + 20);
        ChartStyle.applyToHeatMap(chart, -1, ChartStyle.colour(0), Color.WHITE, ChartStyle.colour(1));
        chart.getStyler().setAxisTicksVisible(false).setPlotContentSize(1);
        chart.getStyler().setPlotBorderVisible(false).setChartPadding(6).setAntiAlias(false);
        chart.addSeries(
                "weights",
                IntStream.range(0, width).mapToObj(Integer::toString).toList(),
                IntStream.range(0, height).mapToObj(Integer::toString).toList(),
                cells);
        return chart;
    }
}
