package dev.perceptron.internal.read;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.internal.rows.Windows;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Where a file's rows go: to memory, to disk, or through memory a batch at a time. */
public final class Destination {
    /** A batch has at most about this many bytes. */
    private static final int BATCH_BYTES = 2 << 20;

    public final RowStore store;

    private final boolean isOnDisk;
    private final int batchRows;
    private final @Nullable Runnable onBatch;

    // How rows that were staged in memory are to be finished, on their way into their layout.
    private int @Nullable [] labelled;
    private Consumer<Row> encode = row -> {};

    /** With {@code onBatch}, that is run to {@link #finish} the rows so far whenever there are {@code batchRows}. */
    public Destination(boolean isOnDisk, int batchRows, @Nullable Runnable onBatch) {
        this.isOnDisk = isOnDisk;
        this.batchRows = batchRows;
        this.onBatch = onBatch;
        store = isOnDisk ? RowStore.onDisk() : RowStore.inMemory();
    }

    /** Takes a finished row. Rows go to disk only to be trained on, so there those of weight 0 are left out. */
    public void add(Row row) {
        if (!isOnDisk || row.weight > 0) {
            store.add(row);
        }
        if (store.count() >= batchRows || store.bytes() >= BATCH_BYTES) {
            pause();
        }
    }

    /** Ends a batch, as when the input is waiting for the rows so far to be dealt with. */
    public void pause() {
        if (onBatch != null && store.count() > 0) {
            onBatch.run();
        }
    }

    /** Hears, before the first row, that about so many dense rows of real numbers will come. */
    public void expectFloats(int cells, int rows) {
        if (onBatch == null) {
            store.expectFloats(cells, rows);
        }
    }

    /** Returns a store for rows that cannot be finished until the whole file is known. */
    public RowStore staging() {
        return isOnDisk ? RowStore.onDisk() : store;
    }

    /** Takes the staged rows, each finished by {@code encoder}. If {@code labelOf} is given it labels them, and rows that get none are left out. */
    public void addAll(RowStore staged, @Nullable ToIntFunction<Row> labelOf, Consumer<Row> encoder) {
        if (isOnDisk) {
            staged.forEach(row -> {
                row.label = labelOf == null ? row.label : labelOf.applyAsInt(row);
                if (row.label != Row.NO_LABEL) {
                    encoder.accept(row);
                    add(row);
                }
            });
            staged.close();
        } else {
            encode = encoder;
            labelled = labelOf == null ? null : staged.relabel(labelOf);
        }
    }

    /** Hands over the rows so far. In memory, it lays them out on so many threads, and starts anew. */
    public Contents finish(Columns columns, List<String> labelNames, List<String> notes, int threads) {
        if (isOnDisk) {
            return new Contents(
                    columns, notes, new Windows.OnDisk(store, columns.width(), labelNames, Function.identity()));
        }
        try (Execution execution = Execution.on(threads)) {
            return new Contents(
                    columns, notes, store.toExamples(labelled, columns.width(), encode, labelNames, execution));
        }
    }
}
