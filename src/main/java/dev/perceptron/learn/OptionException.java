package dev.perceptron.learn;

/** An exception for an option whose value is invalid, or conflicts with another option. */
public final class OptionException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    /** Creates the exception. The message should name the option. */
    public OptionException(String message) {
        super(message);
    }
}
