package dev.perceptron.files;

import java.io.IOException;

/** A file cannot be read or written. The message is one line that names the file, the place and the cause. */
public final class BadFileException extends IOException {
    private static final long serialVersionUID = 1;

    /** Takes the file's name, and what is wrong with it. */
    public BadFileException(String file, String cause) {
        super(file + ": " + cause);
    }
}
