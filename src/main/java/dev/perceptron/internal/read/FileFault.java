package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;

/** Carries a file's fault out of a callback that may throw nothing checked. */
public final class FileFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final BadFileException fault;

    public FileFault(BadFileException fault) {
        super(fault);
        this.fault = fault;
    }
}
