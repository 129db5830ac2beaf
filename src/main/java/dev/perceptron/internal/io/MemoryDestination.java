package dev.perceptron.internal.io;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.FlatRowStore;
import dev.perceptron.internal.rows.HeldRows;
import dev.perceptron.internal.rows.LayoutCache;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowStore;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects rows, and lays them out. Staged rows are finished on their way into the layout, on all threads. */
public final class MemoryDestination implements Destination {
    private HeldRows store = new MemoryRowStore();
    private @Nullable ToIntFunction<Row> label;
    private Consumer<Row> encode = row -> {};

    @Override
    public void add(Row row) {
        store.add(row);
    }

    @Override
    public void expectFloats(int cells, int rows) {
        store = new FlatRowStore(cells, rows);
    }

    @Override
    public RowStore staging() {
        return store;
    }

    @Override
    public void addAll(RowStore staged, @Nullable ToIntFunction<Row> labelOf, Consumer<Row> encoder) {

        label = labelOf;
        encode = encoder;
    }

    /** Returns whether there are at least so many rows, or bytes of them. */
    public boolean holds(int rows, long bytes) {
        return store.count() >= rows || store.bytes() >= bytes;
    }

    /** Hands over the rows so far, and starts anew.  */
    public MemoryExamples finish(Columns columns, Reading reading, List<String> notes) {
        RowSource rows = store.rows(columns.width());
        int[] all = new int[store.count()];
        boolean hasWeights = false;
        boolean keepsAll = true;
        Row buffer = new Row();
        for (int row = 0; row < all.length; row++) {
            if (label != null) {
                rows.read(row, buffer);
            }
            all[row] = label == null ? store.label(row) : label.applyAsInt(buffer);
            hasWeights |= store.weight(row) != 1;
            keepsAll &= label == null || all[row] != Row.NO_LABEL;
        }
        int[] kept = keepsAll
                ? null
                : IntStream.range(0, all.length)
                        .filter(row -> all[row] != Row.NO_LABEL)
                        .toArray();
        int[] labels =
                kept == null ? all : Arrays.stream(kept).map(row -> all[row]).toArray();
        float[] weights = new float[hasWeights ? labels.length : 0];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = store.weight(kept == null ? i : kept[i]);
        }
        RowSource finished = (kept == null ? rows : rows.select(kept)).map(encode);
        LayoutCache layouts = new LayoutCache(store.arrange(finished, reading.hints.threads), true);
        return new MemoryExamples(layouts, columns, labels, reading.labels.names(), weights, List.copyOf(notes));
    }
}
