package dev.perceptron.internal.rows;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.perceptron.internal.parallel.Workers;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Consumer;

/**
 * Labelled rows in a temporary file, with their offsets in a second one, so that the heap holds nothing per row. The
 * files are deleted on closing, and by the operating system if the process dies. For one thread.
 */
public final class DiskRowStore implements RowStore {
    private static final int BUFFER = 1 << 18;

    private final FileChannel records;
    private final FileChannel offsets;
    private final ByteBuffer pendingOffsets = RowCodec.allocate(BUFFER);
    private final ByteBuffer offset = RowCodec.allocate(Long.BYTES);
    private RowCodec pendingRecords = new RowCodec(BUFFER);
    private long bytes;
    private int count;

    /** Whether all records are equally long, which spares reading their offsets. */
    private boolean isUniform = true;

    /** Opens an empty store under {@code java.io.tmpdir}. */
    public DiskRowStore() {
        try {
            records = temporaryFile();
            offsets = temporaryFile();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Opens a file that goes when it is closed, or when the process ends. */
    public static FileChannel temporaryFile() throws IOException {
        return FileChannel.open(Files.createTempFile("perceptron", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    }

    @Override
    public void add(Row row) {
        int length = RowCodec.compact(row);
        if (pendingRecords.bytes.remaining() < length || !pendingOffsets.hasRemaining()) {
            flush();
            if (pendingRecords.bytes.capacity() < length) {
                pendingRecords = new RowCodec(length);
            }
        }
        if (count == Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the limit is " + Integer.MAX_VALUE + " rows");
        }
        isUniform &= bytes == (long) count * length;
        pendingOffsets.putLong(bytes);
        pendingRecords.write(row, pendingRecords.bytes.position());
        pendingRecords.bytes.position(pendingRecords.bytes.position() + length);
        bytes += length;
        count++;
    }

    private void flush() {
        drain(pendingRecords.bytes, records);
        drain(pendingOffsets, offsets);
    }

    /** Returns the number of rows. */
    public int count() {
        return count;
    }

    /** Returns the bytes that the rows take. */
    public long bytes() {
        return bytes;
    }

    /** Appends rows {@code from} up to {@code to} to a store. */
    public void load(int from, int to, MemoryRowStore store) {
        flush();
        long start = offsetOf(from);
        int length = Capacity.of(offsetOf(to) - start);
        RowCodec chunk = store.reserve(length);
        fill(chunk.bytes.slice(store.end, length), records, start);
        for (int row = from; row < to; row++) {
            store.register(chunk.length(store.end));
        }
    }

    /** Returns where a run of at most {@code rows} rows ends, after halving it until it fits {@code limit} bytes. */
    public int endOfRun(int from, int rows, long limit) {
        flush();
        int length = Math.min(rows, count - from);
        while (length > 1 && offsetOf(from + length) - offsetOf(from) > limit) {
            length /= 2;
        }
        return from + length;
    }

    @Override
    public void forEach(Consumer<Row> action) {
        MemoryRowStore store = new MemoryRowStore();
        int rows = (int) Math.max(1, (double) BUFFER * count / Math.max(1, bytes));
        for (int from = 0; from < count; from += store.count()) {
            store.clear();
            load(from, endOfRun(from, rows, 2 * BUFFER), store);
            store.forEach(action);
        }
    }

    private long offsetOf(int row) {
        if (row == count) {
            return bytes;
        } else if (isUniform) {
            return bytes / count * row;
        }
        fill(offset.clear(), offsets, (long) row * Long.BYTES);
        return offset.getLong(0);
    }

    private static void drain(ByteBuffer buffer, FileChannel file) {
        try {
            buffer.flip();
            while (buffer.hasRemaining()) {
                file.write(buffer);
            }
            buffer.clear();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Fills a buffer from a place in such a file. */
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

    @Override
    public void close() {
        try (offsets) {
            records.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static UncheckedIOException failure(IOException cause) {
        Workers.checkInterrupt(); // an interrupt shows as a closed channel
        return new UncheckedIOException(
                "cannot use a temporary file in " + System.getProperty("java.io.tmpdir") + " (" + cause.getMessage()
                        + "); free some space there, or choose a folder with java -Djava.io.tmpdir=FOLDER",
                cause);
    }
}
