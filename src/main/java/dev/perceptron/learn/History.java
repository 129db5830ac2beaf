package dev.perceptron.learn;

/**
 * How far a model was trained.
 *
 * @param epochs the epochs behind it, those of earlier runs included
 * @param rows the rows that it was last trained on
 * @param stopReason why training ended
 */
public record History(int epochs, long rows, StopReason stopReason) {
    /** Checks that the counts are not negative. */
    public History {
        if (epochs < 0 || rows < 0) {
            throw new IllegalArgumentException("a count of epochs or rows is negative");
        }
    }
}
