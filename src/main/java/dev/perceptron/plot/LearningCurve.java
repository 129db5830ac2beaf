package dev.perceptron.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** A chart of the training and held-out error after each epoch. */
public final class LearningCurve {
    private final List<Double> training = new ArrayList<>();
    private final List<Double> heldOut = new ArrayList<>();

    /** Creates an empty curve. */
    public LearningCurve() {}

    /** Adds an epoch's accuracies; the second is NaN if nothing is held out. */
    public void add(double trainingAccuracy, double heldOutAccuracy) {
        training.add(100 * (1 - trainingAccuracy));
        if (!Double.isNaN(heldOutAccuracy)) {
            heldOut.add(100 * (1 - heldOutAccuracy));
        }
    }

    /** Draws the curve, with {@code heldOutName} as the legend of the held-out series. */
    public Figure figure(String heldOutName) {
        return Drawing.of(this, heldOutName);
    }

    /** The drawing code, in a separate class so that creating a curve does not load XChart. */
    private static final class Drawing {
        private static final int MAX_MARKED_EPOCHS = 50;

        static Figure of(LearningCurve curve, String heldOutName) {
            XYChart chart = new XYChart(680, 400);
            ChartStyle.apply(chart.getStyler());
            chart.getStyler().setXAxisTickMarkSpacingHint(90).setMarkerSize(6);
            chart.getStyler()
                    .setxAxisTickLabelsFormattingFunction(
                            epoch -> epoch == Math.rint(epoch) ? Long.toString(epoch.longValue()) : " ");
            chart.getStyler().setYAxisDecimalPattern("0.##");
            chart.setXAxisTitle("epoch");
            chart.setYAxisTitle("error, %");
            add(chart, "training", curve.training, 0);
            if (!curve.heldOut.isEmpty()) {
                add(chart, heldOutName, curve.heldOut, 1);
            }
            return new Figure("Learning curve", List.of(chart), 1);
        }

        private static void add(XYChart chart, String name, List<Double> errors, int colour) {
            chart.addSeries(
                            name,
                            IntStream.rangeClosed(1, errors.size()).boxed().toList(),
                            errors)
                    .setMarker(errors.size() > MAX_MARKED_EPOCHS ? SeriesMarkers.NONE : SeriesMarkers.CIRCLE)
                    .setMarkerColor(ChartStyle.colour(colour))
                    .setLineColor(ChartStyle.colour(colour));
        }
    }
}
