package dev.perceptron.internal.features;

/**
 * What a model keeps of the rows behind it, so that its scale can run on. With the divisors, it gives each column's count, sum and sum of squares.
 *
 * @param counts each column's non-zero values; empty if the columns have no divisors of their own, or the model is older than this record
 * @param means each column's mean, or 0 if under half of its values are non-zero, since it is then far from being centred
 * @param squaredLength the mean of the scaled rows' squared lengths
 * @param fingerprint stands for the rows that the model was last trained on; 0 if there is none
 */
@SuppressWarnings("ArrayRecordComponent")
public record TrainingStatistics(long rows, float[] counts, float[] means, double squaredLength, int fingerprint) {
    /** Knows only how many rows there were, and their length. */
    public static TrainingStatistics of(long rows, double squaredLength) {
        return new TrainingStatistics(rows, new float[0], new float[0], squaredLength, 0);
    }

    public TrainingStatistics with(int other) {
        return new TrainingStatistics(rows, counts, means, squaredLength, other);
    }

    static float kept(double mean, double count, long rows) {
        return 2 * count < (double) rows ? 0 : (float) mean;
    }
}
