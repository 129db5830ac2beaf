package dev.perceptron.internal.io;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.rows.Limits;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UniversalDetector;

/** An open file, decompressed, with its first bytes at hand to tell what it is. */
public final class Input implements Closeable {
    /** Enough to tell the encoding, the format and the shape of a table. */
    static final int HEAD = 1 << 20;

    private static final int BUFFER = 1 << 16;

    /** Opens a stream, which the input closes. */
    public interface Opener {
        public InputStream open() throws IOException;
    }

    public final String name;
    private final InputStream rest;
    private byte[] head;
    private boolean headIsAll;

    private final long available;

    private Input(String name, long available, InputStream rest) throws IOException {
        this.available = available;
        this.name = name;
        this.rest = rest;
        head = rest.readNBytes(HEAD);
        headIsAll = head.length < HEAD;
    }

    public static Input open(String name, Opener opener) throws IOException {
        try {
            InputStream raw = opener.open();
            try {
                return new Input(name, raw.available(), decompressed(raw));
            } catch (IOException e) {
                raw.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileFailure.of(name, "", e);
        }
    }

    private static InputStream decompressed(InputStream raw) throws IOException {
        byte[] magic = raw.readNBytes(4);
        InputStream whole = new SequenceInputStream(new ByteArrayInputStream(magic), raw);
        String start = new String(magic, StandardCharsets.ISO_8859_1);
        if (start.startsWith("\u001f\u008b")) {
            return Decompressors.gzip(new BufferedInputStream(whole, BUFFER));
        }
        if (start.startsWith("BZh") && start.length() == 4 && Character.isDigit(start.charAt(3))) {
            return Decompressors.bzip2(new BufferedInputStream(whole, BUFFER));
        }
        return whole;
    }

    /** Apart, so that a plain file does not load the library. Both read on through concatenated streams. */
    private static final class Decompressors {
        static InputStream gzip(InputStream in) throws IOException {
            return GzipCompressorInputStream.builder()
                    .setInputStream(in)
                    .setDecompressConcatenated(true)
                    .get();
        }

        static InputStream bzip2(InputStream in) throws IOException {
            return new BZip2CompressorInputStream(in, true);
        }
    }

    /** Returns the bytes that the stream said it had, as it was opened. */
    public long available() {
        return available;
    }

    /** Returns the first bytes. */
    public byte[] head() {
        return head;
    }

    /** Returns all bytes; call this or {@link #text} once. */
    public InputStream bytes() {
        return new BufferedInputStream(new SequenceInputStream(new ByteArrayInputStream(head), rest), BUFFER);
    }

    /**
     * A file as text.
     *
     * @param head its first whole lines
     * @param all all of it
     * @param charset its encoding
     */
    public record Text(String head, Reader all, Charset charset) {}

    /** Decodes the file, in {@code encoding} or the one that its start suggests. */
    public Text text(@Nullable Charset encoding) throws IOException {
        readWholeLines();
        Charset charset = encoding != null ? encoding : detect();
        String start = new String(head, charset);
        Reader all = new InputStreamReader(bytes(), charset.newDecoder());
        if (start.startsWith("\uFEFF")) {
            start = start.substring(1);
            all.skip(1);
        }
        refuseForeign(start);
        int end = headIsAll ? start.length() : Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r')) + 1;
        return new Text(start.substring(0, end), all, charset);
    }

    /** Lengthens the head of a file with very long lines until it holds a few, or reaches the limit of a line. */
    private void readWholeLines() throws IOException {
        while (!headIsAll && lineEnds() < 8 && head.length < 4 * Limits.LINE_LENGTH) {
            byte[] more = rest.readNBytes(3 * head.length);
            headIsAll = more.length < 3 * head.length;
            int length = head.length;
            head = Arrays.copyOf(head, length + more.length);
            System.arraycopy(more, 0, head, length, more.length);
        }
    }

    private int lineEnds() {
        int count = 0;
        for (int i = 0; i < head.length && count < 8; i++) {
            count += head[i] == '\n' || head[i] == '\r' || head[i] == 0 ? 1 : 0;
        }
        return count;
    }

    /** A table has too few words to tell code pages apart, and two files must not get two guesses; so there is one. */
    private Charset detect() throws IOException {
        String found = String.valueOf(UniversalDetector.detectCharset(new ByteArrayInputStream(head)));
        return Charset.forName(found.startsWith("UTF-") ? found : found.equals("US-ASCII") ? "UTF-8" : "windows-1252");
    }

    private void refuseForeign(String start) throws BadFileException {
        String opening =
                start.substring(0, Math.min(start.length(), 200)).stripLeading().toLowerCase(Locale.ROOT);
        if (start.isBlank() && headIsAll) {
            throw new BadFileException(name, "the file is empty");
        } else if (opening.startsWith("<!doctype")
                || opening.startsWith("<html")
                || opening.startsWith("<head")
                || opening.startsWith("<?xml")) {
            throw new BadFileException(name, "this is a web page, not data; download the file itself");
        } else if (opening.startsWith("{\"") || opening.startsWith("{\n")) {
            throw new BadFileException(name, "this is JSON, perhaps a model, and not data");
        } else if (opening.startsWith("pk\u0003\u0004")) {
            throw new BadFileException(name, "this is a zip archive or a spreadsheet; unpack it, or save it as CSV");
        } else if (start.indexOf('\0') >= 0) {
            throw new BadFileException(
                    name,
                    "this is not IDX, CSV or LIBSVM: it has zero bytes but no IDX header"
                            + " (UTF-16 without a mark needs `encoding UTF-16LE`)");
        }
    }

    @Override
    public void close() throws IOException {
        rest.close();
    }
}
