package dev.perceptron.internal.model;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.score.ColumnMajorPlanes;
import dev.perceptron.internal.model.score.Estimators;
import dev.perceptron.internal.model.score.Learned;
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

/** Scores one raw row at a time, from any thread, without allocating. */
public final class RowPredictor {
    /** What one call works with. */
    private final class Space {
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

        /** Finds the class of a dense row among many, from estimates. It is made on first use, by a pass over the weights. */
        @Nullable
        Scorer estimating;
    }

    private final TrainedModel model;
    private final ModelSpec spec;
    private final double unit;
    private final Decision decision;
    private final Origins origins;
    private final IntPredicate weighs;
    private final @Nullable SupportVectors supportVectors;
    private final Pool<Space> pool = new Pool<>(Space::new);

    /** Made on first use, since the dictionaries take a while. */
    private volatile @Nullable TableEncoder records;

    RowPredictor(TrainedModel model, Decision decision, @Nullable SupportVectors supportVectors) {
        this.decision = decision;
        this.model = model;
        this.supportVectors = supportVectors;
        spec = model.spec();
        unit = model.unit();
        origins = new Origins(spec.columns());
        weighs = spec.scaling()::weighs;
    }

    /** Returns the class of a row, dense if it has no {@code indices}, and writes its scores if there is room for them. */
    public int predict(int @Nullable [] indices, float[] values, double @Nullable [] scores) {
        Space own = pool.borrow();
        if (indices == null) {
            own.row.setFloats(values, spec.columns().width());
        } else {
            own.row.setEntries(indices, values);
        }
        origins.subtractFrom(own.row, weighs);
        return finish(own, scores);
    }

    /** Does the same for raw values by column name. */
    public int predict(Map<String, ?> record, double @Nullable [] scores) {
        TableEncoder encoder = encoder();
        Space own = pool.borrow();
        encoder.encode(record, own.cells, own.row, null);
        return finish(own, scores);
    }

    /** Does the same for a row that is less its origins already. */
    int predict(Row row, double[] scores) {
        Space own = pool.borrow();
        own.row.set(row);
        return finish(own, scores);
    }

    TableEncoder encoder() {
        TableEncoder encoder = records;
        if (encoder == null) {
            if (!(spec.columns() instanceof Columns.Table table)) {
                throw new IllegalArgumentException(
                        "the model was not trained on a table, so its features have no names; give it an array");
            }
            encoder = new TableEncoder(table, null, null);
            records = encoder;
        }
        return encoder;
    }

    private int finish(Space own, double @Nullable [] scores) {
        if (supportVectors == null) {
            spec.scaling().apply(own.row);
        } else {
            spec.scaling().applyAndDivide(own.row);
        }
        Scorer scorer = own.scorer;
        if (scores == null
                && !decision.readsScores
                && !own.row.isSparse()
                && scorer.planes() > Routines.LINE
                && model.learned() instanceof Learned.Linear linear) {
            scorer = own.estimating != null
                    ? own.estimating
                    : new Scorer(Estimators.forOneRow(own.row, linear.weights(), own.routines), own.routines);
            own.estimating = scorer;
        }
        scorer.moveTo(own.onlyRow, 0);
        int best = decision.of(scorer);
        if (scores != null) {
            TrainedModel.writeScores(unit, own.scorer, scores, 0);
        }
        pool.giveBack(own);
        return best;
    }
}
