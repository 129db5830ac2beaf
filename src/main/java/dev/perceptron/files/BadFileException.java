package dev.perceptron.files;

import java.io.IOException;

/**
 * An exception for a file that cannot be read or written. The message is one line with the file's name, the position in
 * it if known, and the cause.
 */
public final class BadFileException extends IOException {
    private static final long serialVersionUID = 1;

    /** Creates the exception from the file's name and a description of the problem. */
    public BadFileException(String file, String cause) {
        super(file + ": " + cause);
    }
}
