package dev.perceptron.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.files.BadFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** An input as UTF-8, with its first whole lines at hand. */
public final class TextInput {
    private static final int FEW_LINES = 8;

    public final Charset charset;
    final Input input;
    private String head = "";

    /** Valid UTF-8 is UTF-8. What else spreadsheets save is UTF-16 with a mark, or the encoding of a model's own file, or else Windows-1252. */
    public TextInput(Input input, @Nullable Charset encoding, String trained) throws IOException {
        this.input = input;
        ByteBuffer start = ByteBuffer.wrap(input.head());
        boolean hasWideMark = start.limit() > 1 && (start.getChar(0) == 0xFEFF || start.getChar(0) == 0xFFFE);
        String opening = new String(input.head(), UTF_8);
        boolean isUtf8 = opening.indexOf('\uFFFD') < 0
                || !UTF_8.newDecoder()
                        .decode(start, CharBuffer.allocate(start.limit()), input.headIsAll())
                        .isError();
        charset = encoding != null
                ? encoding
                : hasWideMark
                        ? StandardCharsets.UTF_16
                        : isUtf8 ? UTF_8 : Charset.forName(trained.isEmpty() ? "windows-1252" : trained);
        opening = charset.equals(UTF_8) ? opening : new String(input.head(), charset);
        if (opening.isBlank() && input.headIsAll()) {
            throw new BadFileException(input.name, "the file is empty");
        }
        OtherFormats.refuse(input.name, opening, input.head());
        if (!charset.equals(UTF_8)) {
            input.replace(new Utf8Stream(input.bytes(), charset));
            opening = new String(input.head(), UTF_8);
        }
        keepWholeLines(opening);
        // Very long lines need a longer head.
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

    /** Lengthens the head, and returns whether it could. */
    public boolean readMore() throws IOException {
        if (input.headIsAll() || input.head().length >= Ranges.LONGEST_RECORD) {
            return false;
        }
        input.readMore();
        keepWholeLines(new String(input.head(), UTF_8));
        return true;
    }

    /** Returns where the first lines of a text end. */
    public static int endOfLines(String text, long lines) {
        int end = 0;
        for (long left = lines; left > 0 && end < text.length(); end++) {
            char c = text.charAt(end);
            left -= c == '\n' || (c == '\r' && !text.startsWith("\n", end + 1)) ? 1 : 0;
        }
        return end;
    }

    /** Returns the byte at which a line of the head starts, counted from 1. */
    int startOf(long line) {
        String bytes = new String(input.head(), StandardCharsets.ISO_8859_1);
        return line == 1 && bytes.startsWith("\u00EF\u00BB\u00BF") ? 3 : endOfLines(bytes, line - 1);
    }
}
