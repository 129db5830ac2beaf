package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.RowPasses;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.VocabularyGrowth;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.OnlineFit;
import dev.perceptron.internal.train.epochs.StartingState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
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

    /** The values and terms that a table's rows have brought, and what it takes to encode a record. */
    private final @Nullable VocabularyGrowth additions;

    private final RowBlock cells = new RowBlock(false);
    private @Nullable TableEncoder encoder;

    /** The class of each spelling of a label so far. A learner from a model takes those that differ only in case for one, as a trainer does. */
    private final Map<String, Integer> classOf = new HashMap<>();

    private boolean goesOn;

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
        additions = columns instanceof Columns.Table table ? new VocabularyGrowth(table, true) : null;
    }

    /**
     * Goes on from a linear model, with its columns, scale, options and calibration. New text values, terms and indices join it. Balanced classes are weighed by the rows that
     * the learner has seen, and penalties are applied after as many rows as the model had in an epoch.
     */
    public static OnlineLearner from(Model model) {
        OnlineLearner learner = new OnlineLearner(
                model.columns(), model.options(), model.history().epochs());
        learner.weighs = model.inside.spec().scaling()::weighs;
        learner.goesOn = true;
        learner.state = OnlineFit.from(model.inside, learner.additions, learner.row, OnlineFit.WATCH_PERIOD);
        return learner;
    }

    /** Learns a dense row. */
    public void learn(float[] features, String label) {
        row.setFloats(features, columns.width());
        origins.subtractFrom(row, weighs);
        requireFit();
        learn(label, 1);
    }

    /** Learns a sparse row, whose indices may come in any order. They must be under the width, unless the learner went on from a model of sparse rows. */
    public void learn(int[] indices, float[] values, String label) {
        row.setEntries(indices, values);
        origins.subtractFrom(row, weighs);
        requireFit();
        learn(label, 1);
    }

    /**
     * Learns a record of raw values by column name, as {@link Model#predict(Map)} takes it. A record whose label is a gap, such as null or {@code NA}, is skipped, as it is in a file.
     *
     * @throws IllegalArgumentException if the columns are not a table's, or the record lacks one or does not suit it
     */
    public void learn(Map<String, ?> record, @Nullable String label) {
        if (!(columns instanceof Columns.Table table)) {
            throw new IllegalArgumentException(
                    "the learner's features have no names; start it from the model of a table");
        }
        if (label == null || (!classOf.containsKey(label) && isGap(table, label.strip()))) {
            return;
        }
        encoder = encoder == null ? new TableEncoder(table, null, null) : encoder;
        encoder.encode(record, cells, row, additions);
        learn(label, 1);
    }

    private static boolean isGap(Columns.Table table, String label) {
        Columns.Spelling spelling = table.columns().stream()
                .filter(column -> column.role() == Columns.Role.LABEL)
                .map(Columns.Column::spelling)
                .findFirst()
                .orElse(Columns.Spelling.TIDIED);
        return Cells.isGap(label, spelling);
    }

    /** Learns each labelled row of a batch once, with its weight. The batch may hold a single class. */
    public void learn(Dataset batch) {
        Contents contents = Contents.IN_MEMORY.unwrap(batch);
        ModelSpec.requireRelated(columns, batch.columns());
        Rows given = ModelSpec.lessOrigins(columns, weighs, batch.columns(), contents.examples())
                .rows();
        boolean isOwn = given.width() == columns.width() && columns.equals(batch.columns());
        IntUnaryOperator features = additions != null && !isOwn && batch.columns() instanceof Columns.Table table
                ? additions.from(table, contents.additions(), true)
                : null;
        if (batch.labelNames().isEmpty() && batch.size() > 0) {
            throw new IllegalArgumentException("the batch has no labels");
        }
        for (int i = 0; i < batch.size(); i++) {
            Workers.checkInterrupt();
            if (batch.labelCode(i) >= 0 && batch.weight(i) > 0) {
                given.read(i, row);
                if (features != null) {
                    row.renumber(features);
                } else {
                    requireFit();
                }
                learn(batch.labelNames().get(batch.labelCode(i)), batch.weight(i));
            }
        }
    }

    /** Refuses a row with an index past the width, or with a gap that nothing can fill. */
    private void requireFit() { // A batch of another width is one of sparse rows, whatever its layout.
        int entries = row.isSparse() || row.size() != columns.width() ? row.toSparse() : 0;
        int width = goesOn && columns instanceof Columns.Indexed ? Limits.SPARSE_COLUMNS : columns.width();
        if (entries > 0 && row.columns()[entries - 1] >= width) {
            throw new IllegalArgumentException(
                    "index " + row.columns()[entries - 1] + " is not under the learner's width of " + width);
        }
        if (columns instanceof Columns.Table || row.isComplete()) {
            return;
        }
        float[] values = row.isSparse() ? row.values() : row.toFloats(row.size());
        for (int i = 0; i < row.size(); i++) {
            if (Float.isNaN(values[i])) {
                throw new IllegalArgumentException("feature " + (row.isSparse() ? row.columns()[i] : i) + " is NaN");
            }
        }
    }

    private void learn(String label, float weight) {
        Objects.requireNonNull(label, "the label is null");
        if (state != null) {
            Integer known = classOf.get(label);
            if (known == null) {
                known = admit(state, label);
                classOf.put(label, known);
            }
            state.announce(weight);
            state.learn(known, weight, true);
        } else {
            keep(label, weight);
        }
        rows++;
    }

    /** Returns the class of a label, which may be a new one. */
    private int admit(OnlineFit fit, String label) {
        String name = Labels.canonical(label);
        if (goesOn ? fit.classes().indexOf(label) < 0 : !fit.classes().knows(name)) {
            fit.extend(fit.classes().plus(List.of(name)));
            classOf.clear();
        }
        return fit.classes().indexOf(goesOn ? label : name);
    }

    /** Returns how often the learner has found that the rows had drifted, and has started its mean anew. */
    public int restarts() {
        return state == null ? 0 : state.restarts();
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
        first.add(Labels.canonical(sampleLabels.get(0)));
        Execution execution = Execution.on(1);
        Examples raw = new Examples(
                Rows.of(sample.map(additions == null ? columns.width() : additions.width(), same -> {}), execution),
                new int[0],
                List.of(),
                new float[0]);
        ScalingFit fit = new ScalingFit(new RowPasses.Part(new Windows.InMemory(raw), execution));
        Scaling scaling = fit.learn(columns, settings.get(Setting.SCALE), false, false);
        ModelSpec spec = ModelSpec.of(
                columns, new Classes(first, settings.get(Setting.POSITIVE)), scaling, settings, fit, sample.count(), 0);
        OnlineFit fresh = new OnlineFit(
                spec, StartingState.fresh(spec, 1), null, SAMPLE_ROWS, additions, row, OnlineFit.WATCH_PERIOD);
        sampleWeights.forEach(fresh::announce);
        for (int i = 0; i < sample.count(); i++) {
            sample.read(i, row);
            fresh.learn(admit(fresh, sampleLabels.get(i)), sampleWeights.get(i), false);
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
