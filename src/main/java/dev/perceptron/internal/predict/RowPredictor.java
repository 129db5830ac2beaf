package dev.perceptron.internal.predict;

import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.RecordEncoder;
import dev.perceptron.internal.parallel.Pool;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.score.ColumnMajorScorer;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.SupportVectors;
import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.RowByRowBackend;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.internal.vector.WarmUp;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Scores one raw row at a time, from any thread, without allocating. */
public final class RowPredictor {
    /** What one call works with. */
    private static final class Space {
        final Row row = new Row();
        final Visits onlyRow = new Visits(new int[1], new int[0], 1);

        @Nullable
        Scorer scorer;

        @Nullable
        Routines routines;

        RecordEncoder.@Nullable Scratch cells;
    }

    private final TrainedModel model;
    private final ModelSpec spec;
    private final Learned learned;
    private final double unit;
    private final Origins origins;
    private final IntPredicate weighs;
    private final @Nullable SupportVectors supportVectors;
    private final RowByRowBackend backend;
    private final Pool<Space> pool = new Pool<>(Space::new);

    /** Made on first use, since a vocabulary takes a while. */
    private volatile @Nullable RecordEncoder records;

    RowPredictor(TrainedModel model, @Nullable SupportVectors supportVectors) {
        this.model = model;
        spec = model.spec();
        learned = model.learned();
        unit = model.unit();
        origins = new Origins(spec.columns());
        weighs = spec.scaling()::weighs;
        this.supportVectors = supportVectors;
        backend = new RowByRowBackend(
                spec.settings().backend(),
                Set.of(spec.classes().planes() > 1 ? WarmUp.ENTRIES : WarmUp.ONE_ROW, WarmUp.ROW_BOUND));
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
        RecordEncoder encoder = records;
        if (encoder == null) {
            encoder = new RecordEncoder(spec.columns());
            records = encoder;
        }
        Space own = pool.borrow();
        own.cells = own.cells == null ? encoder.new Scratch() : own.cells;
        encoder.encode(record, own.cells, own.row);
        return finish(own, scores);
    }

    private int finish(Space own, double @Nullable [] scores) {
        Scorer scorer = supportVectors == null ? linear(own) : dual(own, supportVectors);
        int best = model.decide(scorer);
        if (scores != null) {
            TrainedModel.writeScores(unit, scorer, scores, 0);
        }
        pool.giveBack(own);
        return best;
    }

    @SuppressWarnings("ReferenceEquality")
    private Scorer linear(Space own) {
        Weights weights = ((Learned.Linear) learned).weights();
        spec.scaling().apply(own.row);
        Routines routines = backend.routines((long) own.row.size() * weights.planes);
        if (own.scorer == null || own.routines != routines) {
            own.scorer = new ColumnMajorScorer(null, Trainable.fixed(weights), routines);
            own.routines = routines;
        }
        ((ColumnMajorScorer) own.scorer).moveTo(own.row);
        return own.scorer;
    }

    private Scorer dual(Space own, SupportVectors vectors) {
        spec.scaling().applyAndDivide(own.row);
        if (own.scorer == null) {
            own.scorer = vectors.scorer(
                    RowSource.of(1, spec.scaling().width(), (row, into) -> into.set(own.row)), Routines.SCALAR);
        }
        own.scorer.moveTo(own.onlyRow, 0);
        return own.scorer;
    }
}
