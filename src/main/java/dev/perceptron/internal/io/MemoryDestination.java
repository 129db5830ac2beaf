package dev.perceptron.internal.io;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.LayoutCache;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowStore;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Collects rows, and lays them out. Staged rows are finished on their way into the layout, on all threads. */
public final class MemoryDestination implements Destination {
    private MemoryRowStore store = new MemoryRowStore();
    private @Nullable ToIntFunction<Row> label;
    private Consumer<Row> encode = row -> {};

    @Override
    public void add(Row row) {
        store.add(row);
    }

    @Override
    public void addAll(RowStore staged, @Nullable ToIntFunction<Row> labelOf, Consumer<Row> encoder) {
        store = (MemoryRowStore) staged;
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
        int[] kept = new int[store.count()];
        int[] labels = new int[kept.length];
        float[] weights = new float[kept.length];
        boolean hasWeights = false;
        int count = 0;
        Row buffer = new Row();
        for (int row = 0; row < kept.length; row++) {
            if (label != null) {
                rows.read(row, buffer);
            }
            kept[count] = row;
            labels[count] = label == null ? store.label(row) : label.applyAsInt(buffer);
            weights[count] = store.weight(row);
            hasWeights |= weights[count] != 1;
            count += label != null && labels[count] == Row.NO_LABEL ? 0 : 1;
        }
        RowSource finished = (count == kept.length ? rows : rows.select(Arrays.copyOf(kept, count))).map(encode);
        LayoutCache layouts = new LayoutCache(Layouts.arrange(finished, Layout.AUTO, reading.hints.threads), true);
        store.clear();
        return new MemoryExamples(
                layouts,
                columns,
                Arrays.copyOf(labels, count),
                reading.labels.names(),
                Arrays.copyOf(weights, hasWeights ? count : 0),
                List.copyOf(notes));
    }
}
