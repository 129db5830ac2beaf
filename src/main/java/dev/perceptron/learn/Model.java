package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Labels;
import dev.perceptron.rows.Capacity;
import dev.perceptron.rows.Planes;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.Workers;
import dev.perceptron.simd.Routines;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A trained classifier that takes raw input. Immutable, and safe to share between threads.
 *
 * <p>With two classes a row has one score, and 0 or more means the second class. With more it has one per class, and
 * the first of the highest wins. The methods for one row allocate nothing after a thread's first calls.
 */
public abstract sealed class Model permits LinearModel, KernelModel {
    /** Threads take rows in chunks of this many, a whole number of tiles. */
    private static final int CHUNK = 4 * Routines.TILE;

    final Setup setup;
    private final History history;
    private final double unit;

    @SuppressWarnings("ThreadLocalUsage") // the buffers are sized for this model
    private final ThreadLocal<Scratch> scratch = new ThreadLocal<>();

    private record Scratch(Row row, Planes planes) {}

    /** Planes for each of up to {@code threads} threads; member {@code i} is their row {@code places[i]}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Binding(Supplier<Planes> planes, int[] places, double work, int threads) {}

    /** Does something with member {@code i}, which is row {@code row} of the planes. */
    interface RowAction {
        void accept(Planes planes, int row, int i);
    }

    Model(Setup setup, History history, double factor) {
        this.setup = setup;
        this.history = history;
        unit = setup.options().unit() * factor;
    }

    /** Returns the classes, in their order. */
    public final List<String> classes() {
        return setup.classes().names;
    }

    /** Returns the class that a label of the data stands for: itself, or 1 or -1 if positive labels were named. */
    public final String classOf(String label) {
        int index = setup.classes().indexOf(Labels.canonical(label));
        return index < 0 ? label : name(index);
    }

    /** Returns what the features mean; read other files with this. */
    public final Columns columns() {
        return setup.columns();
    }

    /** Returns the options that it was trained with. */
    public final Options options() {
        return setup.options();
    }

    /** Returns how far it was trained. */
    public final History history() {
        return history;
    }

    /** Returns the number of scores of a row: 1 for two classes, else one per class. */
    public final int planes() {
        return setup.classes().planes();
    }

    /** Says what a high score on a plane speaks for: {@code class 3}, or {@code yes against no}. */
    public final String planeName(int plane) {
        return planes() == 1 ? name(1) + " against " + name(0) : "class " + name(plane);
    }

    /** Returns the model as weights, unless its kernel is not linear. */
    public abstract Optional<LinearModel> linearForm();

    /**
     * Returns the class of a row of {@code columns().width()} features. NaN marks a gap, if the model came from CSV.
     *
     * @throws IllegalArgumentException if the length is wrong, or a value is infinite
     */
    public final String predict(float... row) {
        return name(load(row).predict(0));
    }

    /**
     * Returns the class of a sparse row. Indices may come in any order; those unseen in training weigh nothing.
     *
     * @throws IllegalArgumentException if an index is negative or repeats, or a value is not finite
     */
    public final String predict(int[] indices, float[] values) {
        Scratch own = scratch();
        own.row().setEntries(indices, values);
        prepare(own.row());
        return name(own.planes().predict(0));
    }

    /** Writes the {@link #planes} scores of a row to {@code out}. */
    public final void scores(float[] row, double[] out) {
        writeScores(load(row), 0, out, 0);
    }

    /** Returns the class of every row, using all cores. */
    public final String[] predict(Dataset data) {
        return predict(data, Options.defaults());
    }

    /** Returns the class of every row, on the threads, backend and layout of {@code how}. */
    public final String[] predict(Dataset data, Options how) {
        String[] names = new String[data.size()];
        forEach(data, RowOrder.identity(data.size()), how, (planes, row, i) -> names[i] = name(planes.predict(row)));
        return names;
    }

    /** Returns the {@link #planes} scores of every row, row after row, using all cores. */
    public final double[] scores(Dataset data) {
        return scores(data, Options.defaults());
    }

    /** Returns the {@link #planes} scores of every row, on the threads, backend and layout of {@code how}. */
    public final double[] scores(Dataset data, Options how) {
        double[] scores = new double[Capacity.of((long) data.size() * planes())];
        forEach(
                data,
                RowOrder.identity(data.size()),
                how,
                (planes, row, i) -> writeScores(planes, row, scores, i * planes()));
        return scores;
    }

    /** Compares the predictions with the labels, using all cores. */
    public final Evaluation evaluate(Dataset data) {
        return evaluate(data, Options.defaults());
    }

    /**
     * Compares the predictions with the labels, on the threads, backend and layout of {@code how}.
     *
     * @throws IllegalArgumentException if the data has no labels
     */
    public final Evaluation evaluate(Dataset data, Options how) {
        return Evaluation.of(this, data, RowOrder.identity(data.size()), how);
    }

    abstract ModelState.Learned learned();

    abstract Binding bind(Dataset data, int[] members, Options how);

    /** Returns scalar planes whose row 0 is the buffer. They must not refer to this model, or threads would keep it. */
    abstract Planes bind(Row buffer);

    /** Turns a raw row into the sparse one that the planes meet. */
    abstract void prepare(Row row);

    final double unit() {
        return unit;
    }

    /** An online learner that has seen one class has a plane all the same. */
    final String name(int index) {
        return classes().get(Math.min(index, classes().size() - 1));
    }

    final void forEach(Dataset data, int[] members, Options how, RowAction action) {
        Setup.requireSameColumns(columns(), data.columns());
        Binding binding = bind(data, members, how);
        int chunks = (members.length + CHUNK - 1) / CHUNK;
        int threads = binding.work() < LinearEngine.WORTH_A_THREAD ? 1 : Math.min(chunks, binding.threads());
        AtomicInteger next = new AtomicInteger();
        try (Workers workers = new Workers(threads)) {
            workers.run(threads, thread -> {
                Planes planes = binding.planes().get();
                for (int chunk = next.getAndIncrement(); chunk < chunks; chunk = next.getAndIncrement()) {
                    Workers.checkInterrupt();
                    run(planes, binding.places(), chunk * CHUNK, action);
                }
            });
        }
    }

    private static void run(Planes planes, int[] places, int from, RowAction action) {
        for (int i = from; i < Math.min(from + CHUNK, places.length); i++) {
            action.accept(planes, places[i], i);
        }
    }

    private void writeScores(Planes planes, int row, double[] out, int offset) {
        planes.look(row);
        for (int plane = 0; plane < planes.count(); plane++) {
            out[offset + plane] = unit * planes.exact(row, plane);
        }
    }

    private Planes load(float[] row) {
        Scratch own = scratch();
        own.row().setFloats(row, columns().width());
        prepare(own.row());
        return own.planes();
    }

    private Scratch scratch() {
        Scratch own = scratch.get();
        if (own == null) {
            Row row = new Row();
            own = new Scratch(row, bind(row));
            scratch.set(own);
        }
        return own;
    }
}
