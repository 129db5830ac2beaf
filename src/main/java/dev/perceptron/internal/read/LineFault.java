package dev.perceptron.internal.read;

/** A fault in a chunk, whose line in the file is known only when the chunks before it have been merged. */
public final class LineFault extends Exception {
    private static final long serialVersionUID = 1;

    /** Counted from 0 at the chunk's start. */
    final int line;

    /** Takes the words that follow the line's number. */
    public LineFault(int line, String rest) {
        super(rest, null, false, false);
        this.line = line;
    }
}
