package dev.perceptron.internal.model;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.score.Estimators;
import dev.perceptron.internal.model.score.FixedWeights;
import dev.perceptron.internal.model.score.KernelTile;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.model.score.SupportVectors;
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
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Scores many unscaled rows with a model, on several threads. Rows are scaled as they are read, and are copied only if
 * the user asks for another layout.
 */
public final class Predictor {
    /**
     * The number of rows that a thread takes at a time. {@link Visits#spread} reads a chunk as streams that are 63 rows
     * apart. That is odd, so that the streams seldom map to the same cache set.
     */
    private static final int CHUNK = 63 * Routines.BLOCK_ROWS;

    /** A callback for each row, with a scorer that is positioned on that row. */
    public interface RowAction {
        void accept(Scorer scorer, int row);
    }

    public final RowPredictor oneRow;
    public final Decision decision;
    public final double unit;

    private final ModelSpec spec;
    private final Learned learned;

    // A model has one of these two.
    private final @Nullable SupportVectors supportVectors;
    private final @Nullable FixedWeights linear;

    public Predictor(TrainedModel model) {
        spec = model.spec();
        learned = model.learned();
        unit = model.unit();
        supportVectors = learned instanceof Learned.Dual dual ? spec.supportVectors(dual) : null;
        linear = learned instanceof Learned.Linear primal ? new FixedWeights(primal.weights()) : null;
        decision = new Decision(model);
        oneRow = new RowPredictor(model, decision, supportVectors);
    }

    /**
     * Calls {@code action} on each unscaled row, in no particular order. {@code readsScores} is a hint for speed: set
     * it if the action needs the exact scores of most rows.
     */
    public void forEach(Rows input, boolean readsScores, Execution execution, RowAction action) {
        if (supportVectors != null && learned instanceof Learned.Dual dual) {
            SupportVectors vectors = supportVectors;
            RowSource rows = spec.forKernel(input);
            double work = (dual.vectors().stored() + 20.0 * dual.vectors().count()) * rows.count();
            int threads = KernelTile.threadsFittingHeap(execution.workers().threadsFor(work), dual.vectors());
            Supplier<Scorer> scorers = () -> vectors.scorer(rows, execution.routines());
            visit(rows.count(), threads, execution, scorers, () -> true, action);
            return;
        }
        Rows raw = laidOut(input, execution);
        RowSource rows = spec.scaling().applied(raw);
        FixedWeights fixed = Objects.requireNonNull(linear);
        Supplier<Scorer> scorers = () -> new Scorer(
                Estimators.fixed(rows, staysDense(raw), readsScores, fixed, execution), execution.routines());
        visit(raw.count(), threadsFor(raw, fixed.weights, execution), execution, scorers, () -> true, action);
    }

    /**
     * Changes the layout only if the user asked for one, since that takes longer than the one pass it would speed up.
     */
    private Rows laidOut(Rows input, Execution execution) {
        return execution.layout() != Layout.AUTO && spec.scaling().applied(input) instanceof Rows
                ? input.arranged(execution)
                : input.fastestCached();
    }

    private boolean staysDense(Rows raw) {
        Scaling scaling = spec.scaling();
        return raw instanceof DenseRows
                && !scaling.words.exist()
                && scaling.keepsAllColumns()
                && raw.width() == scaling.width();
    }

    private static int threadsFor(Rows rows, Weights weights, Execution execution) {
        return Workers.threadsFittingHeap(
                execution.workers().threadsFor((double) rows.stored() * weights.planes),
                Estimators.fixedBytes(rows, weights));
    }

    /**
     * Returns how many examples the weights get wrong. They must be scaled and labelled by class index. May stop
     * counting at {@code limit}.
     */
    public static int wrong(Examples examples, Weights weights, double unit, int limit, Execution execution) {
        Rows rows = examples.rows();
        LongAdder wrong = new LongAdder();
        FixedWeights fixed = new FixedWeights(weights);
        Supplier<Scorer> scorers = () -> new Scorer(
                Estimators.fixed(rows, rows instanceof DenseRows, false, fixed, execution), execution.routines());
        RowAction count = (scorer, row) -> {
            if (scorer.predict(unit) != examples.labels()[row]) {
                wrong.increment();
            }
        };
        int threads = threadsFor(rows, weights, execution);
        visit(rows.count(), threads, execution, scorers, () -> wrong.sum() < limit, count);
        return wrong.intValue();
    }

    /**
     * Visits the rows in chunks, with one scorer for each thread. Skips chunks once {@code wantsMore} returns false.
     */
    private static void visit(
            int rows,
            int threads,
            Execution execution,
            Supplier<Scorer> scorers,
            BooleanSupplier wantsMore,
            RowAction action) {
        record ThreadState(Scorer scorer, Visits visits) {}
        int chunks = (int) (((long) rows + CHUNK - 1) / CHUNK);
        Supplier<ThreadState> newState = () -> new ThreadState(scorers.get(), new Visits(CHUNK));
        execution.workers().forEach(chunks, threads, newState, (state, chunk) -> {
            int from = chunk * CHUNK;
            state.visits.spread(from, wantsMore.getAsBoolean() ? from + Math.min(CHUNK, rows - from) : from);
            for (int i = 0; i < state.visits.end; i++) {
                state.scorer.moveTo(state.visits, i);
                action.accept(state.scorer, state.visits.order[i]);
            }
        });
    }

    /** Returns how many raw examples the model gets right. */
    public int correct(Examples examples, Execution execution) {
        int[] classOf = spec.classes().indicesOf(examples.labelNames());
        LongAdder correct = new LongAdder();
        forEach(
                examples.rows(),
                decision.readsScores,
                execution,
                (scorer, row) -> correct.add(decision.of(scorer) == classOf[examples.label(row)] ? 1 : 0));
        return correct.intValue();
    }

    /** Returns the scores of the unscaled rows, at {@code row * planes + plane}. */
    public double[] scores(Rows input, Execution execution) {
        int planes = spec.classes().planes();
        double[] out = new double[Capacity.of((long) input.count() * planes)];
        forEach(input, true, execution, (scorer, row) -> TrainedModel.writeScores(unit, scorer, out, row * planes));
        return out;
    }
}
