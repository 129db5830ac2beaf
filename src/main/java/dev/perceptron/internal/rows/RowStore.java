package dev.perceptron.internal.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An append-only store of labelled rows, in memory or in a temporary file. It holds rows until enough is known to
 * choose their layout. One thread adds rows; after that any thread may read them.
 *
 * <p>Each row is a <em>record</em> of 32-bit words: label + 1, {@code size << 2 | form}, the weight, the values and,
 * for a sparse row, the columns. The words are kept in float arrays, called chunks.
 */
public final class RowStore implements RowSource, AutoCloseable {
    private static final int HEADER = 3;
    private static final int BYTES = 0;
    private static final int FLOATS = 1;
    private static final int SPARSE = 2;

    /**
     * The largest chunk, in words: just under 8 MiB. G1 does not move an array this large, and with its header it fills
     * a whole number of regions.
     */
    private static final int LARGEST_CHUNK = (2 << 20) - 16;

    /** The number of words that a store on disk buffers before writing them. */
    private static final int WRITE_BUFFER = 1 << 16;

    private final @Nullable RowFile file;
    private final List<float[]> chunks = new ArrayList<>();

    /** For each row in memory, its chunk in the high half and its offset in the low. */
    private long[] addresses = {};

    private int rowsInMemory;
    private int end;
    private int count;
    private long words;
    private int width;

    private RowStore(@Nullable RowFile file) {
        this.file = file;
    }

    public static RowStore inMemory() {
        return new RowStore(null);
    }

    public static RowStore onDisk() {
        return new RowStore(new RowFile());
    }

    /** Allocates room for {@code bytes} bytes of records. The store must be empty. */
    void reserve(long bytes) {
        if (chunks.isEmpty() || last().length < bytes / Float.BYTES) {
            chunks.clear();
            chunks.add(new float[Capacity.of(bytes / Float.BYTES)]);
        }
    }

    /** Appends a row, and may change the buffer's form. */
    public void add(Row row) {
        if (count == Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the limit is " + Integer.MAX_VALUE + " rows");
        }
        row.narrow();
        int size = row.size();
        int form = row.isSparse() ? SPARSE : row.isBytes() ? BYTES : FLOATS;
        int length = recordLength(size << 2 | form);
        float[] chunk = chunkWithRoom(length);
        int offset = end + HEADER;
        chunk[end] = Float.intBitsToFloat(row.label + 1);
        chunk[end + 1] = Float.intBitsToFloat(size << 2 | form);
        chunk[end + 2] = row.weight;
        if (form == BYTES) {
            row.bytesAsFloats.get(0, chunk, offset, length - HEADER);
        } else {
            System.arraycopy(form == FLOATS ? row.toFloats(size) : row.values(), 0, chunk, offset, size);
        }
        if (form == SPARSE) {
            for (int i = size - 1; i >= 0; i--) {
                chunk[offset + size + i] = Float.intBitsToFloat(row.columns()[i]);
            }
        } else {
            width = Math.max(width, size);
        }
        register(length);
    }

    /** Returns a record's length in words, given its second word, {@code size << 2 | form}. */
    private static int recordLength(int shape) {
        int size = shape >>> 2;
        return HEADER + ((shape & 3) == BYTES ? (size + 3) / 4 : (shape & 3) * size);
    }

    /** Returns the last chunk, after making sure that it has room for {@code length} words at {@link #end}. */
    private float[] chunkWithRoom(int length) {
        if (chunks.isEmpty() || last().length - end < length) {
            flush();
            if (chunks.isEmpty() || last().length - end < length) {
                int preferred = file != null ? WRITE_BUFFER : (int) Math.min(LARGEST_CHUNK, 1024 + 3 * words);
                chunks.add(new float[Math.max(length, preferred)]);
                end = 0;
            }
        }
        return last();
    }

    private float[] last() {
        return chunks.get(chunks.size() - 1);
    }

    /** Records that the next {@code length} words of the last chunk are a row. */
    private void register(int length) {
        if (rowsInMemory == addresses.length) {
            addresses = Arrays.copyOf(addresses, Capacity.grown(rowsInMemory + 1L));
        }
        addresses[rowsInMemory++] = ((long) (chunks.size() - 1) << 32) | end;
        end += length;
        words += length;
        count++;
    }

    /** In a store on disk, writes the rows that are still in memory, which all lie in the last chunk. */
    private synchronized void flush() {
        if (file != null && rowsInMemory > 0) {
            file.append(last(), end, rowsInMemory, row -> (int) addresses[row]);
            forgetRecords();
        }
    }

    private void forgetRecords() {
        chunks.subList(0, Math.max(0, chunks.size() - 1)).clear();
        rowsInMemory = 0;
        end = 0;
    }

    /** Empties a store in memory, and keeps its last chunk for the next rows. */
    public void clear() {
        forgetRecords();
        count = 0;
        words = 0;
    }

    @Override
    public int count() {
        return count;
    }

    /** Returns the length of the longest dense row. */
    @Override
    public int width() {
        return width;
    }

    /** Returns the bytes that the records take. */
    public long bytes() {
        return Float.BYTES * words;
    }

    @Override
    public void read(int row, Row into) {
        if (file != null) {
            RowStore one = inMemory();
            copyTo(one, row, row + 1);
            one.read(0, into);
            return;
        }
        float[] chunk = chunkOf(row);
        int offset = (int) addresses[row] + HEADER;
        into.label = Float.floatToRawIntBits(chunk[offset - 3]) - 1;
        into.weight = chunk[offset - 1];
        int shape = Float.floatToRawIntBits(chunk[offset - 2]);
        int size = shape >>> 2;
        if ((shape & 3) == FLOATS) {
            System.arraycopy(chunk, offset, into.startFloats(size), 0, size);
        } else if ((shape & 3) == BYTES) {
            into.startBytes(size);
            into.bytesAsFloats.put(0, chunk, offset, (size + 3) / 4);
        } else {
            into.startSparse(size);
            System.arraycopy(chunk, offset, into.values(), 0, size);
            int[] columns = into.columns();
            for (int i = 0; i < size; i++) {
                columns[i] = Float.floatToRawIntBits(chunk[offset + size + i]);
            }
        }
    }

    private float[] chunkOf(int row) {
        return chunks.get((int) (addresses[row] >>> 32));
    }

    @Override
    public void forEach(Consumer<Row> action) {
        if (file == null) {
            RowSource.super.forEach(action);
            return;
        }
        RowStore loaded = inMemory();
        int rows = (int) Math.max(1, (double) WRITE_BUFFER * count / Math.max(1, words));
        for (int from = 0; from < count; from += loaded.count) {
            loaded.clear();
            copyTo(loaded, from, endOfRange(from, rows, 2L * Float.BYTES * WRITE_BUFFER));
            loaded.forEach(action);
        }
    }

    /**
     * Returns the end of a range of rows on disk that starts at {@code from}. The range has at most {@code rows} rows,
     * and is halved until it fits in {@code limit} bytes or has one row.
     */
    int endOfRange(int from, int rows, long limit) {
        RowFile disk = flushedFile();
        int length = Math.min(rows, count - from);
        while (length > 1 && Float.BYTES * (disk.offsetOf(from + length) - disk.offsetOf(from)) > limit) {
            length /= 2;
        }
        return from + length;
    }

    /** Appends rows on disk, from {@code from} up to {@code to}, to a store in memory. */
    void copyTo(RowStore memory, int from, int to) {
        if (from < to) {
            long start = flushedFile().offsetOf(from);
            int length = Capacity.of(flushedFile().offsetOf(to) - start);
            float[] chunk = memory.chunkWithRoom(length);
            flushedFile().read(start, chunk, memory.end, length);
            for (int row = from; row < to; row++) {
                memory.register(recordLength(Float.floatToRawIntBits(chunk[memory.end + 1])));
            }
        }
    }

    private RowFile flushedFile() {
        flush();
        return Objects.requireNonNull(file);
    }

    /**
     * Copies the rows of a store in memory to examples in the execution's layout, and empties the store.
     *
     * @param members the rows to take, in this order; null for all
     * @param encode turns a stored row into a row of width {@code features}
     */
    public Examples toExamples(
            int @Nullable [] members,
            int features,
            Consumer<Row> encode,
            List<String> labelNames,
            Execution execution) {
        int[] labels = new int[members == null ? count : members.length];
        float[] weights = {};
        for (int i = 0; i < labels.length; i++) {
            int row = members == null ? i : members[i];
            labels[i] = Float.floatToRawIntBits(chunkOf(row)[(int) addresses[row]]) - 1;
            float weight = chunkOf(row)[(int) addresses[row] + 2];
            if (weight != 1 && weights.length == 0) {
                weights = new float[labels.length];
                Arrays.fill(weights, 1);
            }
            if (weights.length > 0) {
                weights[i] = weight;
            }
        }
        Rows rows = Rows.of((members == null ? this : select(members)).map(features, encode), execution);
        clear();
        return new Examples(rows, labels, labelNames, weights);
    }

    /** Replaces the label of each row in memory, and returns the rows whose new label is not {@link Row#NO_LABEL}. */
    public int[] relabel(ToIntFunction<Row> labelOf) {
        Row buffer = new Row();
        return IntStream.range(0, count)
                .filter(row -> {
                    read(row, buffer);
                    int label = labelOf.applyAsInt(buffer);
                    chunkOf(row)[(int) addresses[row]] = Float.intBitsToFloat(label + 1);
                    return label != Row.NO_LABEL;
                })
                .toArray();
    }

    @Override
    public void close() {
        clear();
        chunks.clear();
        if (file != null) {
            file.close();
        }
    }
}
