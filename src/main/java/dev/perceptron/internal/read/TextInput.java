package dev.perceptron.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.rows.Limits;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** An input as text, with its first whole lines at hand. */
public final class TextInput {
    private static final int FEW_LINES = 8;

    public final Charset charset;
    final Input input;
    private String head = "";

    /** Valid UTF-8 is UTF-8. What else spreadsheets save is UTF-16 with a mark, or Windows-1252. */
    public TextInput(Input input, @Nullable Charset encoding) throws IOException {
        this.input = input;
        ByteBuffer start = ByteBuffer.wrap(input.head());
        boolean hasWideMark = start.limit() > 1 && (start.getChar(0) == 0xFEFF || start.getChar(0) == 0xFFFE);
        boolean isUtf8 = !UTF_8.newDecoder()
                .decode(start, CharBuffer.allocate(start.limit()), input.headIsAll())
                .isError();
        charset = encoding != null
                ? encoding
                : hasWideMark ? StandardCharsets.UTF_16 : isUtf8 ? UTF_8 : Charset.forName("windows-1252");
        String opening = decode();
        if (opening.isBlank() && input.headIsAll()) {
            throw new BadFileException(input.name, "the file is empty");
        }
        OtherFormats.refuse(input.name, opening, input.head());
        // Very long lines need a longer head.
        while (input.head().length >= 1 << 20
                && head.lines().limit(FEW_LINES).count() < (input.head().length < 1 << 23 ? FEW_LINES : 1)
                && readMore()) {}
    }

    private String decode() {
        String all = new String(input.head(), charset);
        int end = input.headIsAll() ? all.length() : Math.max(all.lastIndexOf('\n'), all.lastIndexOf('\r')) + 1;
        head = all.substring(end > 0 && all.startsWith("\uFEFF") ? 1 : 0, end);
        return all;
    }

    public String head() {
        return head;
    }

    /** Returns about the number of lines, with a few to spare; 0 if that cannot be told. */
    public int expectedLines() {
        return (int) (1.02 * (double) head.lines().count() * (double) input.size() / input.head().length);
    }

    public boolean headIsAll() {
        return input.headIsAll();
    }

    /** Lengthens the head, and returns whether it could. */
    public boolean readMore() throws IOException {
        if (input.headIsAll() || input.head().length >= 4 * Limits.LINE_LENGTH) {
            return false;
        }
        input.readMore();
        decode();
        return true;
    }

    /** Returns the text from a line on, counted from 1; call this once. */
    Reader from(long line) throws IOException {
        int skipped = 0;
        for (long at = 1; at < line; skipped++) {
            char c = head.charAt(skipped);
            at += c == '\n' || (c == '\r' && !head.startsWith("\n", skipped + 1)) ? 1 : 0;
        }
        Reader all = new InputStreamReader(input.bytes(), charset.newDecoder());
        all.skip(skipped
                + (new String(input.head(), 0, Math.min(4, input.head().length), charset).startsWith("\uFEFF")
                        ? 1L
                        : 0));
        return all;
    }
}
