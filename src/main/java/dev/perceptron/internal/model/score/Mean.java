package dev.perceptron.internal.model.score;

/**
 * Computes the mean of a weight over some visits: {@code (visits * last - timeWeighted) / visits}. The numerator is
 * divided only by a power of two, which is exact, so whole numbers are not rounded and ties stay ties. Multiplying by
 * {@link #factor} completes the division. Adding 0 to a result turns -0 into 0.
 */
public record Mean(long visits) {
    /** No mean: the last value. */
    public static final Mean NONE = new Mean(0);

    /** Returns the mean, divided by {@link #factor}. */
    public double of(double last, double timeWeighted) {
        return visits == 0 ? last : (visits * last - timeWeighted) / powerOfTwo() + 0;
    }

    /**
     * Writes {@link #of} for each weight, rounded to a float. Multiplying by the inverse of a power of two is exact.
     */
    public void write(float[] last, double[] timeWeighted, float[] means) {
        double inverse = 1 / powerOfTwo();
        for (int i = 0; i < timeWeighted.length; i++) {
            means[i] = visits == 0 ? last[i] : (float) (((double) visits * last[i] - timeWeighted[i]) * inverse) + 0f;
        }
    }

    /** Returns what the result of {@link #of} must be multiplied by to give the true mean. */
    public double factor() {
        return visits == 0 ? 1 : powerOfTwo() / (double) visits;
    }

    /** Returns the smallest power of two above {@code visits}. */
    private double powerOfTwo() {
        return 2.0 * (double) Long.highestOneBit(visits);
    }
}
