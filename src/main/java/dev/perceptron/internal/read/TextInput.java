package dev.perceptron.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.files.BadFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A text file, transcoded to UTF-8 if necessary. Its first complete lines, the <em>head</em>, are available as a
 * string.
 */
public final class TextInput {
    private static final int FEW_LINES = 8;

    public final Charset charset;
    final Input input;
    private String head = "";

    /**
     * Detects the encoding unless {@code encoding} is given: UTF-16 if there is a byte order mark; else UTF-8 if the
     * head is valid UTF-8; else {@code modelEncoding}, that of the model's training file, if not empty; else
     * Windows-1252.
     */
    public TextInput(Input input, @Nullable Charset encoding, String modelEncoding) throws IOException {
        this.input = input;
        ByteBuffer start = ByteBuffer.wrap(input.head());
        boolean hasUtf16Mark = start.limit() > 1 && (start.getChar(0) == 0xFEFF || start.getChar(0) == 0xFFFE);
        String opening = new String(input.head(), UTF_8);
        boolean isUtf8 = opening.indexOf('\uFFFD') < 0
                || !UTF_8.newDecoder()
                        .decode(start, CharBuffer.allocate(start.limit()), input.headIsAll())
                        .isError();
        charset = encoding != null
                ? encoding
                : hasUtf16Mark
                        ? StandardCharsets.UTF_16
                        : isUtf8 ? UTF_8 : Charset.forName(modelEncoding.isEmpty() ? "windows-1252" : modelEncoding);
        if (!charset.equals(UTF_8)) {
            opening = new String(input.head(), charset);
        }
        if (opening.isBlank() && input.headIsAll()) {
            throw new BadFileException(input.name, "the file is empty");
        }
        OtherFormats.refuse(input.name, opening, input.head());
        if (!charset.equals(UTF_8)) {
            input.replace(new Utf8Stream(input.bytes(), charset));
            opening = new String(input.head(), UTF_8);
        }
        keepWholeLines(opening);
        // If lines are very long, extend the head until it has FEW_LINES lines or, from 8 MiB on, one line.
        while (input.head().length >= 1 << 20
                && endOfLines(head, input.head().length < 1 << 23 ? FEW_LINES - 1 : 0) == head.length()
                && readMore()) {}
    }

    private void keepWholeLines(String all) {
        int end = all.length();
        while (!input.headIsAll() && end > 0 && all.charAt(end - 1) != '\n' && all.charAt(end - 1) != '\r') {
            end--;
        }
        head = all.substring(end > 0 && all.startsWith("\uFEFF") ? 1 : 0, end);
    }

    public String head() {
        return head;
    }

    public boolean headIsAll() {
        return input.headIsAll();
    }

    /** Extends the head. Returns false if it is already the whole file or at the size limit. */
    public boolean readMore() throws IOException {
        if (input.headIsAll() || input.head().length >= Ranges.MAX_RECORD_BYTES) {
            return false;
        }
        input.readMore();
        keepWholeLines(new String(input.head(), UTF_8));
        return true;
    }

    /** Returns the index just after the first {@code lines} lines of a text, or its length if it has fewer. */
    public static int endOfLines(String text, long lines) {
        int end = 0;
        long remaining = lines;
        while (remaining > 0 && end < text.length()) {
            char c = text.charAt(end++);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", end))) {
                remaining--;
            }
        }
        return end;
    }

    /**
     * Returns the byte offset of a line of the head. Lines count from 1, and the first starts after any byte order
     * mark.
     */
    int startOf(long line) {
        String bytes = new String(input.head(), StandardCharsets.ISO_8859_1);
        return line == 1 && bytes.startsWith("\u00EF\u00BB\u00BF") ? 3 : endOfLines(bytes, line - 1);
    }
}
