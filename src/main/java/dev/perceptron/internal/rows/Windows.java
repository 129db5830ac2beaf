package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Pool;
import dev.perceptron.internal.parallel.Workers;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A data set's examples, visited one {@link Window} at a time. The order is the same in memory and on disk. */
public sealed interface Windows {
    /** Returns the rows as they were stored. Reading one may be slow. */
    RowSource rows();

    List<String> labelNames();

    /**
     * Passes each window to {@code action}. The examples come in the shuffle's order, or in stored order if it is null.
     */
    void forEach(@Nullable Shuffle shuffle, Execution execution, Consumer<Window> action);

    /** Returns windows with {@code change} applied to their examples: at once in memory, or on each load from disk. */
    Windows map(UnaryOperator<Examples> change);

    /** Examples in memory, which are one window. */
    record InMemory(Examples examples) implements Windows {
        @Override
        public RowSource rows() {
            return examples.rows();
        }

        @Override
        public List<String> labelNames() {
            return examples.labelNames();
        }

        @Override
        public void forEach(@Nullable Shuffle shuffle, Execution execution, Consumer<Window> action) {
            action.accept(new Window(examples, shuffle, 0));
        }

        @Override
        public Windows map(UnaryOperator<Examples> change) {
            return new InMemory(change.apply(examples));
        }
    }

    /** Examples in a store on disk. Other threads read and prepare the next windows while one is in use. */
    record OnDisk(RowStore store, int width, List<String> labelNames, Function<Examples, Examples> prepare)
            implements Windows {
        /** A few windows of this size stay in the last-level cache, and fit a small heap. */
        private static final int WINDOW_BYTES = 2 << 20;

        /** The bytes that a row takes in a window besides its values: its address, label and weight. */
        private static final int BOOKKEEPING_BYTES = 32;

        @Override
        public RowSource rows() {
            return store.map(width, row -> {});
        }

        @Override
        public Windows map(UnaryOperator<Examples> change) {
            return new OnDisk(store, width, labelNames, prepare.andThen(change));
        }

        @Override
        public void forEach(@Nullable Shuffle shuffle, Execution execution, Consumer<Window> action) {
            int maxRows =
                    (int) Math.max(1, WINDOW_BYTES / ((double) store.bytes() / store.count() + BOOKKEEPING_BYTES));
            int[] next = {0};
            Pool<RowStore> buffers = new Pool<>(RowStore::inMemory);
            IntFunction<@Nullable Callable<Window>> jobs = number -> {
                int from = next[0];
                if (from == store.count()) {
                    return null;
                }
                int to = shuffle == null
                        ? store.endOfRange(from, maxRows, 2L * WINDOW_BYTES)
                        : shuffle.endOfLoad(from, maxRows);
                next[0] = to;
                return () -> new Window(prepare.apply(load(shuffle, from, to, buffers, execution)), null, from);
            };
            Workers workers = execution.workers();
            workers.mapInOrder(Workers.threadsFittingHeap(workers.threads(), 2.0 * WINDOW_BYTES), jobs, action);
        }

        /**
         * Reads the examples of the visits from {@code from} up to {@code to}, and stores them in the order of the
         * visits.
         */
        private Examples load(
                @Nullable Shuffle shuffle, int from, int to, Pool<RowStore> buffers, Execution execution) {
            RowStore loaded = buffers.borrow();
            loaded.reserve((long) (1.02 * (double) store.bytes() / store.count() * (to - from)));
            int[] order = null;
            if (shuffle == null) {
                store.copyTo(loaded, from, to);
            } else {
                order = shuffle.gather(from, to, (first, end) -> store.copyTo(loaded, first, end));
            }
            Examples examples = loaded.toExamples(order, width, row -> {}, labelNames, execution.in(Layout.AUTO));
            buffers.giveBack(loaded);
            return examples;
        }
    }
}
