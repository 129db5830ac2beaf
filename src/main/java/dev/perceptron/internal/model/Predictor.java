package dev.perceptron.internal.model;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.score.Estimators;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.model.score.SupportVectors;
import dev.perceptron.internal.model.score.Tile;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings many raw rows to a model's scorers, on several threads. Rows are scaled on their way, and never copied. */
public final class Predictor {
    /** Threads take rows in chunks of this many. Their streams are an odd number of rows apart, and so seldom compete for one set of the cache. */
    private static final int CHUNK = 63 * Routines.BLOCK_ROWS;

    /** Does something with a row, which is the scorer's current one. */
    public interface RowAction {
        void accept(Scorer scorer, int row);
    }

    public final RowPredictor oneRow;
    public final Decision decision;
    public final double unit;

    private final ModelSpec spec;
    private final Learned learned;

    private final @Nullable SupportVectors supportVectors;

    public Predictor(TrainedModel model) {
        spec = model.spec();
        learned = model.learned();
        unit = model.unit();
        supportVectors = learned instanceof Learned.Dual dual ? spec.supportVectors(dual) : null;
        decision = new Decision(model);
        oneRow = new RowPredictor(model, decision, supportVectors);
    }

    /** Runs an action on each raw row, in no particular order. It is faster to say if the action {@code readsScores} of most rows. */
    public void forEach(Rows given, boolean readsScores, Execution execution, RowAction action) {
        if (supportVectors != null && learned instanceof Learned.Dual dual) {
            SupportVectors vectors = supportVectors;
            RowSource rows = spec.forKernel(given);
            int threads = execution
                    .workers()
                    .threadsFor((dual.vectors().stored() + 20.0 * dual.vectors().count()) * rows.count());
            visit(
                    rows.count(),
                    Tile.affordable(threads, dual.vectors()),
                    execution,
                    () -> vectors.scorer(rows, execution.routines()),
                    () -> true,
                    action);
            return;
        }
        Rows raw = laidOut(given, execution);
        RowSource rows = spec.scaling().applied(raw);
        Weights weights = ((Learned.Linear) learned).weights();
        Supplier<Scorer> scorers = () -> new Scorer(
                Estimators.fixed(rows, staysDense(raw), readsScores, weights, execution), execution.routines());
        visit(raw.count(), threadsFor(raw, weights, execution), execution, scorers, () -> true, action);
    }

    /** A change of layout takes longer than the one pass that it would speed up, so it is made only on request. */
    private Rows laidOut(Rows given, Execution execution) {
        return execution.layout() != Layout.AUTO && spec.scaling().applied(given) instanceof Rows
                ? given.arranged(execution)
                : given.fastestAtHand();
    }

    private boolean staysDense(Rows raw) {
        Scaling scaling = spec.scaling();
        return raw instanceof DenseRows
                && !scaling.words.exist()
                && scaling.keepsAllColumns()
                && raw.width() == scaling.width();
    }

    private static int threadsFor(Rows rows, Weights weights, Execution execution) {
        return Workers.affordable(
                execution.workers().threadsFor((double) rows.stored() * weights.planes),
                Estimators.fixedBytes(rows, weights));
    }

    /** Returns how many examples, which are scaled and labelled by class, some weights get wrong. May stop counting at {@code enough}. */
    public static int wrong(Examples examples, Weights weights, double unit, int enough, Execution execution) {
        Rows rows = examples.rows();
        LongAdder wrong = new LongAdder();
        Supplier<Scorer> scorers = () -> new Scorer(
                Estimators.fixed(rows, rows instanceof DenseRows, false, weights, execution), execution.routines());
        RowAction count = (scorer, row) -> {
            if (scorer.predict(unit) != examples.labels()[row]) {
                wrong.increment();
            }
        };
        visit(
                rows.count(),
                threadsFor(rows, weights, execution),
                execution,
                scorers,
                () -> wrong.sum() < enough,
                count);
        return wrong.intValue();
    }

    /** Visits the rows chunk by chunk, with a scorer for each thread, for as long as more are wanted. */
    private static void visit(
            int rows,
            int threads,
            Execution execution,
            Supplier<Scorer> scorers,
            BooleanSupplier wantsMore,
            RowAction action) {
        record Space(Scorer scorer, Visits visits) {}
        int chunks = (int) (((long) rows + CHUNK - 1) / CHUNK);
        execution
                .workers()
                .forEach(chunks, threads, () -> new Space(scorers.get(), new Visits(CHUNK)), (own, chunk) -> {
                    int from = chunk * CHUNK;
                    own.visits.spread(from, wantsMore.getAsBoolean() ? from + Math.min(CHUNK, rows - from) : from);
                    for (int i = 0; i < own.visits.end; i++) {
                        own.scorer.moveTo(own.visits, i);
                        action.accept(own.scorer, own.visits.order[i]);
                    }
                });
    }

    /** Returns how many raw examples the model gets right. */
    public int correct(Examples examples, Execution execution) {
        int[] classOf = spec.classes().byCode(examples.labelNames());
        LongAdder correct = new LongAdder();
        forEach(
                examples.rows(),
                decision.readsScores,
                execution,
                (scorer, row) -> correct.add(decision.of(scorer) == classOf[examples.label(row)] ? 1 : 0));
        return correct.intValue();
    }

    /** Returns the scores of every raw row, row after row. */
    public double[] scores(Rows given, Execution execution) {
        int planes = spec.classes().planes();
        double[] out = new double[Capacity.of((long) given.count() * planes)];
        forEach(given, true, execution, (scorer, row) -> TrainedModel.writeScores(unit, scorer, out, row * planes));
        return out;
    }
}
