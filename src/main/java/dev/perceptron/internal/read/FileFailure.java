package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.parallel.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Converts an I/O exception from the system or a library into a {@link BadFileException}. */
public final class FileFailure {
    private FileFailure() {}

    /**
     * Returns an exception that names the file and the {@code place} in it, which is empty or ends with a space. If the
     * cause was an interrupt, this throws instead.
     */
    public static BadFileException of(String file, String place, IOException failure) {
        if (failure instanceof InterruptedIOException && !(failure instanceof SocketTimeoutException)) {
            Thread.currentThread().interrupt(); // a blocked stream has cleared the flag
        }
        Workers.checkInterrupt(); // an interrupt shows as a closed channel
        if (failure instanceof BadFileException error) {
            return error;
        }
        BadFileException error = new BadFileException(file, place + describe(failure));
        error.initCause(failure);
        return error;
    }

    private static String describe(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return "permission denied";
        } else if (failure instanceof FileSystemException system && system.getReason() != null) {
            return system.getReason();
        } else if (failure instanceof EOFException) {
            return "the file is truncated";
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
