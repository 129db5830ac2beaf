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
 * Collects labelled rows in the order that they arrive, in memory or in a temporary file, until enough is known to lay them out. One thread
 * adds rows; after that any may read them.
 *
 * <p>A row is a <em>record</em> of 32-bit words: its label, its size and form, its weight, and its values. The words are held in arrays of floats.
 */
public final class RowStore implements RowSource, AutoCloseable {
    private static final int HEADER = 3;
    private static final int BYTES = 0;
    private static final int FLOATS = 1;
    private static final int SPARSE = 2;

    /** Large enough that the collector leaves a chunk where it is, and just under a whole number of its regions. */
    private static final int LARGEST_CHUNK = (2 << 20) - 16;

    /** The words that a store on disk collects before it writes them. */
    private static final int WRITE_BUFFER = 1 << 16;

    private final @Nullable RowFile file;
    private final List<float[]> chunks = new ArrayList<>();

    /** For each row in memory, its chunk in the high half and its offset in the low. */
    private long[] places = {};

    private int inMemory;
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

    /** Makes room, before the first row, for so many bytes of records. */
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
        int length = length(size << 2 | form);
        float[] chunk = room(length);
        int at = end + HEADER;
        chunk[end] = Float.intBitsToFloat(row.label + 1);
        chunk[end + 1] = Float.intBitsToFloat(size << 2 | form);
        chunk[end + 2] = row.weight;
        if (form == BYTES) {
            row.bytesAsFloats.get(0, chunk, at, length - HEADER);
        } else {
            System.arraycopy(form == FLOATS ? row.toFloats(size) : row.values(), 0, chunk, at, size);
        }
        for (int i = form == SPARSE ? size - 1 : -1; i >= 0; i--) {
            chunk[at + size + i] = Float.intBitsToFloat(row.columns()[i]);
        }

        width = Math.max(width, form == SPARSE ? 0 : size);
        register(length);
    }

    /** Returns the words of a record, from the one that has its size and form. */
    private static int length(int shape) {
        int size = shape >>> 2;
        return HEADER + ((shape & 3) == BYTES ? (size + 3) / 4 : (shape & 3) * size);
    }

    /** Returns the last chunk, with room for so many words at {@link #end}. */
    private float[] room(int length) {
        if (chunks.isEmpty() || last().length - end < length) {
            spill();
            if (chunks.isEmpty() || last().length - end < length) {
                chunks.add(
                        new float
                                [Math.max(
                                        length,
                                        file != null
                                                ? WRITE_BUFFER
                                                : (int) Math.min(LARGEST_CHUNK, 1024 + 3 * words))]);
                end = 0;
            }
        }
        return last();
    }

    private float[] last() {
        return chunks.get(chunks.size() - 1);
    }

    /** Counts the next {@code length} words of the last chunk as a row. */
    private void register(int length) {
        if (inMemory == places.length) {
            places = Arrays.copyOf(places, Capacity.grown(inMemory + 1L));
        }
        places[inMemory++] = ((long) (chunks.size() - 1) << 32) | end;
        end += length;
        words += length;
        count++;
    }

    /** In a store on disk, writes the rows that are still in memory, which all lie in the last chunk. */
    private synchronized void spill() {
        if (file != null && inMemory > 0) {
            file.append(last(), end, inMemory, row -> (int) places[row]);
            forgetRecords();
        }
    }

    private void forgetRecords() {
        chunks.subList(0, Math.max(0, chunks.size() - 1)).clear();
        inMemory = 0;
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
        int at = (int) places[row] + HEADER;
        into.label = Float.floatToRawIntBits(chunk[at - 3]) - 1;
        into.weight = chunk[at - 1];
        int shape = Float.floatToRawIntBits(chunk[at - 2]);
        int size = shape >>> 2;
        if ((shape & 3) == FLOATS) {
            System.arraycopy(chunk, at, into.startFloats(size), 0, size);
        } else if ((shape & 3) == BYTES) {
            into.startBytes(size);
            into.bytesAsFloats.put(0, chunk, at, (size + 3) / 4);
        } else {
            into.startSparse(size);
            System.arraycopy(chunk, at, into.values(), 0, size);
            int[] columns = into.columns();
            for (int i = 0; i < size; i++) {
                columns[i] = Float.floatToRawIntBits(chunk[at + size + i]);
            }
        }
    }

    private float[] chunkOf(int row) {
        return chunks.get((int) (places[row] >>> 32));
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
            copyTo(loaded, from, endOfRun(from, rows, 2L * Float.BYTES * WRITE_BUFFER));
            loaded.forEach(action);
        }
    }

    /** Returns where a run of at most {@code rows} rows on disk ends, after halving it until it fits {@code limit} bytes. */
    int endOfRun(int from, int rows, long limit) {
        int length = Math.min(rows, count - from);
        while (length > 1
                && Float.BYTES * (written().offsetOf(from + length) - written().offsetOf(from)) > limit) {
            length /= 2;
        }
        return from + length;
    }

    /** Appends rows on disk, from {@code from} up to {@code to}, to a store in memory. */
    void copyTo(RowStore memory, int from, int to) {
        if (from < to) {
            long start = written().offsetOf(from);
            int length = Capacity.of(written().offsetOf(to) - start);
            float[] chunk = memory.room(length);
            written().read(start, chunk, memory.end, length);
            for (int row = from; row < to; row++) {
                memory.register(length(Float.floatToRawIntBits(chunk[memory.end + 1])));
            }
        }
    }

    private RowFile written() {
        spill();
        return Objects.requireNonNull(file);
    }

    /**
     * Lays out the rows of a store in memory, and leaves it empty.
     *
     * @param members the rows to take, in this order; null for all
     * @param encode turns a stored row into one of {@code features} features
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
            labels[i] = Float.floatToRawIntBits(chunkOf(row)[(int) places[row]]) - 1;
            float weight = chunkOf(row)[(int) places[row] + 2];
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

    /** Gives each row in memory a new label, and returns the rows that get one. */
    public int[] relabel(ToIntFunction<Row> labelOf) {
        Row buffer = new Row();
        return IntStream.range(0, count)
                .filter(row -> {
                    read(row, buffer);
                    int label = labelOf.applyAsInt(buffer);
                    chunkOf(row)[(int) places[row]] = Float.intBitsToFloat(label + 1);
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
