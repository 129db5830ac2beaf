package dev.perceptron.plot;

import dev.perceptron.learn.Evaluation;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.knowm.xchart.HeatMapChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** The confusion matrix, and where they exist the ROC curve and the calibration. */
public final class EvaluationCharts {
    private static final int SIDE = 440;
    private static final int MOST_POINTS = 2000;
    private static final int MOST_CLASSES = 100;
    private static final int MOST_NUMBERED_CLASSES = 12;

    private EvaluationCharts() {}

    /** Draws an evaluation. */
    public static Figure figure(Evaluation evaluation) {
        List<Chart<?, ?>> charts = new ArrayList<>(List.of(confusion(evaluation)));
        if (evaluation.auc().isPresent()) {
            charts.add(curve(
                    "ROC curve",
                    "false positive rate",
                    "true positive rate",
                    evaluation.rocCurve(),
                    SeriesMarkers.NONE));
        }
        if (evaluation.logLoss().isPresent()) {
            charts.add(curve(
                    "Calibration",
                    "probability",
                    "share that came true",
                    evaluation.calibrationCurve(),
                    SeriesMarkers.CIRCLE));
        }
        return new Figure("Evaluation on " + evaluation.rows() + " rows", charts, 3);
    }

    private static HeatMapChart confusion(Evaluation evaluation) {
        int classes = Math.min(MOST_CLASSES, evaluation.classes().size());
        Set<String> taken = new HashSet<>();
        List<String> names = evaluation.classes().stream()
                .limit(classes)
                .map(name -> Look.distinctName(name, taken))
                .toList();
        List<String> upwards = new ArrayList<>(names);
        Collections.reverse(upwards);
        List<Number[]> cells = new ArrayList<>();
        for (int cell = 0; cell < classes * classes; cell++) {
            cells.add(new Number[] {
                cell % classes, classes - 1 - cell / classes, evaluation.confusion(cell / classes, cell % classes)
            });
        }
        HeatMapChart chart = new HeatMapChart(SIDE, SIDE, Styler.ChartTheme.XChart);
        Look.apply(chart.getStyler());
        boolean isSmall = classes <= MOST_NUMBERED_CLASSES;
        chart.getStyler()
                .setRangeColors(new Color[] {Color.WHITE, Look.colour(5)})
                .setShowValue(isSmall)
                .setHeatMapValueDecimalPattern("0")
                .setMin(0);
        chart.getStyler().setValueFont(chart.getStyler().getAxisTickLabelsFont());
        chart.getStyler()
                .setAxisTicksVisible(isSmall)
                .setPlotGridLinesVisible(false)
                .setLegendVisible(false);
        chart.getStyler().setXAxisLabelRotation(String.join("", names).length() > 40 ? 90 : 0);
        chart.setTitle(
                classes < evaluation.classes().size() ? "Confusion of the first " + classes + " classes" : "Confusion");
        chart.setXAxisTitle("predicted");
        chart.setYAxisTitle("true");
        chart.addSeries("rows", names, upwards, cells);
        return chart;
    }

    private static XYChart curve(String title, String across, String up, double[][] points, Marker marker) {
        XYChart chart = new XYChart(SIDE, SIDE);
        Look.apply(chart.getStyler());
        chart.getStyler().setLegendVisible(false);
        chart.setTitle(title);
        chart.setXAxisTitle(across);
        chart.setYAxisTitle(up);
        chart.addSeries("diagonal", new double[] {0, 1}, new double[] {0, 1})
                .setMarker(SeriesMarkers.NONE)
                .setLineColor(Color.LIGHT_GRAY);
        chart.addSeries(title, thinned(points[0]), thinned(points[1]))
                .setMarker(marker)
                .setMarkerColor(Look.colour(0))
                .setLineColor(Look.colour(0));
        return chart;
    }

    private static double[] thinned(double[] values) {
        double[] kept = new double[Math.min(MOST_POINTS, values.length)];
        Arrays.setAll(kept, i -> values[(int) (i * (values.length - 1L) / Math.max(1, kept.length - 1))]);
        return kept;
    }
}
