package dev.perceptron.internal.rows;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routines;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds rows of varying length, one after the other in an array of words, and a parallel one of values unless all are 1. */
final class RaggedRows {
    /** Writes a row's words to the columns of a buffer in sparse form, and any values to its values. For one thread. */
    interface Encoder {
        void encode(int row, Row into);
    }

    /** What one thread makes of some rows. */
    private static final class Chunk {
        final Row buffer = new Row();
        final Row entries = new Row();

        @Nullable
        Encoder encoder;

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
     * Encodes chunks of rows on all threads, and appends them in order. The expected {@code wordsPerRow} sizes the arrays, so that they are
     * seldom copied to grow.
     */
    RaggedRows(int count, double wordsPerRow, boolean hasValues, Supplier<Encoder> encoders, Workers workers) {
        this.hasValues = hasValues;
        words = new int[Capacity.of((long) (1.08 * wordsPerRow * count) + Routines.LINE)];
        starts = new int[count + 1];
        starts[0] = hasValues ? 0 : Alignment.start(words.length);
        int rows = 1 + (int) (Rows.CHUNK / (8 + wordsPerRow));
        Deque<Chunk> idle = new ArrayDeque<>();
        workers.<Chunk>mapInOrder(
                workers.threadsFor(4.0 * words.length),
                number -> {
                    Chunk chunk = idle.isEmpty() ? new Chunk() : idle.pop();
                    chunk.from = (int) Math.min(count, (long) number * rows);
                    chunk.to = (int) Math.min(count, (number + 1L) * rows);
                    return chunk.from == count ? null : () -> encode(chunk, encoders);
                },
                chunk -> idle.push(append(chunk)));
    }

    /** Returns the words of all rows. */
    int length() {
        return starts[starts.length - 1] - starts[0];
    }

    private Chunk encode(Chunk chunk, Supplier<Encoder> encoders) {
        chunk.encoder = chunk.encoder == null ? encoders.get() : chunk.encoder;
        Row entries = chunk.entries;
        entries.startSparse(0);
        for (int row = chunk.from; row < chunk.to; row++) {
            chunk.encoder.encode(row, chunk.buffer);
            int at = entries.size();
            int length = chunk.buffer.size();
            entries.startSparse(Capacity.of((long) at + length));
            System.arraycopy(chunk.buffer.columns(), 0, entries.columns(), at, length);
            System.arraycopy(chunk.buffer.values(), 0, entries.values(), at, hasValues ? length : 0);
            starts[row + 1] = at + length;
        }
        chunk.areOnes = true;
        chunk.hasGaps = false;
        for (int i = hasValues ? entries.size() - 1 : -1; i >= 0; i--) {
            chunk.areOnes &= entries.values()[i] == 1;
            chunk.hasGaps |= Float.isNaN(entries.values()[i]);
        }
        return chunk;
    }

    private Chunk append(Chunk chunk) {
        int at = starts[chunk.from];
        int length = chunk.entries.size();
        if (length > words.length - at) {
            words = Arrays.copyOf(words, Capacity.grown((long) at + length));
            values = values == null ? null : Arrays.copyOf(values, words.length);
        }
        if (values == null && !chunk.areOnes) {
            values = new float[words.length];
            Arrays.fill(values, 0, at, 1);
        }
        System.arraycopy(chunk.entries.columns(), 0, words, at, length);
        if (values != null) {
            System.arraycopy(chunk.entries.values(), 0, values, at, length);
        }
        for (int row = chunk.from; row < chunk.to; row++) {
            starts[row + 1] += at;
        }
        hasGaps |= chunk.hasGaps;
        return chunk;
    }
}
