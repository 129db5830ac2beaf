package dev.perceptron.internal.read;

import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.RowFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A splitter that cuts text into ranges of whole lines, one for each chunk. For a plain file it reads only the end of
 * each range, to find a line break, and the thread that parses the range reads the remainder. Pipes, compressed files
 * and transcoded files can only be read sequentially, so their ranges are read here in full.
 */
final class Ranges implements Closeable {
    static final int MAX_RECORD_BYTES = 4 * Limits.LINE_LENGTH;

    /** The number of bytes at the end of a range that are searched first for a line break. */
    private static final int WINDOW = 1 << 13;

    /** The bytes read beyond the last range. At the end of the file, this is its last line. */
    byte[] rest = {};

    boolean isAtEnd;

    /** The I/O error that ended reading, if any. It is thrown after the lines before it have been merged. */
    @Nullable
    IOException failure;

    private final InputStream in;
    private final @Nullable FileChannel file;
    private final Input input;
    private final int chunk;

    Ranges(Input input, int skipped, int chunk) throws IOException {
        this.input = input;
        this.chunk = chunk;
        file = input.path == null ? null : FileChannel.open(input.path);
        in = file == null ? input.bytes() : Channels.newInputStream(file);
        in.skipNBytes(skipped);
    }

    /** The unread part of a range: bytes {@code from} to {@code to} of the buffer, at {@code position} in the file. */
    record Hole(long position, int from, int to) {}

    /** Puts the next range in a parser's buffer, except for the returned hole, which {@link #fill} reads. */
    Hole next(ChunkParser parser) {
        Hole hole = new Hole(0, 0, 0);
        int length = rest.length, wanted = length + chunk, end = 0;
        if (parser.bytes.length < wanted) {
            parser.bytes = new byte[wanted + wanted / 8];
        }
        System.arraycopy(rest, 0, parser.bytes, 0, length);
        try {
            long skipped = file == null
                    ? 0
                    : Math.min(chunk, file.size() - file.position()) - Math.min(WINDOW, (chunk + 1) / 2);
            if (file != null && skipped > 0) {
                hole = new Hole(file.position(), length, length + (int) skipped);
                file.position(hole.position + skipped);
                length = hole.to;
            }
            while (end == 0 && !isAtEnd && length <= MAX_RECORD_BYTES) {
                if (length >= wanted) {
                    wanted = Math.min(2 * wanted - hole.to, MAX_RECORD_BYTES + 1);
                }
                if (parser.bytes.length < wanted) {
                    parser.bytes = Arrays.copyOf(parser.bytes, wanted);
                }
                do {
                    int count = in.read(parser.bytes, length, wanted - length);
                    isAtEnd = count < 0;
                    length += Math.max(0, count);
                } while (!isAtEnd && length < wanted && !isPausing());
                end = isPausing()
                        ? lineStart(parser.bytes, 0, length, length)
                        : likelyRecordStart(parser.bytes, hole.to, length);
            }
            // No line starts after the hole, so this is the last range. Read the hole now, and search all of it.
            if (end == 0) {
                fill(hole, parser);
                hole = new Hole(0, 0, 0);
                isAtEnd = true;
                end = likelyRecordStart(parser.bytes, 0, length);
            }
        } catch (IOException e) {
            failure = e;
            isAtEnd = true;
            end = lineStart(parser.bytes, hole.to, length, length);
        }
        parser.length = end;
        rest = Arrays.copyOfRange(parser.bytes, end, length);
        return hole;
    }

    /** Reads a range's hole from the file. Safe to call on any thread. */
    void fill(Hole hole, ChunkParser parser) throws IOException {
        if (file != null) {
            RowFile.fill(
                    ByteBuffer.wrap(parser.bytes, hole.from, hole.to - hole.from)
                            .slice(),
                    file,
                    hole.position);
        }
    }

    boolean isPausing() throws IOException {
        return !isAtEnd && input.mayPause() && in.available() == 0;
    }

    /**
     * Guesses where the last record starts: at the last line that is not blank, or at an earlier line if the preceding
     * quote seems to open a cell. Returns 0 if no line starts after {@code from}. A wrong guess only costs time,
     * because the parser detects an unclosed cell and the next chunk is then parsed again.
     */
    private static int likelyRecordStart(byte[] bytes, int from, int length) {
        int filled = length;
        while (filled > Math.max(from, length - WINDOW)
                && (isBoundary(bytes[filled - 1]) || bytes[filled - 1] == '"')) {
            filled--;
        }
        int start = lineStart(bytes, from, filled, length);
        for (int i = start - 2, limit = Math.max(from, start - WINDOW); i > limit; i--) {
            if (bytes[i] == '"' && bytes[i - 1] == '"') {
                i--;
            } else if (bytes[i] == '"') {
                int earlier =
                        isBoundary(bytes[i - 1]) && !isBoundary(bytes[i + 1]) ? lineStart(bytes, from, i, length) : 0;
                if (earlier > 0) {
                    start = earlier;
                }
                i = earlier;
            }
        }
        return start;
    }

    private static boolean isBoundary(byte b) {
        return (b >= 0 && b <= ' ') || b == ',' || b == ';' || b == '|';
    }

    /**
     * Returns the last line start after {@code from} and up to {@code to}, or 0. A carriage return counts as a line
     * break only if the next byte has been read and is not a line feed.
     */
    private static int lineStart(byte[] bytes, int from, int to, int length) {
        for (int i = to; i > from; i--) {
            if (bytes[i - 1] == '\n' || (bytes[i - 1] == '\r' && i < length && bytes[i] != '\n')) {
                return i;
            }
        }
        return 0;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
