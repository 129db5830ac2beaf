package dev.perceptron.internal.train;

import dev.perceptron.internal.features.RunningScaling;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.features.VocabularyGrowth;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.ColumnMajorPlanes;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.train.epochs.LearningRule;
import dev.perceptron.internal.train.epochs.Penalties;
import dev.perceptron.internal.train.epochs.StartingState;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.History;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The state of row-by-row learning, once an initial scaling exists. The weights grow as new classes and columns appear,
 * and averaging restarts when {@link DriftWatch} detects drift.
 */
public final class OnlineFit {
    /** On a stream, the drift test samples one row in this many. */
    public static final int WATCH_PERIOD = 16;

    private final Row row;
    private final RowView view;
    private final Visits onlyRow = new Visits(new int[1], new int[1], 1);
    private final float[] onlyWeight = new float[1];
    private final RunningScaling scaling;
    private final DriftWatch drift;
    private @Nullable RunningCalibration calibration;

    /** The number of rows between penalty steps. For a resumed model, it is the size of one of its epochs. */
    private final long epochRows;

    private final boolean hasAutoMargin;
    private final boolean balances;
    private final double unit;
    private ModelSpec spec;
    private LinearState state;
    private LearningRule rule;
    private Penalties penalties;

    // The current row's scores under the last weights and under their mean.
    private double[] last = {};
    private double[] mean = {};

    // For balanced class weights: the rows so far in each class and in total, and the number of classes with any.
    private long[] rowsOfClass = {};
    private long balancedRows;
    private int balancedClasses;

    private long rows;
    private int restarts;

    // The sum and the number of the row weights passed to announce.
    private double totalWeight;
    private long weightCount;

    /**
     * Takes ownership of {@code state}.
     *
     * @param additions text values and terms that a table's rows may have beyond the spec's columns
     * @param row the buffer into which the caller puts each raw row
     */
    public OnlineFit(
            ModelSpec spec,
            LinearState state,
            @Nullable Calibration calibration,
            long epochRows,
            @Nullable VocabularyGrowth additions,
            Row row,
            int watchPeriod) {
        this.row = row;
        this.spec = spec;
        this.state = state;
        this.epochRows = Math.max(1, epochRows);
        this.calibration = calibration == null
                ? null
                : new RunningCalibration(calibration, spec.classes().planes());
        view = RowView.of(row);
        drift = new DriftWatch(watchPeriod);
        scaling = new RunningScaling(spec.columns(), spec.scaling(), spec.seen(), additions, this::rescaled);
        hasAutoMargin = spec.settings().hasAutoMargin();
        balances = spec.settings().get(Setting.CLASS_WEIGHT);
        unit = spec.unit();
        rebuild(spec.classes());
    }

    /** Resumes a linear model, from a copy of its weights. */
    public static OnlineFit from(TrainedModel model, @Nullable VocabularyGrowth additions, Row row, int watchPeriod) {
        return new OnlineFit(
                model.spec(),
                ((Learned.Linear) model.learned()).last().copy(),
                model.calibration(),
                model.history().rows(),
                additions,
                row,
                watchPeriod);
    }

    /** Rebuilds the rule, the penalties and the buffers, after the state, the scaling or the classes have changed. */
    private void rebuild(Classes classes) {
        spec = spec.with(classes, scaling.current());
        UpdateScale scale = spec.scaling().updateScale();
        UpdateSums sums = state.timeWeightedUpdates;
        Routines routines = new Routines(spec.settings().get(Setting.BACKEND));
        rule = new LearningRule(
                LearningRule.Kind.of(spec, 0),
                new ColumnMajorPlanes(view, state.weights, scale, routines),
                sums.areKept() ? (number, plane, amount) -> sums.add(view, plane, amount, scale, routines) : null,
                routines);
        penalties = Penalties.of(spec, epochRows);
        last = new double[classes.planes()];
        mean = new double[last.length];
        rowsOfClass = Arrays.copyOf(rowsOfClass, classes.size());
    }

    public Classes classes() {
        return spec.classes();
    }

    /** Switches to {@code extended}, which must include all the current classes. */
    public void extend(Classes extended) {
        state = StartingState.withClasses(state, spec.classes(), spec.with(extended, spec.scaling()));
        rowsOfClass = new long[0];
        balancedRows = 0;
        balancedClasses = 0;
        if (calibration != null) {
            calibration = new RunningCalibration(
                    RunningCalibration.extended(calibration.current(), spec.classes(), extended), extended.planes());
        }
        rebuild(extended);
    }

    /**
     * Records a row's weight; call this before {@link #learn}. With an automatic margin, each weight is divided by the
     * mean of those recorded so far.
     */
    public void recordWeight(float weight) {
        totalWeight += weight;
        weightCount++;
    }

    /**
     * Learns the row in the buffer, and scales it in place. {@code isNew} is false if the initial scaling was learned
     * from this row, so that it is not counted twice.
     */
    public void learn(int label, float weight, boolean isNew) {
        if (rows == 0) {
            // In the mean, each earlier row counts once, like a streamed row, however many epochs visited it.
            state.capMeanVisits(spec.seen().rows());
        }
        float damping = scaling.apply(row, isNew);
        makeRoomForColumns();
        boolean isTested = isNew && state.keepsMean() && drift.shouldTest(label);
        if (isTested || calibration != null) {
            view.moveTo(0);
            state.score(view, last, mean);
        }
        if (calibration != null) {
            calibration.learn(label, mean, unit);
        }
        if (isTested && drift.detects(label, last, mean)) {
            state.restart();
            if (calibration != null) {
                calibration.restart();
            }
            restarts++;
        }
        onlyRow.labels[0] = label;
        onlyWeight[0] = (hasAutoMargin ? (float) (weight / (totalWeight / (double) weightCount)) : weight)
                * (balances ? balance(label) : 1)
                * damping;
        if (damping > 0) { // an extreme outlier has a damping of 0, and its update could still overflow
            rule.run(onlyRow, onlyWeight, state.visits++, null);
        }
        if (++rows % epochRows == 0 && penalties.areOn()) {
            penalties.apply(state);
        }
        scaling.moveCentres();
    }

    /** Adds the row in the buffer to the scaling's statistics, without training on it. */
    void observe() {
        scaling.apply(row, true);
        scaling.moveCentres();
    }

    void refreshScale() {
        scaling.refreshAll();
    }

    /** Returns how many times drift has restarted the averaging. */
    public int restarts() {
        return restarts;
    }

    private void makeRoomForColumns() {
        if (state.weights.width < scaling.current().width()) {
            state = state.withColumns(scaling.current().width(), state.weights.width, column -> column);
            rebuild(spec.classes());
        }
    }

    /** Counts a row, and returns its class weight: {@code rows / (classes present * rows of the class)}. */
    private float balance(int label) {
        if (rowsOfClass[label]++ == 0) {
            balancedClasses++;
        }
        return (float) ((double) ++balancedRows / ((double) balancedClasses * (double) rowsOfClass[label]));
    }

    /** Adjusts the weights when the running scaling changes a column's divisor or centre. */
    private void rescaled(int column, double shrink, double shift) {
        makeRoomForColumns();
        state.rescale(column, shrink, shift);
    }

    /** Returns a snapshot of the current model. */
    public TrainedModel model(History history) {
        scaling.grow();
        makeRoomForColumns();
        RunningScaling.Snapshot snapshot = scaling.snapshot();
        ModelSpec frozenSpec = new ModelSpec(
                snapshot.columns(),
                spec.classes(),
                snapshot.scaling(),
                spec.settings(),
                spec.margin(),
                snapshot.seen());
        LinearState copy = state.withColumns(
                snapshot.scaling().width(), snapshot.targets().length, column -> snapshot.targets()[column]);
        return new TrainedModel(
                frozenSpec,
                history,
                Penalties.of(frozenSpec, epochRows).learned(copy),
                calibration == null ? null : calibration.current());
    }
}
