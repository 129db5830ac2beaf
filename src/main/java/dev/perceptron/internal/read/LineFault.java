package dev.perceptron.internal.read;

/**
 * A parse error at a line of a chunk. Its line number in the file is known only after the earlier chunks have been
 * merged.
 */
public final class LineFault extends Exception {
    private static final long serialVersionUID = 1;

    /** Counted from 0 at the chunk's start. */
    final int line;

    /** The {@code message} is the text that follows "line N", including any leading colon or space. */
    public LineFault(int line, String message) {
        super(message, null, false, false);
        this.line = line;
    }
}
