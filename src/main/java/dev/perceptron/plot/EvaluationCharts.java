package dev.perceptron.plot;

import static org.knowm.xchart.style.markers.SeriesMarkers.CIRCLE;
import static org.knowm.xchart.style.markers.SeriesMarkers.NONE;

import dev.perceptron.learn.Evaluation;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.knowm.xchart.HeatMapChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.markers.Marker;

/**
 * The charts of an evaluation: the confusion matrix and, where they apply, the most confused pairs, the
 * precision-recall curve, the ROC curve and the calibration curve.
 */
public final class EvaluationCharts {
    private static final int SIDE = 440;
    private static final double MIN_POINT_DISTANCE = 0.002;
    private static final int MAX_CLASSES = 100;
    private static final int MAX_NUMBERED_CLASSES = 12;
    private static final int MAX_PAIRS = 12;

    private EvaluationCharts() {}

    /** Draws an evaluation. */
    public static Figure figure(Evaluation evaluation) {
        List<Chart<?, ?>> charts = new ArrayList<>(List.of(confusion(evaluation)));
        List<String> classes = evaluation.classes();
        List<Evaluation.Confusion> pairs =
                evaluation.mostConfused(classes.size() > MAX_NUMBERED_CLASSES ? MAX_PAIRS : 0);
        if (!pairs.isEmpty()) {
            List<String> names = pairs.stream()
                    .map(pair -> ChartStyle.name(classes.get(pair.actual()), 40) + " as "
                            + ChartStyle.name(classes.get(pair.predicted()), 40))
                    .toList();
            List<Long> counts = pairs.stream().map(Evaluation.Confusion::rows).toList();
            XYChart chart = FeatureBars.bars(names, counts, SIDE, "rows");
            chart.setTitle("Most confused");
            charts.add(chart);
        }
        int c = evaluation.classOfInterest();
        String name = ChartStyle.name(classes.get(c));
        if (evaluation.averagePrecision(c).isPresent()) {
            double share = (double) evaluation.support(c) / (double) evaluation.rows();
            XYChart chart = axes("recall", "precision", share, share);
            charts.add(withCurve(chart, "Precision and recall of " + name, evaluation.precisionRecallCurve(c), NONE));
        }
        if (evaluation.auc().isPresent()) {
            XYChart chart = axes("false positive rate", "true positive rate", 0, 1);
            charts.add(withCurve(chart, "ROC curve of " + name, evaluation.rocCurve(c), NONE));
        }
        if (evaluation.logLoss().isPresent()) {
            double[][] points = evaluation.calibrationCurve();
            if (classes.size() == 2 && c == 0) {
                // The curve is for the second class; 1 - p on both axes gives that of the first.
                Arrays.stream(points).forEach(axis -> Arrays.setAll(axis, i -> 1 - axis[i]));
            }
            String title = "Calibration of " + (classes.size() == 2 ? name : "the predicted class");
            charts.add(withCurve(axes("probability", "share that came true", 0, 1), title, points, CIRCLE));
        }
        return new Figure("Evaluation on " + evaluation.rows() + " rows", charts, charts.size() == 4 ? 2 : 3);
    }

    private static HeatMapChart confusion(Evaluation evaluation) {
        int classes = Math.min(MAX_CLASSES, evaluation.classes().size());
        Set<String> usedNames = new HashSet<>();
        List<String> names = evaluation.classes().stream()
                .limit(classes)
                .map(name -> ChartStyle.distinctName(name, usedNames))
                .toList();
        // The heat map's y axis points up, so the classes are reversed to put the first at the top.
        List<String> rowLabels = IntStream.iterate(classes - 1, c -> c >= 0, c -> c - 1)
                .mapToObj(c -> names.get(c) + " (" + evaluation.support(c) + ")")
                .toList();
        List<Number[]> cells = new ArrayList<>();
        boolean isSmall = classes <= MAX_NUMBERED_CLASSES;
        for (int actual = 0; actual < classes; actual++) {
            double rows = (double) Math.max(1, evaluation.support(actual));
            for (int predicted = 0; predicted < classes; predicted++) {
                double share = (double) evaluation.confusion(actual, predicted) / rows;
                cells.add(new Number[] {predicted, classes - 1 - actual, share});
            }
        }
        HeatMapChart chart = new HeatMapChart(SIDE, SIDE, Styler.ChartTheme.XChart);
        ChartStyle.applyToHeatMap(chart, 0, Color.WHITE, ChartStyle.colour(5));
        chart.getStyler().setShowValue(isSmall).setHeatMapValueDecimalPattern(classes <= 6 ? "0.#%" : "0%");
        chart.getStyler().setValueFont(chart.getStyler().getAxisTickLabelsFont());
        chart.getStyler().setAxisTicksVisible(isSmall);
        chart.getStyler().setXAxisLabelRotation(String.join("", names).length() > 40 ? 90 : 0);
        chart.setTitle(
                classes < evaluation.classes().size()
                        ? "Confusion of the first " + classes + " classes"
                        : "Confusion, as shares of each row");
        chart.setXAxisTitle("predicted");
        chart.setYAxisTitle("true (rows)");
        chart.addSeries("rows", names, rowLabels, cells);
        return chart;
    }

    /** Returns a chart with a grey reference line, which runs from {@code left} at x = 0 to {@code right} at x = 1. */
    private static XYChart axes(String xTitle, String yTitle, double left, double right) {
        XYChart chart = ChartStyle.chart(SIDE, SIDE, xTitle, yTitle);
        chart.getStyler().setLegendVisible(false);
        chart.addSeries("reference", new double[] {0, 1}, new double[] {left, right})
                .setMarker(NONE)
                .setLineColor(Color.LIGHT_GRAY);
        return chart;
    }

    /** Adds a curve and its title to a chart, and returns the chart. */
    private static XYChart withCurve(XYChart chart, String title, double[][] points, Marker marker) {
        chart.setTitle(title);
        int[] kept = thinned(points);
        chart.addSeries(
                        title,
                        IntStream.of(kept).mapToDouble(i -> points[0][i]).toArray(),
                        IntStream.of(kept).mapToDouble(i -> points[1][i]).toArray())
                .setMarker(marker)
                .setMarkerColor(ChartStyle.colour(0))
                .setLineColor(ChartStyle.colour(0));
        return chart;
    }

    /**
     * Returns the indices of the points to draw: the first, the last, and each that is visibly apart from the previous
     * one kept. Taking every nth point would lose most of the curve of a rare class, which lies in the first few
     * points.
     */
    private static int[] thinned(double[][] points) {
        IntStream.Builder kept = IntStream.builder().add(0);
        int last = 0;
        for (int i = 1; i < points[0].length; i++) {
            if (Math.abs(points[0][i] - points[0][last]) + Math.abs(points[1][i] - points[1][last]) > MIN_POINT_DISTANCE
                    || i == points[0].length - 1) {
                kept.add(i);
                last = i;
            }
        }
        return kept.build().toArray();
    }
}
