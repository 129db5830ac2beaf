package dev.perceptron.plot;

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
import org.knowm.xchart.style.markers.SeriesMarkers;

/** The confusion matrix, and where they exist the most confused pairs, the precision-recall and ROC curves, and the calibration. */
public final class EvaluationCharts {
    private static final int SIDE = 440;
    private static final double VISIBLE = 0.002;
    private static final int MOST_CLASSES = 100;
    private static final int MOST_NUMBERED_CLASSES = 12;
    private static final int MOST_PAIRS = 12;

    private EvaluationCharts() {}

    /** Draws an evaluation. */
    public static Figure figure(Evaluation evaluation) {
        List<Chart<?, ?>> charts = new ArrayList<>(List.of(confusion(evaluation)));
        List<String> classes = evaluation.classes();
        List<Evaluation.Confusion> pairs =
                evaluation.mostConfused(classes.size() > MOST_NUMBERED_CLASSES ? MOST_PAIRS : 0);
        if (!pairs.isEmpty()) {
            XYChart chart = FeatureBars.bars(
                    pairs.stream()
                            .map(pair -> ChartStyle.name(classes.get(pair.actual()), 40) + " as "
                                    + ChartStyle.name(classes.get(pair.predicted()), 40))
                            .toList(),
                    pairs.stream().map(Evaluation.Confusion::rows).toList(),
                    SIDE);
            chart.setTitle("Most confused");
            chart.setXAxisTitle("rows");
            charts.add(chart);
        }
        int c = evaluation.classOfInterest();
        String name = ChartStyle.name(classes.get(c));
        if (evaluation.averagePrecision(c).isPresent()) {
            double share = (double) evaluation.support(c) / (double) evaluation.rows();
            charts.add(curve(
                    "Precision and recall of " + name,
                    "recall",
                    "precision",
                    evaluation.precisionRecallCurve(c),
                    new double[] {share, share},
                    SeriesMarkers.NONE));
        }
        if (evaluation.auc().isPresent()) {
            charts.add(curve(
                    "ROC curve of " + name,
                    "false positive rate",
                    "true positive rate",
                    evaluation.rocCurve(c),
                    new double[] {0, 1},
                    SeriesMarkers.NONE));
        }
        if (evaluation.logLoss().isPresent()) {
            double[][] points = evaluation.calibrationCurve();
            if (classes.size() == 2 && c == 0) {
                Arrays.stream(points).forEach(axis -> Arrays.setAll(axis, i -> 1 - axis[i]));
            }
            charts.add(curve(
                    "Calibration of " + (classes.size() == 2 ? name : "the predicted class"),
                    "probability",
                    "share that came true",
                    points,
                    new double[] {0, 1},
                    SeriesMarkers.CIRCLE));
        }
        return new Figure("Evaluation on " + evaluation.rows() + " rows", charts, charts.size() == 4 ? 2 : 3);
    }

    private static HeatMapChart confusion(Evaluation evaluation) {
        int classes = Math.min(MOST_CLASSES, evaluation.classes().size());
        Set<String> taken = new HashSet<>();
        List<String> names = evaluation.classes().stream()
                .limit(classes)
                .map(name -> ChartStyle.distinctName(name, taken))
                .toList();
        List<String> upwards = IntStream.iterate(classes - 1, c -> c >= 0, c -> c - 1)
                .mapToObj(c -> names.get(c) + " (" + evaluation.support(c) + ")")
                .toList();
        List<Number[]> cells = new ArrayList<>();
        boolean isSmall = classes <= MOST_NUMBERED_CLASSES;
        for (int cell = 0; cell < classes * classes; cell++) {
            double share = (double) evaluation.confusion(cell / classes, cell % classes)
                    / (double) Math.max(1, evaluation.support(cell / classes));
            cells.add(new Number[] {cell % classes, classes - 1 - cell / classes, share});
        }
        HeatMapChart chart = new HeatMapChart(SIDE, SIDE, Styler.ChartTheme.XChart);
        ChartStyle.apply(chart.getStyler());
        chart.getStyler()
                .setRangeColors(new Color[] {Color.WHITE, ChartStyle.colour(5)})
                .setShowValue(isSmall)
                .setHeatMapValueDecimalPattern(classes <= 6 ? "0.#%" : "0%")
                .setMin(0)
                .setMax(1);
        chart.getStyler().setValueFont(chart.getStyler().getAxisTickLabelsFont());
        chart.getStyler()
                .setAxisTicksVisible(isSmall)
                .setPlotGridLinesVisible(false)
                .setLegendVisible(false);
        chart.getStyler().setXAxisLabelRotation(String.join("", names).length() > 40 ? 90 : 0);
        chart.setTitle(
                classes < evaluation.classes().size()
                        ? "Confusion of the first " + classes + " classes"
                        : "Confusion, as shares of each row");
        chart.setXAxisTitle("predicted");
        chart.setYAxisTitle("true (rows)");
        chart.addSeries("rows", names, upwards, cells);
        return chart;
    }

    /** Draws points over a grey {@code reference} line, given by its heights at 0 and 1. */
    private static XYChart curve(
            String title, String across, String up, double[][] points, double[] reference, Marker marker) {
        XYChart chart = new XYChart(SIDE, SIDE);
        ChartStyle.apply(chart.getStyler());
        chart.getStyler().setLegendVisible(false);
        chart.setTitle(title);
        chart.setXAxisTitle(across);
        chart.setYAxisTitle(up);
        chart.addSeries("reference", new double[] {0, 1}, reference)
                .setMarker(SeriesMarkers.NONE)
                .setLineColor(Color.LIGHT_GRAY);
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

    /** Returns the points that are visibly apart from the last one kept. An even sample would miss most of a rare class, whose rows come first. */
    private static int[] thinned(double[][] points) {
        IntStream.Builder kept = IntStream.builder().add(0);
        for (int i = 1, last = 0; i < points[0].length; i++) {
            if (Math.abs(points[0][i] - points[0][last]) + Math.abs(points[1][i] - points[1][last]) > VISIBLE
                    || i == points[0].length - 1) {
                kept.add(i);
                last = i;
            }
        }
        return kept.build().toArray();
    }
}
