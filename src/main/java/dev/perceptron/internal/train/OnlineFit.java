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

/** Learning row by row, once there is a scaling: weights that take on new classes and columns as they come, and a mean that starts anew after drift. */
public final class OnlineFit {
    /** For an endless stream, the rows of which the drift watch looks at one. */
    public static final int WATCH_PERIOD = 16;

    private final Row row;
    private final RowView view;
    private final Visits onlyRow = new Visits(new int[1], new int[1], 1);
    private final float[] onlyWeight = new float[1];
    private final RunningScaling scaling;
    private final DriftWatch drift;
    private @Nullable RunningCalibration calibration;

    /** Penalties are applied after every so many rows: an epoch of the model that learning went on from. */
    private final long epochRows;

    private final boolean learnsMargin;
    private final boolean balances;
    private final double unit;
    private ModelSpec spec;
    private LinearState state;
    private LearningRule rule;
    private Penalties penalties;

    // A row's scores, and for balanced classes the rows of each so far, of all, and the classes that have had any.
    private double[] last = {};
    private double[] mean = {};
    private long[] rowsOfClass = {};
    private long balancedRows;
    private int balancedClasses;

    private long rows;
    private int restarts;

    // The sum of the weights that have been announced, and their number.
    private double totalWeight;
    private long weightCount;

    /** Takes {@code state} over, and the buffer that will hold each raw row. The rows of a table may have the features of some {@code additions}. */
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
        learnsMargin = spec.settings().learnsMargin();
        balances = spec.settings().get(Setting.CLASS_WEIGHT);
        unit = spec.unit();
        adopt(spec.classes());
    }

    /** Goes on from a copy of a linear model. */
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

    /** Sets the rule up for the present state and scaling. */
    private void adopt(Classes classes) {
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

    /** Takes on some classes, among which are all the present ones. */
    public void extend(Classes more) {
        state = StartingState.withClasses(state, spec.classes(), spec.with(more, spec.scaling()));
        rowsOfClass = new long[0];
        balancedRows = 0;
        balancedClasses = 0;
        if (calibration != null) {
            calibration = new RunningCalibration(
                    RunningCalibration.extended(calibration.current(), spec.classes(), more), more.planes());
        }
        adopt(more);
    }

    /** Counts the weight of a row before it is learned. Under an automatic margin, weights are divided by the mean of those counted so far. */
    public void announce(float weight) {
        totalWeight += weight;
        weightCount++;
    }

    /** Learns the row in the buffer, and changes that. The row {@code isNew} unless the scaling was learned from it. */
    public void learn(int label, float weight, boolean isNew) {
        if (rows == 0) {
            state.shortenMean(
                    spec.seen().rows()); // a row that was visited in many epochs counts as one, like those to come
        }
        float damping = scaling.apply(row, isNew);
        makeRoomForColumns();
        boolean isWatched = isNew && state.keepsMean() && drift.wants(label);
        if (isWatched || calibration != null) {
            view.moveTo(0);
            state.score(view, last, mean);
        }
        if (calibration != null) {
            calibration.learn(label, mean, unit);
        }
        if (isWatched && drift.hears(label, last, mean)) {
            state.restart();
            if (calibration != null) {
                calibration.restart();
            }
            restarts++;
        }
        onlyRow.labels[0] = label;
        onlyWeight[0] = (learnsMargin ? (float) (weight / (totalWeight / (double) weightCount)) : weight)
                * (balances ? balance(label) : 1)
                * damping;
        if (damping > 0) { // a row so long that it counts for nothing could still overflow a step
            rule.run(onlyRow, onlyWeight, state.visits++, null);
        }
        if (++rows % epochRows == 0 && penalties.areOn()) {
            penalties.apply(state);
        }
        scaling.settle();
    }

    /** Counts the row in the buffer for the scale, and learns nothing else from it. */
    void observe() {
        scaling.apply(row, true);
        scaling.settle();
    }

    void refreshScale() {
        scaling.refreshAll();
    }

    /** Returns how often the mean has started anew. */
    public int restarts() {
        return restarts;
    }

    private void makeRoomForColumns() {
        if (state.weights.width < scaling.current().width()) {
            state = state.withColumns(scaling.current().width(), state.weights.width, column -> column);
            adopt(spec.classes());
        }
    }

    private float balance(int label) {
        balancedClasses += rowsOfClass[label]++ == 0 ? 1 : 0;
        return (float) ((double) ++balancedRows / ((double) balancedClasses * (double) rowsOfClass[label]));
    }

    private void rescaled(int column, double shrink, double shift) {
        makeRoomForColumns();
        state.rescale(column, shrink, shift);
    }

    /** Copies the model as it stands. */
    public TrainedModel model(History history) {
        scaling.grow();
        makeRoomForColumns();
        RunningScaling.Frozen frozen = scaling.frozen();
        ModelSpec own = new ModelSpec(
                frozen.columns(), spec.classes(), frozen.scaling(), spec.settings(), spec.margin(), frozen.seen());
        LinearState copy = state.withColumns(
                frozen.scaling().width(), frozen.targets().length, column -> frozen.targets()[column]);
        return new TrainedModel(
                own,
                history,
                Penalties.of(own, epochRows).learned(copy),
                calibration == null ? null : calibration.current());
    }
}
