package dev.perceptron.learn;

/**
 * The mean of a weight over some visits, from its last value and its late sum. It is kept as the sum over a power of
 * two, with the rest of the division in a factor, so that whole numbers stay exact and ties stay ties.
 */
record Mean(long visits) {
    /** No mean: the last value. */
    static final Mean NONE = new Mean(0);

    /** Returns the mean, divided by {@link #factor}. */
    double of(double last, double late) {
        return visits == 0 ? last : (visits * last - late) / power() + 0;
    }

    double factor() {
        return visits == 0 ? 1 : power() / (double) visits;
    }

    private double power() {
        return 2.0 * (double) Long.highestOneBit(visits);
    }
}
