package dev.perceptron.plot;

import java.util.List;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** A chart of the training and held-out error after each epoch. */
public final class LearningCurve {
    private static final int MAX_MARKED_EPOCHS = 50;

    private LearningCurve() {}

    /**
     * Draws the curve.
     *
     * @param training the accuracy on the training rows after each epoch
     * @param heldOutName the legend of the held-out series
     * @param heldOut the accuracy on the held-out rows after each epoch; empty if there are none
     */
    public static Figure figure(List<Double> training, String heldOutName, List<Double> heldOut) {
        XYChart chart = ChartStyle.chart(680, 400, "epoch", "error, %");
        chart.getStyler().setXAxisTickMarkSpacingHint(90).setMarkerSize(6);
        chart.getStyler()
                .setxAxisTickLabelsFormattingFunction(
                        epoch -> epoch == Math.rint(epoch) ? Long.toString(epoch.longValue()) : " ");
        chart.getStyler().setYAxisDecimalPattern("0.##");
        add(chart, "training", training, 0);
        if (!heldOut.isEmpty()) {
            add(chart, heldOutName, heldOut, 1);
        }
        return new Figure("Learning curve", List.of(chart), 1);
    }

    private static void add(XYChart chart, String name, List<Double> accuracies, int colour) {
        double[] errors = accuracies.stream()
                .mapToDouble(accuracy -> 100 * (1 - accuracy))
                .toArray();
        // Without x values, XChart numbers the points from 1, as epochs are numbered.
        chart.addSeries(name, errors)
                .setMarker(errors.length > MAX_MARKED_EPOCHS ? SeriesMarkers.NONE : SeriesMarkers.CIRCLE)
                .setMarkerColor(ChartStyle.colour(colour))
                .setLineColor(ChartStyle.colour(colour));
    }
}
