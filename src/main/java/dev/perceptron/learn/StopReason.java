package dev.perceptron.learn;

/** Why training ended. */
public enum StopReason {
    /** An epoch made no mistake, and the model classifies every training row correctly. */
    CONVERGED("converged"),
    /** The last epoch was run. */
    EPOCH_LIMIT("epoch limit"),
    /** The hold-out was classified best at an earlier epoch, or stopped improving. */
    EARLY_STOPPING("early stopping"),
    /** The model is a snapshot of training that goes on. */
    UNFINISHED("unfinished");

    private final String words;

    StopReason(String words) {
        this.words = words;
    }

    /** Returns the reason as reports and model files spell it. */
    @Override
    public String toString() {
        return words;
    }
}
