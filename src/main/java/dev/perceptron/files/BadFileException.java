package dev.perceptron.files;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A file cannot be read or written. The message is one line that names the file, the place and the cause. */
public final class BadFileException extends IOException {
    private static final long serialVersionUID = 1;

    BadFileException(String file, String cause) {
        super(file + ": " + cause);
    }

    /** Puts a failure of the system or a library into the same form; {@code place} ends with a space, if not empty. */
    static BadFileException of(String file, String place, IOException failure) {
        if (failure instanceof BadFileException bad) {
            return bad;
        }
        BadFileException bad = new BadFileException(file, place + describe(failure));
        bad.initCause(failure);
        return bad;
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
        } else if (failure instanceof CharacterCodingException) {
            return "the text is not in the encoding that its start suggests; name it, as in --encoding windows-1252";
        }
        return String.valueOf(failure.getMessage());
    }

    /** Quotes a piece of a file for a message. */
    static String quote(CharSequence text) {
        return "'" + (text.length() > 40 ? text.subSequence(0, 40) + "..." : text) + "'";
    }
}
