package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.rows.DiskExamples;
import dev.perceptron.internal.rows.DiskRowStore;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import java.util.Arrays;
import java.util.function.Consumer;

/** Rows on disk, of which the next few mebibytes to be visited are in memory. */
public final class DiskEpochSource implements EpochSource {
    /** Small enough to stay in the last-level cache between loading and training. */
    private static final int WINDOW_BYTES = 6 << 20;

    /** Each row's share of the store's index, the targets and the order. */
    private static final int BOOKKEEPING_BYTES = 40;

    private final DiskRowStore store;
    private final Scaling scaling;
    private final int[] classOf;
    private final float[] classWeights;
    private final Layout asked;
    private final Layout layout;
    private final int windowRows;
    private final int run;
    private final int threads;
    private final MemoryRowStore loaded = new MemoryRowStore();

    public DiskEpochSource(DiskExamples data, ModelSpec spec) {
        store = data.store();
        scaling = spec.scaling();
        classOf = spec.classes().byCode(data);
        int[] rowsPerClass = new int[spec.classes().size()];
        if (spec.settings().balanced()) {
            store.forEach(row -> rowsPerClass[classOf[row.label]]++);
        }
        classWeights = spec.settings().balanced() ? Targets.balanced(rowsPerClass) : new float[0];
        asked = spec.settings().layout();
        threads = spec.settings().threadLimit();
        run = Shuffle.runFor(
                RowSource.of(count(), data.columns().width(), (row, into) -> {
                    loaded.clear();
                    store.load(row, row + 1, loaded);
                    loaded.rows(0).read(0, into);
                }),
                spec.classes().size());
        loaded.clear();
        store.load(0, store.endOfRun(0, 1024, WINDOW_BYTES / 8), loaded);
        Rows first = arranged();
        layout = first.layout();
        double rowBytes = Math.max((double) store.bytes() / count(), (double) first.bytes() / first.count());
        windowRows = (int) Math.max(1, WINDOW_BYTES / (rowBytes + BOOKKEEPING_BYTES));
    }

    @Override
    public int count() {
        return store.count();
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public double stored() {
        return (double) count() / windowRows * WINDOW_BYTES / Float.BYTES;
    }

    @Override
    public void inOrder(Consumer<RowWindow> action) {
        for (int first = 0; first < count(); first += loaded.count()) {
            loaded.clear();
            store.load(first, store.endOfRun(first, windowRows, 2L * WINDOW_BYTES), loaded);
            action.accept(window(RowOrder.identity(loaded.count()), first));
        }
    }

    @Override
    public void shuffled(long seed, int epoch, Consumer<RowWindow> action) {
        Shuffle shuffle = new Shuffle(count(), run, seed, epoch);
        int[] order = new int[Math.max(1, windowRows / shuffle.windowRows()) * shuffle.windowRows()];

        for (int first = 0; first < count(); ) {
            int drawn = shuffle.next(order, new int[0]);
            // Very long rows come in fewer at a time than the shuffle's window holds.
            for (int from = 0; from < drawn; from += windowRows) {
                action.accept(window(load(order, from, Math.min(drawn, from + windowRows)), first + from));
            }
            first += drawn;
        }
    }

    /** Loads some of an order's rows, each run of neighbours in one read, and returns where each visit finds its row. */
    private int[] load(int[] order, int from, int to) {
        long[] byRow = new long[to - from];
        Arrays.setAll(byRow, visit -> ((long) order[from + visit] << 32) | visit);
        Arrays.sort(byRow);
        int[] places = new int[byRow.length];
        loaded.clear();
        for (int i = 0; i < byRow.length; i++) {
            places[(int) byRow[i]] = i;
            int end = (int) (byRow[i] >>> 32) + 1;
            if (i + 1 == byRow.length || byRow[i + 1] >>> 32 != end) {
                store.load((int) (byRow[loaded.count()] >>> 32), end, loaded);
            }
        }
        return places;
    }

    private Rows arranged() {
        return Layouts.arrange(loaded.rows(scaling.width()).map(scaling.width(), scaling::apply), asked, threads);
    }

    private RowWindow window(int[] order, int first) {
        int[] labels = new int[order.length];
        Arrays.setAll(labels, row -> classOf[loaded.label(row)]);
        float[] weights = new float[order.length];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = loaded.weight(row);
        }
        return new RowWindow(arranged(), Targets.weighed(labels, weights, classWeights), order, first);
    }
}
