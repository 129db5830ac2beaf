package dev.perceptron.internal.train;

import dev.perceptron.internal.features.RunningScaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.ColumnMajorPlanes;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.train.epochs.LearningRule;
import dev.perceptron.internal.train.epochs.Penalties;
import dev.perceptron.internal.train.epochs.StartingState;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.learn.History;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Learning row by row, once there is a scaling: weights that take on new classes and columns as they come. */
public final class OnlineFit implements ScalingFit.Listener {
    private final Row row;
    private final RowView view;
    private final Visits onlyRow = new Visits(new int[1], new int[1], 1);
    private final float[] onlyWeight = new float[1];
    private final RunningScaling scaling;

    /** Penalties are applied after every so many rows: an epoch of the model that learning went on from. */
    private final long epochRows;

    /** For balanced classes, the rows of each so far. */
    private final Map<Integer, Long> rowsOfClass = new HashMap<>();

    private ModelSpec spec;
    private LinearState state;
    private LearningRule rule;
    private final boolean learnsMargin;
    private long rows;

    // The sum of the weights that have been announced, and their number.
    private double totalWeight;
    private long weightCount;

    /** Takes {@code state} over, and the buffer that will hold each raw row. */
    public OnlineFit(ModelSpec spec, LinearState state, long epochRows, Row row) {
        this.row = row;
        view = RowView.of(row);
        scaling = new RunningScaling(spec.scaling(), this);
        this.epochRows = Math.max(1, epochRows);
        this.state = state;
        learnsMargin = spec.settings().learnsMargin();
        this.spec = spec;
        rule = adopt(spec.classes());
    }

    /** Returns the rule for the present state and scaling. */
    private LearningRule adopt(Classes classes) {
        spec = spec.with(classes, scaling.current());
        UpdateScale scale = spec.scaling().updateScale();
        UpdateSums sums = state.timeWeightedUpdates;
        Routines routines = new Routines(spec.settings().get(Setting.BACKEND));
        return new LearningRule(
                LearningRule.Kind.of(spec, 0),
                new ColumnMajorPlanes(view, state.weights, scale, routines),
                sums.areKept() ? (number, plane, amount) -> sums.add(view, plane, amount, scale, routines) : null,
                routines);
    }

    /** Counts the weight of a row before it is learned. Under an automatic margin, weights are divided by the mean of those counted so far. */
    public void announce(float weight) {
        totalWeight += weight;
        weightCount++;
    }

    /** Learns the row in the buffer, and changes that. The row {@code isNew} unless the scaling was learned from it. */
    public void learn(String label, float weight, boolean isNew) {
        scaling.apply(row, isNew);
        makeRoomForColumns();
        if (!spec.classes().knows(label)) {
            Classes more = spec.classes().plus(List.of(label));
            state = StartingState.withClasses(state, spec.classes(), spec.with(more, spec.scaling()));
            rule = adopt(more);
            rowsOfClass.clear();
        }
        int target = spec.classes().indexOf(label);
        onlyRow.labels[0] = target;
        onlyWeight[0] = (learnsMargin ? (float) (weight / (totalWeight / (double) weightCount)) : weight)
                * (spec.settings().get(Setting.CLASS_WEIGHT) ? balance(target) : 1);
        rule.run(onlyRow, onlyWeight, state.visits++, null);
        if (++rows % epochRows == 0 && Penalties.of(spec, epochRows).areOn()) {
            Penalties.of(spec, epochRows).apply(state);
        }
    }

    private void makeRoomForColumns() {
        if (state.weights.width < scaling.current().width()) {
            state = state.withColumns(scaling.current().width(), state.weights.width, column -> column);
            rule = adopt(spec.classes());
        }
    }

    private float balance(int target) {
        long own = rowsOfClass.merge(target, 1L, Long::sum);
        return (float) (rowsOfClass.merge(-1, 1L, Long::sum) / ((double) (rowsOfClass.size() - 1) * own));
    }

    @Override
    public void rescaled(int column, double shrink, double shift) {
        makeRoomForColumns();
        state.rescale(column, shrink, shift);
    }

    @Override
    public void outdated() {
        if (state.visits > rows && spec.margin() > 0) {
            // A margin has made the earlier weights long. Shorter ones give the same plane, and turn sooner.
            for (int column = 0; column < state.weights.width; column++) {
                state.rescale(column, 0.25, 0);
            }
            state.rescaleBias(0.25);
        }
        state.shortenMean(rows);
    }

    /** Copies the model as it stands. */
    public TrainedModel model(History history) {
        int[] targets = new int[scaling.used()];
        ModelSpec frozen = spec.with(spec.classes(), scaling.frozen(targets));
        LinearState copy = state.withColumns(targets.length, targets.length, column -> targets[column]);
        return new TrainedModel(frozen, history, Penalties.of(frozen, epochRows).learned(copy));
    }
}
