package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.RunningScaling;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.RowView;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Converts each row's label to a class index, and its weight to the factor on its updates.
 *
 * @param meanWeight the divisor of every row's weight
 * @param classWeights the factor for each class; empty if that is always 1
 * @param scale the rows' scale if the updates of outliers are to be damped, and otherwise null
 * @param squaredLength the mean squared length of a scaled row, against which outliers are measured
 */
@SuppressWarnings("ArrayRecordComponent")
public record Targets(
        Classes classes, double meanWeight, float[] classWeights, @Nullable UpdateScale scale, double squaredLength)
        implements Serializable {
    /**
     * Returns the conversion for a training set. An automatic margin assumes rows of weight 1, so with it the weights
     * are normalised to a mean of 1. A balanced class has the weight
     * {@code rows / (classes present * rows of the class)}.
     */
    public static Targets of(ModelSpec spec, LabelCounts counts) {
        Settings settings = spec.settings();
        Classes classes = spec.classes();
        int[] rowsPerClass = classes.rows(counts.rowsByLabel());
        double meanRows =
                Arrays.stream(rowsPerClass).filter(rows -> rows > 0).average().orElse(0);
        float[] balanced = new float[settings.get(Setting.CLASS_WEIGHT) ? classes.size() : 0];
        for (int c = 0; c < balanced.length; c++) {
            balanced[c] = (float) (meanRows / Math.max(1, rowsPerClass[c]));
        }
        // Damp outliers only in resumed training, where the scale also comes from earlier rows. A scale fitted to these
        // rows alone already allows for their outliers.
        boolean damps = settings.get(Setting.SCALE).isAuto() && spec.seen().rows() > counts.rows();
        return new Targets(
                classes,
                settings.hasAutoMargin() ? counts.totalWeight() / counts.rows() : 1,
                balanced,
                damps ? spec.scaling().updateScale() : null,
                spec.seen().squaredLength());
    }

    /** Returns the examples with class indices as labels, and update factors as weights. */
    public Examples apply(Examples raw) {
        int[] classOf = classes.indicesOf(raw.labelNames());
        int[] labels = new int[raw.count()];
        for (int row = 0; row < labels.length; row++) {
            labels[row] = classOf[raw.labels()[row]];
        }
        boolean isWeighted = raw.weights().length > 0 || meanWeight != 1 || classWeights.length > 0 || scale != null;
        float[] weights = new float[isWeighted ? labels.length : 0];
        for (int row = 0; row < weights.length; row++) {
            weights[row] =
                    (float) (raw.weight(row) / meanWeight) * (classWeights.length == 0 ? 1 : classWeights[labels[row]]);
        }
        if (scale != null) {
            RowView view = new RowView(raw.rows());
            for (int row = 0; row < weights.length; row++) {
                view.moveTo(row);
                double length = 0;
                for (int i = 0; i < view.size; i++) {
                    double scaled = (double) view.values[view.firstValue + i]
                            * scale.inverse(view.columns[view.firstColumn + i]);
                    length += scaled * scaled;
                }
                weights[row] *= RunningScaling.damping(length, squaredLength);
            }
        }
        return new Examples(raw.rows(), labels, classes.names, weights);
    }
}
