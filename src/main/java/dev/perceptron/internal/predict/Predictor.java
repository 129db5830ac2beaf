package dev.perceptron.internal.predict;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.parallel.Pool;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.SupportVectors;
import dev.perceptron.internal.score.Tile;
import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.RowOrder;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings raw rows to a model's scorer: many at once on several threads, or one at a time without allocating. */
public final class Predictor {
    /** Threads take rows in chunks of this many, a whole number of tiles. */
    private static final int CHUNK = 4 * Routines.TILE;

    /** Does something with member {@code i}, which is the scorer's row {@code row}. */
    public interface RowAction {
        void accept(Scorer scorer, int row, int i);
    }

    /** A buffer, and a scorer whose row 0 it is. */
    private record OneRow(Row row, Scorer scorer) {}

    private final ModelSpec spec;
    private final Learned learned;
    private final double unit;
    private final @Nullable SupportVectors supportVectors;
    private final Pool<OneRow> pool = new Pool<>(this::oneRow);

    public Predictor(TrainedModel model) {
        spec = model.spec();
        learned = model.learned();
        unit = model.unit();
        supportVectors = learned instanceof Learned.Dual dual ? spec.supportVectors(dual) : null;
    }

    private OneRow oneRow() {
        Row buffer = new Row();
        if (supportVectors != null) {
            RowSource source = RowSource.of(1, spec.scaling().width(), (row, into) -> into.set(buffer));
            return new OneRow(buffer, supportVectors.scorer(source, Backends.SCALAR));
        }
        Weights weights = ((Learned.Linear) learned).weights();
        return new OneRow(buffer, LinearScorer.of(buffer, weights, UpdateSums.NONE, UpdateScale.UNIT, Backends.SCALAR));
    }

    /** Returns the class of a row, dense if it has no {@code indices}, and writes its scores if there is room for them. */
    public int predict(int @Nullable [] indices, float[] values, double @Nullable [] scores) {
        OneRow own = pool.borrow();
        Row row = own.row();
        if (indices == null) {
            row.setFloats(values, spec.columns().width());
        } else {
            row.setEntries(indices, values);
        }
        if (supportVectors == null) {
            spec.scaling().apply(row);
            row.toSparse();
        } else {
            spec.scaling().applyAndDivide(row);
        }
        int best = own.scorer().predict(0);
        if (scores != null) {
            writeScores(own.scorer(), 0, scores, 0);
        }
        pool.giveBack(own);
        return best;
    }

    /** Writes the scores of the row last estimated. */
    public void writeScores(Scorer scorer, int row, double[] out, int offset) {
        for (int plane = 0; plane < scorer.count(); plane++) {
            out[offset + plane] = TrainedModel.inUnits(unit, scorer.definedScore(row, plane));
        }
    }

    /** Returns how many of the members the model gets right. */
    public int correct(MemoryExamples data, int[] members, Settings how) {
        int[] classOf = spec.classes().byCode(data);
        LongAdder correct = new LongAdder();
        forEach(
                data,
                members,
                how,
                (scorer, row, i) -> correct.add(scorer.predict(row) == classOf[data.labelCode(members[i])] ? 1 : 0));
        return correct.intValue();
    }

    /** Runs an action on each member, with the threads, backend and layout of {@code how}. */
    public void forEach(MemoryExamples data, int[] members, Settings how, RowAction action) {
        ModelSpec.requireSameColumns(spec.columns(), data.columns());
        if (learned instanceof Learned.Linear linear) {
            // One pass does not repay a change of layout, unless it is asked for.
            ModelSpec.Prepared prepared = spec.prepare(data, members, how.layout(), how.layout() != Layout.AUTO);
            Rows rows = prepared.rows();
            double work = (double) rows.stored() * linear.weights().planes * members.length / Math.max(1, rows.count());
            Routines routines = Backends.routines(how.backend(), work);
            int threads = Workers.affordable(how.threadLimit(), LinearScorer.bytes(linear.weights()));
            run(
                    () -> LinearScorer.of(rows, linear.weights(), routines, members.length),
                    prepared.places(),
                    Workers.worthwhile(threads, work),
                    action);
        } else if (learned instanceof Learned.Dual dual && supportVectors != null) {
            RowSource rows = spec.forKernel(data, members);
            double work = (dual.vectors().stored() + 20.0 * dual.vectors().count()) * members.length;
            Routines routines = Backends.routines(how.backend(), work);
            int threads = Tile.affordable(how.threadLimit(), dual.vectors());
            run(
                    () -> supportVectors.scorer(rows, routines),
                    RowOrder.identity(members.length),
                    Workers.worthwhile(threads, work),
                    action);
        }
    }

    private static void run(Supplier<Scorer> scorers, int[] places, int threads, RowAction action) {
        try (Workers workers = new Workers(threads)) {
            workers.run((places.length + CHUNK - 1) / CHUNK, threads, scorers, (scorer, chunk) -> {
                for (int i = chunk * CHUNK; i < Math.min((chunk + 1L) * CHUNK, places.length); i++) {
                    action.accept(scorer, places[i], i);
                }
            });
        }
    }
}
