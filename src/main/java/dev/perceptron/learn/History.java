package dev.perceptron.learn;

/**
 * A summary of the training that produced a model.
 *
 * @param epochs the number of epochs, including those before training was resumed
 * @param rows the number of rows in the most recent training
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
