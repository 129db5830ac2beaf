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

/** The destination of a file's rows: memory, disk, or a callback that takes them in batches. */
public final class RowSink implements AutoCloseable {
    /** A batch has at most about this many bytes. */
    private static final int BATCH_BYTES = 2 << 20;

    private final boolean isOnDisk;
    private final int batchRows;
    private final @Nullable Runnable onBatch;
    private RowStore store;

    /** Used instead of {@link #store} if the total size can be estimated, which saves copying the rows later. */
    private @Nullable RowBlock block;

    // New labels and an encoder from rewrite(), which finish() applies while it copies the rows to their final layout.
    private int @Nullable [] newLabels;
    private @Nullable Consumer<Row> pendingEncoder;

    /**
     * If {@code onBatch} is not null, it is called whenever a batch is full, and must take the rows with
     * {@link #finish}.
     */
    public RowSink(boolean isOnDisk, int batchRows, @Nullable Runnable onBatch) {
        this.isOnDisk = isOnDisk;
        this.batchRows = batchRows;
        this.onBatch = onBatch;
        store = isOnDisk ? RowStore.onDisk() : RowStore.inMemory();
    }

    /**
     * Preallocates for an estimated number of rows and float values. Call it before the first row. It does nothing for
     * batches or on disk.
     */
    public void expect(boolean areSparse, double rows, double values) {
        if (onBatch == null && !isOnDisk && rows > 0 && Math.max(rows, values) < 0.9 * Integer.MAX_VALUE) {
            block = new RowBlock(areSparse);
            block.reserve((long) rows, (long) values, 1.03);
        }
    }

    /** Adds a row. Rows of weight 0 are not written to disk, since rows on disk are only used for training. */
    public void add(Row row) {
        if (block != null) {
            block.add(row);
        } else if (!isOnDisk || row.weight > 0) {
            store.add(row);
        }
        if (store.count() >= batchRows || store.bytes() >= BATCH_BYTES) {
            flushBatch();
        }
    }

    void addAll(RowBlock rows) {
        if (block != null) {
            block.addAll(rows);
        } else {
            rows.forEach(this::add);
        }
    }

    /**
     * Delivers the rows so far as a batch, if batches are wanted. Called when a batch is full, and when the input
     * pauses or ends.
     */
    public void flushBatch() {
        if (onBatch != null && store.count() > 0) {
            onBatch.run();
        }
    }

    /** Returns the rows so far. */
    public RowSource rows() {
        return block != null ? block : store;
    }

    /**
     * Transforms all rows so far. In memory, the encoding may be deferred until {@link #finish}.
     *
     * @param labelOf if not null, gives each row's label; rows that get none are dropped
     * @param encoder turns a row's coded cells into features
     * @param width the number of features if encoding makes no row longer, so that it can be done in place; else 0
     */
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
            pendingEncoder = encoder;
            if (block != null && labelOf != null) {
                block.rewrite(relabel, true);
            } else if (labelOf != null) {
                newLabels = store.relabel(labelOf);
            }
        }
    }

    /**
     * Returns the rows so far. Rows in memory are converted to their final layout on {@code threads} threads, and the
     * next batch starts empty.
     */
    public Windows finish(int width, List<String> labelNames, int threads) {
        if (isOnDisk) {
            return new Windows.OnDisk(store, width, labelNames, Function.identity());
        }
        try (Execution execution = Execution.on(threads)) {
            return new Windows.InMemory(
                    block != null
                            ? block.toExamples(width, pendingEncoder, labelNames, execution)
                            : store.toExamples(
                                    newLabels,
                                    width,
                                    pendingEncoder == null ? row -> {} : pendingEncoder,
                                    labelNames,
                                    execution));
        }
    }

    @Override
    public void close() {
        store.close();
    }
}
