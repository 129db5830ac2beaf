package dev.perceptron.internal.read;

import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.internal.rows.Windows;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Where a file's rows go: to memory, to disk, or through memory a batch at a time. */
public final class RowSink implements AutoCloseable {
    /** A batch has at most about this many bytes. */
    private static final int BATCH_BYTES = 2 << 20;

    private final boolean isOnDisk;
    private final int batchRows;
    private final @Nullable Runnable onBatch;
    private RowStore store;

    /** Takes the store's place if the size of the whole is known, so that the rows need not be copied again. */
    private @Nullable RowBlock block;

    // How the rows in memory are to be finished, on their way into their layout.
    private int @Nullable [] labelled;
    private @Nullable Consumer<Row> encode;

    /** With {@code onBatch}, that is run to {@link #finish} the rows so far whenever there are {@code batchRows}. */
    public RowSink(boolean isOnDisk, int batchRows, @Nullable Runnable onBatch) {
        this.isOnDisk = isOnDisk;
        this.batchRows = batchRows;
        this.onBatch = onBatch;
        store = isOnDisk ? RowStore.onDisk() : RowStore.inMemory();
    }

    /** Hears, before the first row, that about so many rows and values will come, which are not bytes. */
    public void expect(boolean areSparse, double rows, double values) {
        if (onBatch == null && !isOnDisk && rows > 0 && Math.max(rows, values) < 0.9 * Integer.MAX_VALUE) {
            block = new RowBlock(areSparse);
            block.reserve((long) rows, (long) values, 1.03);
        }
    }

    /** Takes a row. Rows go to disk only to be trained on, so there those of weight 0 are left out. */
    public void add(Row row) {
        if (block != null) {
            block.add(row);
        } else if (!isOnDisk || row.weight > 0) {
            store.add(row);
        }
        if (store.count() >= batchRows || store.bytes() >= BATCH_BYTES) {
            pause();
        }
    }

    void addAll(RowBlock rows) {
        if (block != null) {
            block.addAll(rows);
        } else {
            rows.forEach(this::add);
        }
    }

    /** Ends a batch, as when the input is waiting for the rows so far to be dealt with. */
    public void pause() {
        if (onBatch != null && store.count() > 0) {
            onBatch.run();
        }
    }

    /** Returns the rows so far. */
    public RowSource rows() {
        return block != null ? block : store;
    }

    /** Has each row so far finished by {@code encoder}, which leaves it no longer than it was if that gives a {@code width}, and not 0. If {@code labelOf} is given it labels them, and rows that get none are left out. */
    public void rewrite(@Nullable ToIntFunction<Row> labelOf, Consumer<Row> encoder, int width) {
        Consumer<Row> relabel = row -> row.label = labelOf == null ? row.label : labelOf.applyAsInt(row);
        if (isOnDisk) {
            try (RowStore staged = store) {
                store = RowStore.onDisk();
                staged.forEach(relabel.andThen(row -> {
                    if (row.label != Row.NO_LABEL) {
                        encoder.accept(row);
                        add(row);
                    }
                }));
            }
        } else if (block != null && width > 0) {
            block.rewrite(relabel.andThen(encoder).andThen(row -> row.toFloats(width)), true);
        } else {
            encode = encoder;
            if (block != null && labelOf != null) {
                block.rewrite(relabel, true);
            } else if (labelOf != null) {
                labelled = store.relabel(labelOf);
            }
        }
    }

    /** Hands over the rows so far. In memory, it lays them out on so many threads, and starts anew. */
    public Windows finish(int width, List<String> labelNames, int threads) {
        if (isOnDisk) {
            return new Windows.OnDisk(store, width, labelNames, Function.identity());
        }
        try (Execution execution = Execution.on(threads)) {
            return new Windows.InMemory(
                    block != null
                            ? block.toExamples(width, encode, labelNames, execution)
                            : store.toExamples(
                                    labelled, width, encode == null ? row -> {} : encode, labelNames, execution));
        }
    }

    @Override
    public void close() {
        store.close();
    }
}
