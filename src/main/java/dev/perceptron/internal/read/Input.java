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

/** An open file, decompressed, with its first bytes at hand to tell what it is. */
public final class Input implements Closeable {
    /** Enough to tell the encoding, the format and the shape of a table. */
    private static final int HEAD = 1 << 20;

    private static final int BUFFER = 1 << 16;

    /** A pipe that is silent for this long, after a whole line, is waiting for an answer. */
    private static final long PATIENCE_NANOS = 30_000_000;

    /** Opens a stream, which the input closes. */
    public interface Opener {
        InputStream open() throws IOException;
    }

    public final String name;

    /** The file, if its bytes can be read at any place as they are. */
    @Nullable
    Path path;

    private long size;

    private final InputStream raw;
    private InputStream rest;
    private boolean mayPause;

    private byte[] head = {};
    private boolean headIsAll;

    private Input(String name, @Nullable Path given, InputStream raw, boolean mayPause) throws IOException {
        this.name = name;
        this.mayPause = mayPause;
        this.raw = raw;
        rest = raw;
        size = given != null && Files.isRegularFile(given) ? Files.size(given) : 0;
        path = size > 0 && given != null && given.getFileSystem().equals(FileSystems.getDefault()) ? given : null;
        readMore();
        String start = new String(head, 0, Math.min(4, head.length), StandardCharsets.ISO_8859_1);
        boolean isGzip = start.startsWith("\u001f\u008b");
        if (isGzip || (start.startsWith("BZh") && start.length() == 4 && Character.isDigit(start.charAt(3)))) {
            this.mayPause = false;
            size = 0;
            replace(DecompressingStream.of(bytes(), isGzip));
        }
    }

    /** Goes on with a stream that was made from the {@link #bytes}. */
    void replace(InputStream converted) throws IOException {
        rest = converted;
        path = null;
        head = new byte[0];
        readMore();
    }

    /** Opens an input. If it {@code mayPause}, as a pipe does that waits for answers, reading does not wait for more. */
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

    /** On JDK 17 a channel's stream seeks, which a pipe cannot. */
    public static InputStream stream(Path path) throws IOException {
        boolean isPipe = Files.exists(path)
                && Files.readAttributes(path, BasicFileAttributes.class).isOther();
        return isPipe ? new FileInputStream(path.toFile()) : Files.newInputStream(path);
    }

    /** Lengthens the head, and returns whether there was more. */
    public boolean readMore() throws IOException {
        int old = head.length;
        byte[] longer = Arrays.copyOf(head, old + Math.max(HEAD, old));
        int length = old;
        int count = 0;
        while (count >= 0 && length < longer.length && !(length > old && longer[length - 1] == '\n' && isPausing())) {
            count = rest.read(longer, length, Math.min(BUFFER, longer.length - length));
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
        for (long end = System.nanoTime() + PATIENCE_NANOS; rest.available() == 0 && System.nanoTime() < end; ) {
            LockSupport.parkNanos(1_000_000);
        }
        return rest.available() == 0;
    }

    /** Returns the number of bytes of a file that is not compressed; else 0. */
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

    public boolean headIsAll() {
        return headIsAll;
    }

    /** Returns all bytes; call this once. */
    public InputStream bytes() {
        boolean hasEnded = headIsAll;
        try {
            PushbackInputStream all =
                    new PushbackInputStream(
                            hasEnded ? InputStream.nullInputStream() : new BufferedInputStream(rest, BUFFER),
                            head.length + 1) {
                        @Override
                        public int read(byte[] into, int from, int most) throws IOException {
                            // The head is handed out by itself, since what follows it may not have come yet.
                            return super.read(into, from, pos < buf.length ? Math.min(most, buf.length - pos) : most);
                        }
                    };
            all.unread(head);
            return all;
        } catch (IOException cannotOverflow) {
            throw new AssertionError(cannotOverflow);
        }
    }

    @Override
    public void close() throws IOException {
        raw.close();
    }
}
