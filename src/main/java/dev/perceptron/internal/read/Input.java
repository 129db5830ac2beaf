package dev.perceptron.internal.read;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An open file or stream, decompressed if necessary. Its first bytes, the <em>head</em>, are buffered so that the
 * format can be detected.
 */
public final class Input implements Closeable {
    /** The initial size of the head: enough to detect the encoding, the format and the shape of a table. */
    private static final int HEAD_BYTES = 1 << 20;

    private static final int BUFFER_BYTES = 1 << 16;

    /** If a pipe sends nothing for this long after a complete line, its writer is assumed to be waiting for output. */
    private static final long PAUSE_NANOS = 30_000_000;

    /** Opens a stream, which the input closes. */
    public interface Opener {
        InputStream open() throws IOException;
    }

    public final String name;

    /** The path, if the bytes can be read from it by random access without decompression or transcoding; else null. */
    @Nullable
    Path path;

    private long size;

    /** The stream as it was opened, kept so that it can be closed. */
    private final InputStream raw;

    /** The bytes after the head, decompressed or transcoded if necessary. */
    private InputStream rest;

    private boolean mayPause;

    private byte[] head = {};
    private boolean headIsAll;

    private Input(String name, @Nullable Path source, InputStream raw, boolean mayPause) throws IOException {
        this.name = name;
        this.mayPause = mayPause;
        this.raw = raw;
        rest = raw;
        size = source != null && Files.isRegularFile(source) ? Files.size(source) : 0;
        path = size > 0 && source != null && source.getFileSystem().equals(FileSystems.getDefault()) ? source : null;
        readMore();
        String start = new String(head, 0, Math.min(4, head.length), StandardCharsets.ISO_8859_1);
        boolean isGzip = start.startsWith("\u001f\u008b");
        if (isGzip || (start.startsWith("BZh") && start.length() == 4 && Character.isDigit(start.charAt(3)))) {
            this.mayPause = false;
            size = 0;
            replace(DecompressingStream.of(bytes(), isGzip));
        }
    }

    /** Switches to a stream that wraps {@link #bytes}, such as a decompressor, and reads a new head from it. */
    void replace(InputStream converted) throws IOException {
        rest = converted;
        path = null;
        head = new byte[0];
        readMore();
    }

    /**
     * Opens an input and reads its head. With {@code mayPause}, reading stops early when no more input is available,
     * because the writer of a pipe may wait for predictions before it sends more.
     */
    public static Input open(String name, @Nullable Path path, Opener opener, boolean mayPause) throws IOException {
        try {
            InputStream raw = opener.open();
            try {
                return new Input(name, path, raw, mayPause);
            } catch (IOException e) {
                raw.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileFailure.of(name, "", e);
        }
    }

    /**
     * Opens a path. A pipe gets a {@link FileInputStream}, because on JDK 17 the stream from
     * {@code Files.newInputStream} seeks, which fails on a pipe.
     */
    public static InputStream stream(Path path) throws IOException {
        boolean isPipe = Files.exists(path)
                && Files.readAttributes(path, BasicFileAttributes.class).isOther();
        return isPipe ? new FileInputStream(path.toFile()) : Files.newInputStream(path);
    }

    /** Extends the head, to at least twice its length unless the input ends or pauses. Returns whether it grew. */
    public boolean readMore() throws IOException {
        int old = head.length;
        byte[] longer = Arrays.copyOf(head, old + Math.max(HEAD_BYTES, old));
        int length = old;
        int count = 0;
        while (count >= 0 && length < longer.length) {
            if (length > old && longer[length - 1] == '\n' && isPausing()) {
                break;
            }
            count = rest.read(longer, length, Math.min(BUFFER_BYTES, longer.length - length));
            length += Math.max(0, count);
        }
        headIsAll = count < 0;
        head = length == longer.length ? longer : Arrays.copyOf(longer, length);
        return length > old;
    }

    private boolean isPausing() throws IOException {
        if (!mayPause) {
            return false;
        }
        long deadline = System.nanoTime() + PAUSE_NANOS;
        while (rest.available() == 0 && System.nanoTime() < deadline) {
            LockSupport.parkNanos(1_000_000);
        }
        return rest.available() == 0;
    }

    /** Returns the size in bytes of an uncompressed regular file, or 0 for any other input. */
    public long size() {
        return size;
    }

    boolean mayPause() {
        return mayPause;
    }

    /** Returns the first bytes. */
    public byte[] head() {
        return head;
    }

    /** Returns whether the input is known to end with the head. */
    public boolean headIsAll() {
        return headIsAll;
    }

    /** Returns a stream of the whole input, including the head. Call this only once. */
    public InputStream bytes() throws IOException {
        InputStream after = headIsAll ? InputStream.nullInputStream() : new BufferedInputStream(rest, BUFFER_BYTES);
        PushbackInputStream all = new PushbackInputStream(after, head.length + 1) {
            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                // Do not read past the head in the same call, since that could block on a pipe.
                return super.read(into, from, pos < buf.length ? Math.min(length, buf.length - pos) : length);
            }
        };
        all.unread(head);
        return all;
    }

    @Override
    public void close() throws IOException {
        raw.close();
    }
}
