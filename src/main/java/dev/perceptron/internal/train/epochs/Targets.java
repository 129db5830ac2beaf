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
 * The way from a row's label and weight to what is learned from it.
 *
 * @param meanWeight what every row's weight is divided by
 * @param classWeights what multiplies the updates of each class; empty if that is always 1
 * @param scale the scale of the rows, if the updates of wild ones are to be damped
 * @param squaredLength their usual squared length under it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Targets(
        Classes classes, double meanWeight, float[] classWeights, @Nullable UpdateScale scale, double squaredLength)
        implements Serializable {
    /**
     * An automatic margin is so many updates by a row of weight 1, so under it the weights are brought to a mean of 1. A balanced class weighs
     * {@code rows / (classes present * rows of the class)}.
     */
    public static Targets of(ModelSpec spec, LabelCounts counts) {
        Settings settings = spec.settings();
        Classes classes = spec.classes();
        int[] rowsPerClass = new int[classes.size()];
        counts.rowsByLabel().forEach((label, rows) -> rowsPerClass[classes.indexOf(label)] += rows);
        double meanRows =
                Arrays.stream(rowsPerClass).filter(rows -> rows > 0).average().orElse(0);
        float[] balanced = new float[settings.get(Setting.CLASS_WEIGHT) ? classes.size() : 0];
        for (int c = 0; c < balanced.length; c++) {
            balanced[c] = (float) (meanRows / Math.max(1, rowsPerClass[c]));
        }
        // Rows that made the scale by themselves cannot be wild under it.
        boolean damps = settings.get(Setting.SCALE).isAuto() && spec.seen().rows() > counts.rows();
        return new Targets(
                classes,
                settings.learnsMargin() ? counts.totalWeight() / counts.rows() : 1,
                balanced,
                damps ? spec.scaling().updateScale() : null,
                spec.seen().squaredLength());
    }

    /** Returns examples whose labels are classes, and whose weights multiply their updates. */
    public Examples apply(Examples raw) {
        int[] classOf = classes.byCode(raw.labelNames());
        int[] labels = new int[raw.count()];
        for (int row = 0; row < labels.length; row++) {
            labels[row] = classOf[raw.labels()[row]];
        }
        float[] weights = new float
                [raw.weights().length > 0 || meanWeight != 1 || classWeights.length > 0 || scale != null
                        ? labels.length
                        : 0];
        for (int row = 0; row < weights.length; row++) {
            weights[row] =
                    (float) (raw.weight(row) / meanWeight) * (classWeights.length == 0 ? 1 : classWeights[labels[row]]);
        }
        RowView view = new RowView(raw.rows());
        for (int row = 0; scale != null && row < weights.length; row++) {
            view.moveTo(row);
            double length = 0;
            for (int i = 0; i < view.size; i++) {
                double scaled =
                        (double) view.values[view.firstValue + i] * scale.inverse(view.columns[view.firstColumn + i]);
                length += scaled * scaled;
            }
            weights[row] *= RunningScaling.damping(length, squaredLength);
        }
        return new Examples(raw.rows(), labels, classes.names, weights);
    }
}
