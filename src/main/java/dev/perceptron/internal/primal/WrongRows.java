package dev.perceptron.internal.primal;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.Scorers;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.EpochSource;
import dev.perceptron.internal.train.LikelyLoops;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Counts the training rows that some weights get wrong. */
public final class WrongRows {
    private WrongRows() {}

    /** May stop counting at {@code enough}. */
    public static int count(
            EpochSource source, Weights weights, double unit, Settings settings, Workers workers, int enough) {
        double work = source.stored() * weights.planes;
        int threads = Workers.worthwhile(workers.threads(), work);
        Routines routines = Backends.routines(
                settings.backend(), work, LikelyLoops.ofPrediction(settings, source.layout(), weights.planes));
        AtomicInteger wrong = new AtomicInteger();
        source.inOrder(window -> {
            int[] order = window.order();
            Supplier<Scorer> scorers = Scorers.predicting(
                    window.rows(), window.rows() instanceof DenseRows, weights, routines, order.length);
            workers.run(threads, threads, scorers, (scorer, part) -> {
                Visits visits =
                        new Visits(order, window.targets().labels(), Workers.share(order.length, part + 1, threads));
                int own = wrong.get() >= enough ? enough : 0;
                for (int i = Workers.share(order.length, part, threads); i < visits.end && own < enough; i++) {
                    scorer.moveTo(visits, i);
                    own += scorer.predict(unit) == visits.labels[order[i]] ? 0 : 1;
                }
                wrong.accumulateAndGet(own, (a, b) -> (int) Math.min(enough, (long) a + b));
            });
        });
        return wrong.get();
    }
}
