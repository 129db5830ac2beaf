package dev.perceptron.learn;

import dev.perceptron.data.Dataset;
import dev.perceptron.rows.Layout;
import dev.perceptron.rows.Rows;
import java.util.function.Consumer;

/** Members of a data set, as one block. */
final class MemoryFeed implements Feed {
    private final Block all;
    private final Shuffle shuffle;

    MemoryFeed(Dataset data, int[] members, Setup setup) {
        Layout layout = setup.options().layout();
        Rows raw = setup.scaling().leavesAlone(data.rows()) ? data.rows(layout) : data.rows();
        Setup.Prepared prepared = setup.prepare(raw, members, layout);
        Rows rows = prepared.rows();
        all = new Block(
                rows,
                Targets.of(data, members, prepared.places(), rows.count(), setup),
                prepared.places(),
                0,
                new int[0]);
        shuffle = new Shuffle(setup.options().shuffles() ? prepared.places() : new int[0]);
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
    public void inOrder(Consumer<Block> action) {
        action.accept(all);
    }

    @Override
    public void shuffled(long key, Consumer<Block> action) {
        shuffle.draw(key);
        action.accept(new Block(all.rows(), all.targets(), shuffle.order, 0, shuffle.runs));
    }
}
