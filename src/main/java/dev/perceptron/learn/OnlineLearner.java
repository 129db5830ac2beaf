package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Labels;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.Tape;
import dev.perceptron.rows.Workers;
import java.util.ArrayList;
import java.util.List;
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
    private final Options options;
    private final int epochs;
    private final Row row = new Row();
    private final List<String> declared = new ArrayList<>();

    // The rows that wait for their scaling.
    private final Tape sample = new Tape();
    private final List<String> sampleLabels = new ArrayList<>();
    private final List<Float> sampleWeights = new ArrayList<>();

    private @Nullable OnlineState state;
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
        options.refuse("an online learner", Option.EPOCHS);
        for (String name : classes) {
            declared.add(Labels.canonical(name));
        }
    }

    private OnlineLearner(Columns columns, Options options, int epochs) {
        options.check();
        options.refuse(
                "an online learner",
                Option.KERNEL,
                Option.SHARDS,
                Option.L1,
                Option.L2,
                Option.CLASS_WEIGHT,
                Option.VALIDATION);
        if (options.rule() == Rule.BATCH) {
            throw new OptionException("an online learner does not support --rule batch");
        }
        this.columns = columns;
        this.options = options;
        this.epochs = epochs;
    }

    /** Goes on from a linear model, with its columns, scaling and options. */
    public static OnlineLearner from(Model model) {
        OnlineLearner learner = new OnlineLearner(
                model.columns(), model.options(), model.history().epochs());
        learner.state = new OnlineState(model.setup, LinearState.of((LinearModel) model));
        return learner;
    }

    /** Learns a dense row. */
    public void learn(float[] features, String label) {
        row.setFloats(features, columns.width());
        learn(Labels.canonical(label), 1);
    }

    /** Learns a sparse row, whose indices may come in any order and must be under the width. */
    public void learn(int[] indices, float[] values, String label) {
        row.setEntries(indices, values);
        learn(Labels.canonical(label), 1);
    }

    /** Learns each labelled row of a batch once, with its weight. The batch may hold a single class. */
    public void learn(Dataset batch) {
        Setup.requireSameColumns(columns, batch.columns());
        if (batch.labelNames().isEmpty() && batch.size() > 0) {
            throw new IllegalArgumentException("the batch has no labels");
        }
        for (int i = 0; i < batch.size(); i++) {
            Workers.checkInterrupt();
            if (batch.labelCode(i) >= 0 && batch.weight(i) > 0) {
                batch.rows().read(i, row);
                learn(batch.labelNames().get(batch.labelCode(i)), batch.weight(i));
            }
        }
    }

    private void learn(String label, float weight) {
        int entries = row.toSparse();
        if (entries > 0 && row.columns()[entries - 1] >= columns.width()) {
            throw new IllegalArgumentException(
                    "index " + row.columns()[entries - 1] + " is not under the learner's width of " + columns.width());
        }
        if (state != null) {
            state.learn(row, label, weight);
        } else {
            keep(label, weight);
        }
        rows++;
    }

    private void keep(String label, float weight) {
        boolean fillsGaps = columns instanceof Columns.Table;
        for (int i = 0; i < row.size() && !fillsGaps; i++) {
            if (Float.isNaN(row.values()[i])) {
                throw new IllegalArgumentException("feature " + row.columns()[i] + " is NaN");
            }
        }
        sample.add(row);
        sampleLabels.add(label);
        sampleWeights.add(weight);
        if (sample.count() == SAMPLE_ROWS || (options.isOn(Option.SCALE) && !fillsGaps)) {
            state = learnSample();
            sample.close();
        }
    }

    private OnlineState learnSample() {
        List<String> first = new ArrayList<>(declared);
        first.add(sampleLabels.get(0));
        Setup setup = new Setup(
                columns, new Classes(first, options), Scaling.learnFromSample(sample, columns, options), options);
        OnlineState fresh = new OnlineState(setup, LinearState.start(setup));
        Row buffer = new Row();
        for (int i = 0; i < sample.count(); i++) {
            sample.rows(columns.width()).read(i, buffer);
            fresh.learn(buffer, sampleLabels.get(i), sampleWeights.get(i));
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
        return (state == null ? learnSample() : state).model(new History(epochs, rows, StopReason.UNFINISHED));
    }
}
