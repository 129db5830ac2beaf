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
 * Cuts text into ranges of whole lines. Of a plain file it reads only the end of each range, and leaves the rest to the thread that parses it. A pipe or
 * a compressed file can only be read in order, so that is done here.
 */
final class Ranges implements Closeable {
    static final int LONGEST_RECORD = 4 * Limits.LINE_LENGTH;

    /** The bytes at the end of a range in which a line's end is sought first. */
    private static final int WINDOW = 1 << 13;

    /** What follows the last range: at the end of the file, its last line. */
    byte[] rest = {};

    boolean isAtEnd;

    /** What ended the file early. */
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

    /** The part of a range that is still to be read: its place in the file, and in the range. */
    record Hole(long position, int from, int to) {}

    /** Puts the next range in a parser's buffer, and returns what is missing from it. */
    Hole next(ChunkParser parser) {
        Hole hole = new Hole(0, 0, 0);
        int length = rest.length, wanted = length + chunk, end = 0;
        parser.bytes = parser.bytes.length >= wanted ? parser.bytes : new byte[wanted + wanted / 8];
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
            while (end == 0 && !isAtEnd && length <= LONGEST_RECORD) {
                wanted = length < wanted ? wanted : Math.min(2 * wanted - hole.to, LONGEST_RECORD + 1);
                parser.bytes = parser.bytes.length >= wanted ? parser.bytes : Arrays.copyOf(parser.bytes, wanted);
                do {
                    int count = in.read(parser.bytes, length, wanted - length);
                    isAtEnd = count < 0;
                    length += Math.max(0, count);
                } while (!isAtEnd && length < wanted && !isPausing());
                end = isPausing()
                        ? lineStart(parser.bytes, 0, length, length)
                        : likelyRecordStart(parser.bytes, hole.to, length);
            }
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

    /** Reads what is missing from a range, on any thread. */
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
     * Returns the start of the last line that is not blank, or 0. If the quote before that seems to open a cell, an earlier line is taken. A wrong guess
     * only costs time, since the parser reports a cell that is still open.
     */
    private static int likelyRecordStart(byte[] bytes, int from, int length) {
        int filled = length;
        while (filled > Math.max(from, length - WINDOW)
                && (isBoundary(bytes[filled - 1]) || bytes[filled - 1] == '"')) {
            filled--;
        }
        int start = lineStart(bytes, from, filled, length);
        for (int at = start - 2, least = Math.max(from, start - WINDOW); at > least; at--) {
            if (bytes[at] == '"' && bytes[at - 1] == '"') {
                at--;
            } else if (bytes[at] == '"') {
                int earlier = isBoundary(bytes[at - 1]) && !isBoundary(bytes[at + 1])
                        ? lineStart(bytes, from, at, length)
                        : 0;
                start = earlier > 0 ? earlier : start;
                at = earlier;
            }
        }
        return start;
    }

    private static boolean isBoundary(byte b) {
        return (b >= 0 && b <= ' ') || b == ',' || b == ';' || b == '|';
    }

    /** Returns the last start of a line up to {@code to}, or 0. A carriage return ends a line only once it is known that no line feed follows. */
    private static int lineStart(byte[] bytes, int from, int to, int length) {
        for (int at = to; at > from; at--) {
            if (bytes[at - 1] == '\n' || (bytes[at - 1] == '\r' && at < length && bytes[at] != '\n')) {
                return at;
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
