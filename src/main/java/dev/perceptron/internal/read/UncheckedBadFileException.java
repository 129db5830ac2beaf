package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;

/** An unchecked wrapper that carries a {@link BadFileException} out of a callback. */
public final class UncheckedBadFileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final BadFileException fault;

    public UncheckedBadFileException(BadFileException fault) {
        super(fault);
        this.fault = fault;
    }
}
