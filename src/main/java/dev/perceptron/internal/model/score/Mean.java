package dev.perceptron.internal.model.score;

/**
 * The mean of a weight over some visits, from its last value and its time-weighted updates. It is kept as the sum over
 * a power of two, with the rest of the division in a factor, so that whole numbers stay exact and ties stay ties.
 */
public record Mean(long visits) {
    /** No mean: the last value. */
    public static final Mean NONE = new Mean(0);

    /** Returns the mean, divided by {@link #factor}. */
    public double of(double last, double timeWeighted) {
        return visits == 0 ? last : (visits * last - timeWeighted) / power() + 0;
    }

    /** Does the same for each weight, and rounds it. Multiplying by the inverse of a power of two is exact. */
    public void write(float[] last, double[] timeWeighted, float[] means) {
        double inverse = 1 / power();
        for (int i = 0; i < timeWeighted.length; i++) {
            means[i] = visits == 0 ? last[i] : (float) (((double) visits * last[i] - timeWeighted[i]) * inverse) + 0f;
        }
    }

    public double factor() {
        return visits == 0 ? 1 : power() / (double) visits;
    }

    private double power() {
        return 2.0 * (double) Long.highestOneBit(visits);
    }
}
