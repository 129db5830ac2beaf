package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.Rows;
import java.util.Arrays;
import java.util.function.Consumer;

/** Members of a data set, as one window. */
public final class MemoryEpochSource implements EpochSource {
    private final RowWindow all;
    private final int[] order;
    private final int run;

    public MemoryEpochSource(MemoryExamples data, int[] members, ModelSpec spec) {
        ModelSpec.Prepared prepared = spec.prepare(data, members);
        if (prepared.rows() instanceof DenseRows dense) {
            dense.peaks(spec.settings().threadLimit()); // on all threads, before each scorer asks
        }
        Targets targets =
                Targets.of(data, members, prepared.places(), prepared.rows().count(), spec);
        all = new RowWindow(prepared.rows(), targets, prepared.places(), 0);
        order = new int[spec.settings().shuffle() ? members.length : 0];
        run = order.length == 0
                ? 0
                : Shuffle.runFor(data.rows().select(members), spec.classes().size());
    }

    /** Takes all of some rows that are scaled already. */
    public MemoryEpochSource(Rows rows, Targets targets, int classes) {
        all = new RowWindow(rows, targets, RowOrder.identity(rows.count()), 0);
        order = new int[rows.count()];
        run = Shuffle.runFor(rows, classes);
    }

    @Override
    public int count() {
        return all.order().length;
    }

    @Override
    public Layout layout() {
        return all.rows().layout();
    }

    @Override
    public double stored() {
        return (double) all.rows().stored() * count() / all.rows().count();
    }

    @Override
    public void inOrder(Consumer<RowWindow> action) {
        action.accept(all);
    }

    @Override
    public void shuffled(long seed, int epoch, Consumer<RowWindow> action) {
        Shuffle shuffle = new Shuffle(count(), run, seed, epoch);
        int[] runs = new int[2 * shuffle.runs()];
        shuffle.next(order, runs);
        // Rising members that end at their count are all the rows, in which a position is its own row.
        if (all.order()[count() - 1] >= count()) {
            Arrays.setAll(order, i -> all.order()[order[i]]);
            Arrays.setAll(runs, i -> all.order()[runs[i]]);
        }
        action.accept(new RowWindow(all.rows(), all.targets(), order, 0, runs.length > 0 ? run : 0, runs));
    }
}
