package dev.perceptron.internal.rows;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.RowSource.Reader;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routines;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the arrays for rows of varying length. The rows lie end to end in an array of words: column indices for
 * {@link SparseRows}, or packed bytes for {@link ByteRows}. Sparse rows also get a parallel array of values, unless all
 * values are 1.
 */
final class RaggedRows {
    /** A range of rows that one thread encodes, with its reusable buffers. */
    private static final class Chunk {
        final Row buffer = new Row();
        final Row entries = new Row();
        int from;
        int to;
        boolean areOnes;
        boolean hasGaps;
    }

    /** Where each row starts, and then where the last ends. */
    final int[] starts;

    int[] words;
    float @Nullable [] values;
    boolean hasGaps;

    private final boolean hasValues;

    /**
     * Encodes chunks of rows on all threads, and appends them in order. The expected {@code wordsPerRow} sizes the
     * arrays, so that they seldom have to grow. Each chunk gets its own encoder, which writes a row's words to
     * {@link Row#columns}, and any values to {@link Row#values}.
     */
    RaggedRows(int count, double wordsPerRow, boolean hasValues, Supplier<Reader> encoders, Workers workers) {
        this.hasValues = hasValues;
        words = new int[Capacity.of((long) (1.08 * wordsPerRow * count) + Routines.LINE)];
        starts = new int[count + 1];
        starts[0] = hasValues ? 0 : Alignment.start(words.length);
        int chunkRows = 1 + (int) (Rows.CHUNK / (8 + wordsPerRow));
        Deque<Chunk> idle = new ArrayDeque<>();
        workers.<Chunk>mapInOrder(
                workers.threadsFor(4.0 * words.length),
                number -> {
                    Chunk chunk = idle.isEmpty() ? new Chunk() : idle.pop();
                    chunk.from = (int) Math.min(count, (long) number * chunkRows);
                    chunk.to = (int) Math.min(count, (number + 1L) * chunkRows);
                    return chunk.from == count ? null : () -> encode(chunk, encoders.get());
                },
                chunk -> idle.push(append(chunk)));
    }

    /** Returns the total number of words in the rows. */
    int length() {
        return starts[starts.length - 1] - starts[0];
    }

    private Chunk encode(Chunk chunk, Reader encoder) {
        Row entries = chunk.entries;
        entries.startSparse(0);
        for (int row = chunk.from; row < chunk.to; row++) {
            encoder.read(row, chunk.buffer);
            int offset = entries.size();
            int length = chunk.buffer.size();
            entries.startSparse(Capacity.of((long) offset + length));
            System.arraycopy(chunk.buffer.columns(), 0, entries.columns(), offset, length);
            System.arraycopy(chunk.buffer.values(), 0, entries.values(), offset, hasValues ? length : 0);
            starts[row + 1] = offset + length;
        }
        chunk.areOnes = true;
        chunk.hasGaps = false;
        if (hasValues) {
            for (int i = entries.size() - 1; i >= 0; i--) {
                chunk.areOnes &= entries.values()[i] == 1;
                chunk.hasGaps |= Float.isNaN(entries.values()[i]);
            }
        }
        return chunk;
    }

    private Chunk append(Chunk chunk) {
        int offset = starts[chunk.from];
        int length = chunk.entries.size();
        if (length > words.length - offset) {
            words = Arrays.copyOf(words, Capacity.grown((long) offset + length));
            if (values != null) {
                values = Arrays.copyOf(values, words.length);
            }
        }
        if (values == null && !chunk.areOnes) {
            values = new float[words.length];
            Arrays.fill(values, 0, offset, 1);
        }
        System.arraycopy(chunk.entries.columns(), 0, words, offset, length);
        if (values != null) {
            System.arraycopy(chunk.entries.values(), 0, values, offset, length);
        }
        for (int row = chunk.from; row < chunk.to; row++) {
            starts[row + 1] += offset;
        }
        hasGaps |= chunk.hasGaps;
        return chunk;
    }
}
