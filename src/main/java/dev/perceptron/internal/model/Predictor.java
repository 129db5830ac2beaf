package dev.perceptron.internal.model;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.score.DefinedScores;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings many raw rows to a model's scorers, on several threads. Rows are scaled on their way, and never copied. */
public final class Predictor {
    /** Threads take rows in chunks of this many, a whole number of tiles, blocks and groups. */
    private static final int CHUNK = 3 * Routines.TILE;

    /** Does something with a row, which is the scorer's current one. */
    public interface RowAction {
        void accept(Scorer scorer, int row);
    }

    public final RowPredictor oneRow;

    private final ModelSpec spec;
    private final Learned learned;
    private final double unit;
    private final @Nullable SupportVectors supportVectors;

    public Predictor(TrainedModel model) {
        spec = model.spec();
        learned = model.learned();
        unit = model.unit();
        supportVectors = learned instanceof Learned.Dual dual ? spec.supportVectors(dual) : null;
        oneRow = new RowPredictor(model, supportVectors);
    }

    /** Runs an action on each raw row. */
    public void forEach(Rows given, Execution execution, RowAction action) {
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
                    action);
            return;
        }
        Rows raw = laidOut(given, execution);
        Weights weights = ((Learned.Linear) learned).weights();
        visit(
                raw.count(),
                threadsFor(raw, weights, execution),
                execution,
                Estimators.predicting(spec.scaling().applied(raw), staysDense(raw), weights, execution),
                action);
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
                64.0 * weights.width + (4 << 20));
    }

    /** Returns how many examples, which are scaled and labelled by class, some weights get wrong. May stop counting at {@code enough}. */
    public static int wrong(Examples examples, Weights weights, double unit, int enough, Execution execution) {
        Rows rows = examples.rows();
        AtomicInteger wrong = new AtomicInteger();
        Supplier<Scorer> scorers = Estimators.predicting(rows, rows instanceof DenseRows, weights, execution);
        inChunks(rows.count(), threadsFor(rows, weights, execution), execution, scorers, (scorer, from, to) -> {
            int[] own = {0};
            visit(
                    scorer,
                    from,
                    wrong.get() < enough ? to : from,
                    (same, row) -> own[0] += scorer.predict(unit) == examples.labels()[row] ? 0 : 1);
            wrong.addAndGet(own[0]);
        });
        return wrong.get();
    }

    private static void visit(int rows, int threads, Execution execution, Supplier<Scorer> scorers, RowAction action) {
        inChunks(rows, threads, execution, scorers, (scorer, from, to) -> visit(scorer, from, to, action));
    }

    private static void visit(Scorer scorer, int from, int to, RowAction action) {
        Visits visits = Visits.of(from, to);
        for (int i = 0; i < visits.end; i++) {
            scorer.moveTo(visits, i);
            action.accept(scorer, from + i);
        }
    }

    private interface ChunkAction<S> {
        void accept(S space, int from, int to);
    }

    private static <S> void inChunks(
            int rows, int threads, Execution execution, Supplier<S> space, ChunkAction<S> action) {
        execution
                .workers()
                .forEach(
                        (int) (((long) rows + CHUNK - 1) / CHUNK),
                        threads,
                        space,
                        (own, chunk) -> action.accept(own, chunk * CHUNK, (int) Math.min(rows, (chunk + 1L) * CHUNK)));
    }

    /** Returns how many raw examples the model gets right. */
    public int correct(Examples examples, Execution execution) {
        int[] classOf = spec.classes().byCode(examples.labelNames());
        LongAdder correct = new LongAdder();
        forEach(
                examples.rows(),
                execution,
                (scorer, row) -> correct.add(scorer.predict(unit) == classOf[examples.label(row)] ? 1 : 0));
        return correct.intValue();
    }

    /** Returns the scores of every raw row, row after row. */
    public double[] scores(Rows given, Execution execution) {
        int planes = spec.classes().planes();
        double[] out = new double[Capacity.of((long) given.count() * planes)];
        if (!(learned instanceof Learned.Linear linear && staysDense(laidOut(given, execution)))) {
            forEach(given, execution, (scorer, row) -> TrainedModel.writeScores(unit, scorer, out, row * planes));
            return out;
        }
        Rows raw = laidOut(given, execution);
        Supplier<DefinedScores> scorers =
                () -> new DefinedScores(spec.scaling().applied(raw), linear.weights(), execution.routines());
        inChunks(raw.count(), threadsFor(raw, linear.weights(), execution), execution, scorers, (defined, from, to) -> {
            defined.write(from, to, out);
            for (int i = from * planes; i < to * planes; i++) {
                out[i] = TrainedModel.inUnits(unit, out[i]);
            }
        });
        return out;
    }
}
