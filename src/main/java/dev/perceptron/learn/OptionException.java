package dev.perceptron.learn;

/** An option has a senseless value, or does not go with the others. */
public final class OptionException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** Takes a message that names the option. */
    public OptionException(String message) {
        super(message);
    }
}
