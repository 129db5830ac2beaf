package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.Capacity;

/** A sum of updates in double, with an element for each weight and bias, in the order of {@link Weights}. */
public final class UpdateSums {
    /** Stands for sums that are not kept. */
    public static final UpdateSums NONE = new UpdateSums(0, 0);

    public final double[] values;
    public final double[] bias;

    /** Starts at zero. */
    public UpdateSums(int planes, int width) {
        this(new double[Capacity.of((long) planes * width)], new double[planes]);
    }

    /** Takes the arrays over. */
    public UpdateSums(double[] values, double[] bias) {
        this.values = values;
        this.bias = bias;
    }

    public boolean areKept() {
        return bias.length > 0;
    }

    public void add(UpdateSums other) {
        for (int i = 0; i < values.length; i++) {
            values[i] += other.values[i];
        }
        for (int plane = 0; plane < bias.length; plane++) {
            bias[plane] += other.bias[plane];
        }
    }
}
