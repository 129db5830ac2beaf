package dev.perceptron.internal.predict;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.score.DefinedScores;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.Scorers;
import dev.perceptron.internal.score.SupportVectors;
import dev.perceptron.internal.score.Tile;
import dev.perceptron.internal.train.LikelyLoops;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.RowOrder;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.internal.vector.WarmUp;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings many raw rows to a model's scorers, on several threads. Rows are scaled on their way, and never copied. */
public final class Predictor {
    /** Threads take rows in chunks of this many, a whole number of tiles, blocks and groups. */
    private static final int CHUNK = 3 * Routines.TILE;

    /** Does something with member {@code i}, which is the scorer's current row. */
    public interface RowAction {
        void accept(Scorer scorer, int i);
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

    /** Scaled rows, and what will score them. */
    private record Job(RowSource rows, boolean isDense, Routines routines, int threads) {}

    private Job job(MemoryExamples given, int members, Settings how, boolean needsScores) {
        MemoryExamples data = spec.matched(given);
        if (learned instanceof Learned.Dual dual) {
            double work = (dual.vectors().stored() + 20.0 * dual.vectors().count()) * members;
            int threads = Workers.worthwhile(Tile.affordable(how.threadLimit(), dual.vectors()), work);
            return new Job(
                    spec.forKernel(data), false, Backends.routines(how.backend(), work, Set.of(WarmUp.DUAL)), threads);
        }
        // One pass does not repay a change of layout, unless it is asked for.
        Scaling scaling = spec.scaling();
        boolean isAsGiven = scaling.leavesAlone(data.rows());
        Rows raw = how.layout() == Layout.AUTO || !isAsGiven
                ? data.rows()
                : data.layouts().in(how.layout(), how.threadLimit());
        double work = (double) raw.stored() * spec.classes().planes() * members / Math.max(1, raw.count());
        return new Job(
                isAsGiven ? raw : raw.map(scaling.width(), scaling::apply),
                raw instanceof DenseRows
                        && !scaling.words.exist()
                        && scaling.keepsAllColumns()
                        && raw.width() == scaling.width(),
                Backends.routines(
                        how.backend(),
                        work,
                        needsScores && raw instanceof DenseRows
                                ? Set.of(WarmUp.DEFINED)
                                : LikelyLoops.ofPrediction(
                                        spec.settings(),
                                        raw.layout(),
                                        spec.classes().planes())),
                Workers.worthwhile(Workers.affordable(how.threadLimit(), 64.0 * scaling.width() + (4 << 20)), work));
    }

    /** Runs an action on each member, with the threads, backend and layout of {@code how}. */
    public void forEach(MemoryExamples data, int[] members, Settings how, RowAction action) {
        forEach(job(data, members.length, how, false), members, action);
    }

    private void forEach(Job job, int[] members, RowAction action) {
        SupportVectors vectors = supportVectors;
        Supplier<Scorer> scorers = vectors != null
                ? () -> vectors.scorer(job.rows(), job.routines())
                : Scorers.predicting(
                        job.rows(),
                        job.isDense(),
                        ((Learned.Linear) learned).weights(),
                        job.routines(),
                        members.length);
        int[] noLabels = new int[job.rows().count()];
        inChunks(job, members.length, scorers, (scorer, from) -> {
            Visits visits = new Visits(members, noLabels, end(from, members.length));
            for (int i = from; i < visits.end; i++) {
                scorer.moveTo(visits, i);
                action.accept(scorer, i);
            }
        });
    }

    private static <S> void inChunks(Job job, int rows, Supplier<S> space, ObjIntConsumer<S> fromRow) {
        try (Workers workers = new Workers(job.threads())) {
            workers.run(
                    (int) (((long) rows + CHUNK - 1) / CHUNK),
                    job.threads(),
                    space,
                    (own, chunk) -> fromRow.accept(own, chunk * CHUNK));
        }
    }

    private static int end(int from, int rows) {
        return from + Math.min(CHUNK, rows - from);
    }

    /** Returns how many of the members the model gets right. */
    public int correct(MemoryExamples data, int[] members, Settings how) {
        int[] classOf = spec.classes().byCode(data);
        LongAdder correct = new LongAdder();
        forEach(
                data,
                members,
                how,
                (scorer, i) -> correct.add(scorer.predict(unit) == classOf[data.labelCode(members[i])] ? 1 : 0));
        return correct.intValue();
    }

    /** Returns the scores of every row, row after row. */
    public double[] scores(MemoryExamples data, Settings how) {
        int planes = spec.classes().planes();
        double[] out = new double[Capacity.of((long) data.size() * planes)];
        Job job = job(data, data.size(), how, true);
        if (job.isDense() && learned instanceof Learned.Linear linear) {
            inChunks(
                    job,
                    data.size(),
                    () -> new DefinedScores(job.rows(), linear.weights(), job.routines()),
                    (defined, from) -> {
                        int end = end(from, data.size());
                        defined.write(from, end, out);
                        for (int i = from * planes; i < end * planes; i++) {
                            out[i] = TrainedModel.inUnits(unit, out[i]);
                        }
                    });
        } else {
            forEach(
                    job,
                    RowOrder.identity(data.size()),
                    (scorer, i) -> TrainedModel.writeScores(unit, scorer, out, i * planes));
        }
        return out;
    }
}
