package dev.perceptron.internal.rows;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.perceptron.internal.parallel.Pool;
import dev.perceptron.internal.parallel.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.IntUnaryOperator;

/**
 * The disk storage of a {@link RowStore}. One temporary file holds the records and a second holds their offsets, so
 * nothing is kept on the heap per row. The files are deleted on closing, or by the operating system if the process
 * dies. Several threads may read at once.
 */
public final class RowFile {
    private static final int BUFFER_BYTES = 1 << 18;

    private final FileChannel records;
    private final FileChannel offsets;

    /** The buffers are direct, because reading into a heap buffer costs an extra copy. */
    private final Pool<ByteBuffer> buffers =
            new Pool<>(() -> ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.nativeOrder()));

    private long words;
    private int count;

    /** Whether all records are equally long, so that their offsets need not be read. */
    private boolean isUniform = true;

    RowFile() {
        try {
            records = temporaryFile();
            offsets = temporaryFile();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Opens a file under {@code java.io.tmpdir} that is deleted when it is closed or the process ends. */
    public static FileChannel temporaryFile() throws IOException {
        return FileChannel.open(Files.createTempFile("perceptron", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    }

    /**
     * Appends the first {@code length} words of {@code chunk}. They hold {@code rows} records, and record i begins at
     * {@code start(i)}.
     */
    void append(float[] chunk, int length, int rows, IntUnaryOperator start) {
        ByteBuffer starts = ByteBuffer.allocate(Long.BYTES * rows);
        for (int row = 0; row < rows; row++) {
            int from = start.applyAsInt(row);
            int to = row + 1 < rows ? start.applyAsInt(row + 1) : length;
            isUniform &= words + from == (long) count++ * (to - from);
            starts.putLong(words + from);
        }
        write(starts.flip(), offsets);
        ByteBuffer buffer = buffers.borrow();
        for (int done = 0; done < length; done += BUFFER_BYTES / Float.BYTES) {
            int piece = Math.min(length - done, BUFFER_BYTES / Float.BYTES);
            buffer.clear().asFloatBuffer().put(chunk, done, piece);
            write(buffer.limit(Float.BYTES * piece), records);
        }
        buffers.giveBack(buffer);
        words += length;
    }

    /** Returns a record's offset in words. For the record after the last, returns the total number of words. */
    long offsetOf(int row) {
        if (row == count) {
            return words;
        } else if (isUniform) {
            return words / count * row;
        }
        ByteBuffer offset = ByteBuffer.allocate(Long.BYTES);
        fill(offset, offsets, (long) row * Long.BYTES);
        return offset.getLong(0);
    }

    void read(long start, float[] into, int offset, int length) {
        ByteBuffer buffer = buffers.borrow();
        for (int done = 0; done < length; done += BUFFER_BYTES / Float.BYTES) {
            int piece = Math.min(length - done, BUFFER_BYTES / Float.BYTES);
            fill(buffer.clear().limit(Float.BYTES * piece), records, Float.BYTES * (start + done));
            buffer.flip().asFloatBuffer().get(into, offset + done, piece);
        }
        buffers.giveBack(buffer);
    }

    private static void write(ByteBuffer buffer, FileChannel file) {
        try {
            while (buffer.hasRemaining()) {
                file.write(buffer);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Fills a buffer from a {@link #temporaryFile}, starting at byte {@code position}. */
    public static void fill(ByteBuffer buffer, FileChannel file, long position) {
        try {
            while (buffer.hasRemaining()) {
                if (file.read(buffer, position + buffer.position()) < 0) {
                    throw new EOFException("it ends early");
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void close() {
        try (offsets) {
            records.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static UncheckedIOException failure(IOException cause) {
        Workers.checkInterrupt(); // an interrupt shows as a closed channel
        if (cause instanceof ClosedChannelException) {
            return new UncheckedIOException(
                    "the temporary file is closed, as after an interrupt; spool the data again", cause);
        }
        return new UncheckedIOException(
                "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + " (" + cause.getMessage()
                        + "); free some space there, or choose a folder with java -Djava.io.tmpdir=FOLDER",
                cause);
    }
}
