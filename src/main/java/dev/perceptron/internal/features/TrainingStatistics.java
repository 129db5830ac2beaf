package dev.perceptron.internal.features;

/**
 * The statistics that a model stores about its training rows, so that {@link RunningScaling} can resume from them.
 * Together with the divisors they give each column's count, sum and sum of squares.
 *
 * @param counts each column's number of non-zero values; empty if there are no per-column divisors, or if the model's
 *     file format did not store counts
 * @param means each column's mean; 0 if under half of its values are non-zero, since such a column is never centred
 * @param squaredLength the mean squared length of the scaled rows
 * @param fingerprint a hash of the rows that the model was last trained on; 0 if there is none
 */
@SuppressWarnings("ArrayRecordComponent")
public record TrainingStatistics(long rows, float[] counts, float[] means, double squaredLength, int fingerprint) {
    /** Returns statistics with only the number of rows and their mean squared length. */
    public static TrainingStatistics of(long rows, double squaredLength) {
        return new TrainingStatistics(rows, new float[0], new float[0], squaredLength, 0);
    }

    public TrainingStatistics with(int newFingerprint) {
        return new TrainingStatistics(rows, counts, means, squaredLength, newFingerprint);
    }

    /** Returns the value to store in {@link #means} for a column with {@code count} non-zero values. */
    static float storedMean(double mean, double count, long rows) {
        return 2 * count < (double) rows ? 0 : (float) mean;
    }
}
