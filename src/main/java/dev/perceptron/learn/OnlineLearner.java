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
import dev.perceptron.internal.vector.Routines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An incremental learner, which takes one row or one batch at a time and can return a model at any moment. It learns
 * each row once, in the order given. A new class may appear at any time. How the rows are split into batches never
 * changes the result. Not thread-safe.
 *
 * <p>A new learner buffers its first {@value #SAMPLE_ROWS} rows if the scale or the margin is automatic, or the columns
 * are a table's. It derives the scaling and the margin from those rows, and then learns them. A model that is requested
 * earlier is trained on the rows buffered so far.
 */
public final class OnlineLearner {
    /** The number of initial rows from which the automatic scaling and margin are derived. */
    public static final int SAMPLE_ROWS = 1000;

    private final Columns columns;
    private final Columns.Spelling labelSpelling;
    private final Settings settings;
    private final int epochs;
    private final Origins origins;

    /** Whether a feature can have a non-zero weight; see {@link Origins#subtractFrom}. */
    private IntPredicate hasWeight = feature -> true;

    private final Routines routines;
    private final Row row = new Row();
    private final List<String> declaredClasses = new ArrayList<>();

    // The initial rows, buffered until the scaling can be derived from them.
    private final RowStore sample = RowStore.inMemory();
    private final List<String> sampleLabels = new ArrayList<>();
    private final List<Float> sampleWeights = new ArrayList<>();

    /**
     * The text values and terms seen in the rows that are not yet in {@link #columns}; null unless those are a table's.
     */
    private final @Nullable VocabularyGrowth additions;

    private final RowBlock cells = new RowBlock(false);
    private @Nullable TableEncoder encoder;

    /** A cache from each label, as it was spelled, to its class index. It is cleared when a class is added. */
    private final Map<String, Integer> classOf = new HashMap<>();

    private boolean isResumed;

    /** Null while the initial rows are being buffered. */
    private @Nullable OnlineFit state;

    private long rows;

    /**
     * Creates a learner for dense or sparse rows of {@code width} features. Listing the {@code classes} in advance is
     * optional.
     *
     * @throws OptionException for options that need whole epochs or all rows at once
     */
    public OnlineLearner(int width, Options options, String... classes) {
        this(new Columns.Indexed(width), options, classes);
    }

    /** Creates a learner for rows with the given columns, such as those of a data set. */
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
            declaredClasses.add(className(name));
        }
    }

    private OnlineLearner(Columns columns, Options options, int epochs) {
        options.check();
        settings = options.settings;
        routines = new Routines(settings.get(Setting.BACKEND));
        settings.refuse("an online learner", Setting.KERNEL);
        if (settings.isBatch()) {
            throw new OptionException("an online learner does not support `rule batch`");
        }
        this.columns = columns;
        List<Columns.Column> named = columns instanceof Columns.Table table ? table.columns() : List.of();
        labelSpelling = named.stream()
                .filter(column -> column.role() == Columns.Role.LABEL)
                .map(Columns.Column::spelling)
                .findFirst()
                .orElse(Columns.Spelling.TIDIED);
        this.epochs = epochs;
        origins = new Origins(columns);
        additions = columns instanceof Columns.Table table ? new VocabularyGrowth(table, true) : null;
    }

    /**
     * Returns a learner that resumes training a linear model, with the model's columns, scaling, options and
     * calibration. New text values, terms and sparse indices become new features.
     *
     * <p>Balanced class weights are computed from the rows that this learner has seen. L1 and L2 penalties are applied
     * once every {@code model.history().rows()} rows, which was the length of the model's epoch.
     *
     * @throws OptionException if the model has a kernel or was trained with the batch rule
     */
    public static OnlineLearner from(Model model) {
        OnlineLearner learner = new OnlineLearner(
                model.columns(), model.options(), model.history().epochs());
        learner.hasWeight = model.inside.spec().scaling()::canHaveWeight;
        learner.isResumed = true;
        learner.state = OnlineFit.from(model.inside, learner.additions, learner.row, OnlineFit.WATCH_PERIOD);
        return learner;
    }

    /** Learns a dense row. */
    public void learn(float[] features, String label) {
        row.setFloats(features, columns.width(), routines);
        origins.subtractFrom(row, hasWeight);
        checkRow();
        learn(label, 1);
    }

    /**
     * Learns a sparse row, whose indices may come in any order. They must be less than the width, unless the learner
     * was resumed {@link #from} a model of sparse rows.
     */
    public void learn(int[] indices, float[] values, String label) {
        row.setEntries(indices, values);
        origins.subtractFrom(row, hasWeight);
        checkRow();
        learn(label, 1);
    }

    /**
     * Learns a record of raw values by column name, in the form that {@link Model#predict(Map)} takes. As in a file, a
     * record is skipped if its label is missing, such as null or {@code NA}.
     *
     * @throws IllegalArgumentException if the learner's columns are not a table's, or the record lacks a column or has
     *     an invalid value
     */
    public void learn(Map<String, ?> record, @Nullable String label) {
        if (!(columns instanceof Columns.Table table)) {
            throw new IllegalArgumentException(
                    "the learner's features have no names; start it from the model of a table");
        }
        if (label == null || (!classOf.containsKey(label) && Cells.isGap(Cells.trimmed(label), labelSpelling))) {
            return;
        }
        if (encoder == null) {
            encoder = new TableEncoder(table, null, null);
        }
        encoder.encode(record, cells, row, additions);
        learn(Cells.trimmed(label), 1);
    }

    /** Returns the name of the class that a new label would get. */
    private String className(String label) {
        return labelSpelling == Columns.Spelling.AS_WRITTEN ? label : Labels.canonical(label);
    }

    /** Learns each labelled row of a batch once, with its weight. The batch may hold a single class. */
    public void learn(Dataset batch) {
        Contents contents = Contents.IN_MEMORY.unwrap(batch);
        ModelSpec.requireRelated(columns, batch.columns());
        Rows batchRows = ModelSpec.subtractOrigins(columns, hasWeight, batch.columns(), contents.examples())
                .rows();
        boolean hasSameColumns = batchRows.width() == columns.width() && columns.equals(batch.columns());
        IntUnaryOperator features =
                additions != null && !hasSameColumns && batch.columns() instanceof Columns.Table table
                        ? additions.from(table, contents.additions(), true)
                        : null;
        if (batch.labelNames().isEmpty() && batch.size() > 0) {
            throw new IllegalArgumentException("the batch has no labels");
        }
        for (int i = 0; i < batch.size(); i++) {
            Workers.checkInterrupt();
            if (batch.labelCode(i) >= 0 && batch.weight(i) > 0) {
                batchRows.read(i, row);
                if (features != null) {
                    row.renumber(features);
                } else {
                    checkRow();
                }
                learn(batch.labelNames().get(batch.labelCode(i)), batch.weight(i));
            }
        }
    }

    /**
     * Throws if the row has an index beyond the width, or a NaN. Only a table's rows may have NaNs, since only a table
     * has fill values.
     */
    private void checkRow() {
        // A row of another width comes from sparse data, even if it is stored densely.
        int entries = row.isSparse() || row.size() != columns.width() ? row.toSparse() : 0;
        int width = isResumed && columns instanceof Columns.Indexed ? Limits.SPARSE_COLUMNS : columns.width();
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
            Integer classIndex = classOf.get(label);
            if (classIndex == null) {
                classIndex = findOrAddClass(state, label);
                classOf.put(label, classIndex);
            }
            state.recordWeight(weight);
            state.learn(classIndex, weight, true);
        } else {
            addToSample(label, weight);
        }
        rows++;
    }

    /**
     * Returns the class index of a label, and adds the class if it is new. Like {@link Trainer#from}, a resumed learner
     * matches a label to a class that differs from it only in case. So does a learner on a table, as the table's reader
     * would.
     */
    private int findOrAddClass(OnlineFit fit, String label) {
        String name = className(label);
        boolean ignoresCase = isResumed || labelSpelling == Columns.Spelling.CASELESS;
        if (ignoresCase ? fit.classes().indexOf(label) < 0 : !fit.classes().hasExactLabel(name)) {
            fit.extend(fit.classes().plus(List.of(name)));
            classOf.clear();
        }
        return fit.classes().indexOf(ignoresCase ? label : name);
    }

    /**
     * Returns how many times the learner has detected drift in the rows, and has restarted the averaging of its
     * weights.
     */
    public int restarts() {
        return state == null ? 0 : state.restarts();
    }

    private void addToSample(String label, float weight) {
        sample.add(row);
        sampleLabels.add(label);
        sampleWeights.add(weight);
        boolean needsSample =
                settings.get(Setting.SCALE).isAuto() || settings.hasAutoMargin() || columns instanceof Columns.Table;
        if (!needsSample || sample.count() == SAMPLE_ROWS) {
            state = learnSample();
            sample.close();
        }
    }

    /** Derives the scaling and the margin from the buffered rows, and returns a new state that has learned them. */
    private OnlineFit learnSample() {
        List<String> initialClasses = new ArrayList<>(declaredClasses);
        initialClasses.add(className(sampleLabels.get(0)));
        Execution execution = Execution.on(1);
        Examples raw = new Examples(
                Rows.of(
                        sample.map(additions == null ? columns.width() : additions.width(), unchanged -> {}),
                        execution),
                new int[0],
                List.of(),
                new float[0]);
        ScalingFit fit = new ScalingFit(new RowPasses.Part(new Windows.InMemory(raw), execution));
        Scaling scaling = fit.learn(columns, settings.get(Setting.SCALE), false, false);
        ModelSpec spec = ModelSpec.of(
                columns,
                new Classes(initialClasses, settings.get(Setting.POSITIVE)),
                scaling,
                settings,
                fit,
                sample.count(),
                0);
        OnlineFit fresh = new OnlineFit(
                spec, StartingState.fresh(spec, 1), null, SAMPLE_ROWS, additions, row, OnlineFit.WATCH_PERIOD);
        sampleWeights.forEach(fresh::recordWeight);
        for (int i = 0; i < sample.count(); i++) {
            sample.read(i, row);
            fresh.learn(findOrAddClass(fresh, sampleLabels.get(i)), sampleWeights.get(i), false);
        }
        return fresh;
    }

    /**
     * Returns a snapshot of the current model, which later learning does not change.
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
