package dev.perceptron.internal.read;

/** Pieces of notes and errors. They name a setting in backticks, which the command line turns into its flag. */
public final class Messages {
    private Messages() {}

    /** Quotes a piece of a file. */
    public static String quote(CharSequence text) {
        return "'" + (text.length() > 40 ? text.subSequence(0, 40) + "..." : text) + "'";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
