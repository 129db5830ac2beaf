package dev.perceptron.internal.fit;

import dev.perceptron.internal.features.RunningScaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.predict.TrainedModel;
import dev.perceptron.internal.primal.Penalties;
import dev.perceptron.internal.primal.StartingState;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.score.ColumnMajorScorer;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.train.Classes;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.OnlineRule;
import dev.perceptron.internal.train.RowRule;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.RowByRowBackend;
import dev.perceptron.internal.vector.WarmUp;
import dev.perceptron.learn.History;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Learning row by row, once there is a scaling: weights that take on new classes and columns as they come. */
public final class OnlineFit implements ScalingFit.Listener {
    private final RowByRowBackend backend;
    private final RunningScaling scaling;

    /** Penalties are applied after every so many rows: an epoch of the model that learning went on from. */
    private final long epochRows;

    /** For balanced classes, the rows of each so far. */
    private final Map<Integer, Long> rowsOfClass = new HashMap<>();

    private ModelSpec spec;
    private LinearState state;
    private Routines routines = Routines.SCALAR;
    private ColumnMajorScorer scorer;
    private RowRule<ColumnMajorScorer> rule;
    private long rows;

    /** Takes {@code state} over. */
    public OnlineFit(ModelSpec spec, LinearState state, long epochRows) {
        scaling = new RunningScaling(spec.scaling(), this);
        this.epochRows = Math.max(1, epochRows);
        backend = new RowByRowBackend(
                spec.settings().backend(),
                Set.of(WarmUp.ONE_ROW, WarmUp.ROW_BOUND, WarmUp.ENTRIES, WarmUp.FLOAT_UPDATES, WarmUp.MEAN));
        this.state = state;
        this.spec = spec;
        scorer = adopt(spec.classes());
        rule = OnlineRule.of(spec, 0);
    }

    private ColumnMajorScorer adopt(Classes classes) {
        spec = spec.with(classes, scaling.current());
        return new ColumnMajorScorer(
                null,
                new Trainable(
                        state.weights, state.timeWeightedUpdates, spec.scaling().updateScale()),
                routines);
    }

    /** Learns a raw row, and changes the buffer. The row {@code isNew} unless the scaling was learned from it. */
    @SuppressWarnings("ReferenceEquality")
    public void learn(Row row, String label, float weight, boolean isNew) {
        Routines best = backend.routines((long) row.size() * state.weights.planes);
        if (best != routines) {
            routines = best;
            scorer = adopt(spec.classes());
        }
        scaling.apply(row, isNew);
        makeRoomForColumns();
        if (!spec.classes().knows(label)) {
            Classes more = spec.classes().plus(List.of(label));
            state = StartingState.withClasses(state, spec.classes(), spec.with(more, spec.scaling()));
            scorer = adopt(more);
            rule = OnlineRule.of(spec, 0);
            rowsOfClass.clear();
        }
        int target = spec.classes().indexOf(label);
        scorer.moveTo(row);
        rule.visit(scorer, target, spec.settings().balanced() ? weight * balance(target) : weight, state.visits++);
        if (++rows % epochRows == 0 && Penalties.of(spec, epochRows).areOn()) {
            Penalties.of(spec, epochRows).apply(state);
        }
    }

    private void makeRoomForColumns() {
        if (state.weights.width < scaling.current().width()) {
            state = state.withColumns(scaling.current().width(), state.weights.width, column -> column);
            scorer = adopt(spec.classes());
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
