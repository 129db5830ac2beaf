package dev.perceptron.internal.read;

/**
 * Formatting for notes and error messages. Messages put the name of a setting in backticks, which the command line
 * prints as a flag.
 */
public final class Messages {
    private Messages() {}

    /** Quotes text from a file, truncated to 40 characters. */
    public static String quote(CharSequence text) {
        return "'" + (text.length() > 40 ? text.subSequence(0, 40) + "..." : text) + "'";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
