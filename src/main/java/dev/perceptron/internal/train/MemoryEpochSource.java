package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.MemoryExamples;
import java.util.function.Consumer;

/** Members of a data set, as one window. */
public final class MemoryEpochSource implements EpochSource {
    private final RowWindow all;
    private final int[] order;
    private final int[] runs;

    public MemoryEpochSource(MemoryExamples data, int[] members, ModelSpec spec) {
        ModelSpec.Prepared prepared =
                spec.prepare(data, members, spec.settings().layout(), true);
        Targets targets =
                Targets.of(data, members, prepared.places(), prepared.rows().count(), spec);
        all = new RowWindow(prepared.rows(), targets, prepared.places(), 0, new int[0]);
        order = new int[spec.settings().shuffle() ? members.length : 0];
        runs = new int[order.length];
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
    public void shuffled(Shuffle shuffle, Consumer<RowWindow> action) {
        shuffle.next(runs, order);
        // Rising members that end at their count are all the rows, in which a position is its own row.
        for (int i = 0; i < order.length && all.order()[count() - 1] >= count(); i++) {
            order[i] = all.order()[order[i]];
            runs[i] = all.order()[runs[i]];
        }
        action.accept(new RowWindow(all.rows(), all.targets(), order, 0, shuffle.hasRuns() ? runs : new int[0]));
    }
}
