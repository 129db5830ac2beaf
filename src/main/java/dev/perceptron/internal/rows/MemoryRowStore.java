package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Labelled rows in memory, in the order that they arrive, until enough is known to lay them out. For one thread. */
public final class MemoryRowStore implements HeldRows {
    /** Large enough that the collector leaves a chunk where it is, and just under a whole number of its regions. */
    private static final int LARGEST_CHUNK = (8 << 20) - 64;

    private final List<RowCodec> chunks = new ArrayList<>();
    private long[] places = {};
    private int count;
    private long bytes;
    int end;

    /** Starts empty. */
    public MemoryRowStore() {}

    @Override
    public void add(Row row) {
        int length = RowCodec.compact(row);
        reserve(length).write(row, end);
        register(length);
    }

    /** Returns the last chunk, with room at {@link #end} for {@code length} bytes of records, each to be registered. */
    RowCodec reserve(int length) {
        if (chunks.isEmpty() || chunks.get(chunks.size() - 1).bytes.capacity() - end < length) {
            chunks.add(new RowCodec(Math.max(length, (int) Math.min(LARGEST_CHUNK, 4096 + 3 * bytes))));
            end = 0;
        }
        return chunks.get(chunks.size() - 1);
    }

    /** Counts the next {@code length} bytes of the last chunk as a row. */
    void register(int length) {
        if (count == places.length) {
            places = Arrays.copyOf(places, Capacity.grown(count + 1L));
        }
        places[count++] = ((long) (chunks.size() - 1) << 32) | end;
        end += length;
        bytes += length;
    }

    /** Forgets the rows, and keeps the last chunk for the next ones. */
    public void clear() {
        chunks.subList(0, Math.max(0, chunks.size() - 1)).clear();
        count = 0;
        end = 0;
        bytes = 0;
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public int label(int row) {
        return chunks.get(chunkOf(row)).bytes.getInt((int) places[row]);
    }

    @Override
    public Rows arrange(RowSource finished, int threads) {
        Rows arranged = Layouts.arrange(finished, Layout.AUTO, threads);
        clear();
        return arranged;
    }

    @Override
    public float weight(int row) {
        return chunks.get(chunkOf(row)).bytes.getFloat((int) places[row] + 8);
    }

    private int chunkOf(int row) {
        return (int) (places[row] >>> 32);
    }

    @Override
    public void close() {
        clear();

        chunks.clear();
    }

    @Override
    public RowSource rows(int width) {
        return RowSource.of(
                count, width, (row, into) -> chunks.get(chunkOf(row)).read((int) places[row], into));
    }
}
