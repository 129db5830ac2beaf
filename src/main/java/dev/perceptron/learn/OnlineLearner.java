package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.RowPasses;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.OnlineFit;
import dev.perceptron.internal.train.epochs.StartingState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Learns from one row or one batch at a time, in the order given, and hands out a model at any moment. A class may
 * first appear at any time. How rows are cut into batches never changes the result. For one thread at a time.
 *
 * <p>With automatic scaling, the first {@value #SAMPLE_ROWS} rows are kept to take the scaling from, and are then
 * learned; a model asked for before that is trained on the rows so far.
 */
public final class OnlineLearner {
    /** The rows that automatic scaling is taken from. */
    public static final int SAMPLE_ROWS = 1000;

    private final Columns columns;
    private final Settings settings;
    private final int epochs;
    private final Origins origins;
    private IntPredicate weighs = feature -> true;
    private final Row row = new Row();
    private final List<String> declared = new ArrayList<>();

    // The rows that wait for their scaling.
    private final RowStore sample = RowStore.inMemory();
    private final List<String> sampleLabels = new ArrayList<>();
    private final List<Float> sampleWeights = new ArrayList<>();

    private @Nullable OnlineFit state;
    private long rows;

    /**
     * Starts on rows of {@code width} features, dense or sparse. Naming {@code classes} ahead is optional.
     *
     * @throws OptionException for options that need whole epochs or all the rows
     */
    public OnlineLearner(int width, Options options, String... classes) {
        this(new Columns.Indexed(width), options, classes);
    }

    /** Starts on rows with the columns of a data set. */
    public OnlineLearner(Columns columns, Options options, String... classes) {
        this(columns, options, 0);
        settings.refuse(
                "an online learner",
                Setting.EPOCHS,
                Setting.SHARDS,
                Setting.L1,
                Setting.L2,
                Setting.CLASS_WEIGHT,
                Setting.VALIDATION);
        for (String name : classes) {
            declared.add(Labels.canonical(name));
        }
    }

    private OnlineLearner(Columns columns, Options options, int epochs) {
        options.check();
        settings = options.settings;
        settings.refuse("an online learner", Setting.KERNEL);
        if (settings.isBatch()) {
            throw new OptionException("an online learner does not support `rule batch`");
        }
        this.columns = columns;
        this.epochs = epochs;
        origins = new Origins(columns);
    }

    /**
     * Goes on from a linear model, with its columns, scaling and options. Balanced classes are weighed by the rows that
     * the learner has seen, and penalties are applied after as many rows as the model had in an epoch.
     */
    public static OnlineLearner from(Model model) {
        OnlineLearner learner = new OnlineLearner(
                model.columns(), model.options(), model.history().epochs());
        learner.weighs = model.inside.spec().scaling()::weighs;
        learner.state = new OnlineFit(
                model.inside.spec(),
                ((Learned.Linear) model.inside.learned()).last().copy(),
                model.history().rows(),
                learner.row);
        return learner;
    }

    /** Learns a dense row. */
    public void learn(float[] features, String label) {
        row.setFloats(features, columns.width());
        origins.subtractFrom(row, weighs);
        learn(Labels.canonical(label), 1);
    }

    /** Learns a sparse row, whose indices may come in any order and must be under the width. */
    public void learn(int[] indices, float[] values, String label) {
        row.setEntries(indices, values);
        origins.subtractFrom(row, weighs);
        learn(Labels.canonical(label), 1);
    }

    /** Learns each labelled row of a batch once, with its weight. The batch may hold a single class. */
    public void learn(Dataset batch) {
        Rows given = ModelSpec.matched(columns, weighs, Contents.IN_MEMORY.unwrap(batch))
                .rows();
        if (batch.labelNames().isEmpty() && batch.size() > 0) {
            throw new IllegalArgumentException("the batch has no labels");
        }
        for (int i = 0; i < batch.size(); i++) {
            Workers.checkInterrupt();
            if (batch.labelCode(i) >= 0 && batch.weight(i) > 0) {
                given.read(i, row);
                learn(batch.labelNames().get(batch.labelCode(i)), batch.weight(i));
            }
        }
    }

    private void learn(String label, float weight) {
        // A batch of another width is one of sparse rows, whatever its layout.
        int entries = row.isSparse() || row.size() != columns.width() ? row.toSparse() : 0;
        if (entries > 0 && row.columns()[entries - 1] >= columns.width()) {
            throw new IllegalArgumentException(
                    "index " + row.columns()[entries - 1] + " is not under the learner's width of " + columns.width());
        }
        float[] values = row.isSparse() ? row.values() : row.toFloats(row.size());
        for (int i = 0, end = columns instanceof Columns.Table ? 0 : row.size(); i < end; i++) {
            if (Float.isNaN(values[i])) {
                throw new IllegalArgumentException("feature " + (row.isSparse() ? row.columns()[i] : i) + " is NaN");
            }
        }
        if (state != null) {
            state.announce(weight);
            state.learn(label, weight, true);
        } else {
            keep(label, weight);
        }
        rows++;
    }

    private void keep(String label, float weight) {
        sample.add(row);
        sampleLabels.add(label);
        sampleWeights.add(weight);
        if (sample.count() == SAMPLE_ROWS
                || !(settings.get(Setting.SCALE).isAuto()
                        || settings.learnsMargin()
                        || columns instanceof Columns.Table)) {
            state = learnSample();
            sample.close();
        }
    }

    private OnlineFit learnSample() {
        List<String> first = new ArrayList<>(declared);
        first.add(sampleLabels.get(0));
        Execution execution = Execution.on(1);
        Examples raw = new Examples(
                Rows.of(sample.map(columns.width(), same -> {}), execution), new int[0], List.of(), new float[0]);
        ScalingFit fit = new ScalingFit(new RowPasses.Part(new Windows.InMemory(raw), execution));
        Scaling scaling = fit.learn(columns, settings.get(Setting.SCALE), false, false);
        ModelSpec spec =
                ModelSpec.of(columns, new Classes(first, settings.get(Setting.POSITIVE)), scaling, settings, fit);
        OnlineFit fresh = new OnlineFit(spec, StartingState.fresh(spec, 1), SAMPLE_ROWS, row);
        sampleWeights.forEach(fresh::announce);
        for (int i = 0; i < sample.count(); i++) {
            sample.read(i, row);
            fresh.learn(sampleLabels.get(i), sampleWeights.get(i), false);
        }
        return fresh;
    }

    /**
     * Returns the model as it stands; later learning does not change it.
     *
     * @throws IllegalStateException before the first row
     */
    public LinearModel model() {
        if (state == null && sample.count() == 0) {
            throw new IllegalStateException("the learner has not seen a row yet");
        }
        return new LinearModel(
                (state == null ? learnSample() : state).model(new History(epochs, rows, StopReason.UNFINISHED)));
    }
}
