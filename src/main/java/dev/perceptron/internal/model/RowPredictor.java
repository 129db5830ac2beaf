package dev.perceptron.internal.model;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.score.ColumnMajorPlanes;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.OneRowPlanes;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.model.score.SupportVectors;
import dev.perceptron.internal.parallel.Pool;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Predicts one unscaled row at a time. It is thread-safe, and pools its buffers so that calls do not allocate. */
public final class RowPredictor {
    /** The buffers and scorers that one call borrows from the pool. */
    private final class Workspace {
        final Row row = new Row();
        final Visits onlyRow = new Visits(1);
        final Routines routines = new Routines(spec.settings().get(Setting.BACKEND));
        final Scorer scorer = supportVectors == null
                ? new Scorer(
                        new ColumnMajorPlanes(
                                RowView.of(row),
                                ((Learned.Linear) model.learned()).weights(),
                                UpdateScale.UNIT,
                                routines),
                        routines)
                : supportVectors.scorer(
                        RowSource.of(1, spec.scaling().width(), (number, into) -> into.set(row)), Routines.SCALAR);
        final RowBlock cells = new RowBlock(false);

        /**
         * A faster scorer for dense rows and many classes, which uses estimates. It is created on first use, since that
         * takes a pass over the weights.
         */
        @Nullable
        Scorer estimating;
    }

    private final TrainedModel model;
    private final ModelSpec spec;
    private final double unit;
    private final Decision decision;
    private final Origins origins;
    private final IntPredicate canHaveWeight;
    private final @Nullable SupportVectors supportVectors;
    private final Pool<Workspace> pool = new Pool<>(Workspace::new);

    /** Created on first use, since building its dictionaries is slow. */
    private volatile @Nullable TableEncoder cachedEncoder;

    RowPredictor(TrainedModel model, Decision decision, @Nullable SupportVectors supportVectors) {
        this.decision = decision;
        this.model = model;
        this.supportVectors = supportVectors;
        spec = model.spec();
        unit = model.unit();
        origins = new Origins(spec.columns());
        canHaveWeight = spec.scaling()::canHaveWeight;
    }

    /**
     * Returns a row's class, and writes its scores unless {@code scores} is null. A dense row has null {@code indices}.
     */
    public int predict(int @Nullable [] indices, float[] values, double @Nullable [] scores) {
        Workspace workspace = pool.borrow();
        if (indices == null) {
            workspace.row.setFloats(values, spec.columns().width(), workspace.routines);
        } else {
            workspace.row.setEntries(indices, values);
        }
        origins.subtractFrom(workspace.row, canHaveWeight);
        return scoreAndRelease(workspace, scores);
    }

    /** Predicts a record of raw values, keyed by column name. */
    public int predict(Map<String, ?> record, double @Nullable [] scores) {
        TableEncoder encoder = encoder();
        Workspace workspace = pool.borrow();
        encoder.encode(record, workspace.cells, workspace.row, null);
        return scoreAndRelease(workspace, scores);
    }

    /** Predicts a row from which the column origins have already been subtracted. */
    int predict(Row row, double[] scores) {
        Workspace workspace = pool.borrow();
        workspace.row.set(row);
        return scoreAndRelease(workspace, scores);
    }

    TableEncoder encoder() {
        TableEncoder encoder = cachedEncoder;
        if (encoder == null) {
            if (!(spec.columns() instanceof Columns.Table table)) {
                throw new IllegalArgumentException(
                        "the model was not trained on a table, so its features have no names; give it an array");
            }
            encoder = new TableEncoder(table, null, null);
            cachedEncoder = encoder;
        }
        return encoder;
    }

    private int scoreAndRelease(Workspace workspace, double @Nullable [] scores) {
        if (supportVectors == null) {
            spec.scaling().apply(workspace.row);
        } else {
            spec.scaling().applyAndDivide(workspace.row);
        }
        Scorer scorer = workspace.scorer;
        if (scores == null
                && !decision.readsScores
                && !workspace.row.isSparse()
                && scorer.planes() > Routines.LINE
                && model.learned() instanceof Learned.Linear linear) {
            if (workspace.estimating == null) {
                workspace.estimating = new Scorer(
                        new OneRowPlanes(workspace.row, linear.weights(), workspace.routines), workspace.routines);
            }
            scorer = workspace.estimating;
        }
        scorer.moveTo(workspace.onlyRow, 0);
        int best = decision.of(scorer);
        if (scores != null) {
            TrainedModel.writeScores(unit, workspace.scorer, scores, 0);
        }
        pool.giveBack(workspace);
        return best;
    }
}
