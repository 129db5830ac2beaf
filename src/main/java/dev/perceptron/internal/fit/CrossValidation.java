package dev.perceptron.internal.fit;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.predict.TrainedModel;
import dev.perceptron.internal.primal.StartingState;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.train.Classes;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.train.Splits;
import dev.perceptron.learn.Option;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** Trains on all folds but one, for each fold and each of some trials, side by side. */
public final class CrossValidation {
    /** Takes the model of a trial that did not see a fold. Called from many threads. */
    public interface Judge {
        void judge(int trial, int fold, TrainedModel model, int[] heldOut);
    }

    private CrossValidation() {}

    /** Runs the trials on the folds, and the threads, that {@code base} gives. */
    public static void run(MemoryExamples data, Settings base, List<Settings> trials, int folds, Judge judge) {
        int[] rows = data.usableRows();
        if (folds > rows.length) {
            throw new IllegalArgumentException("`folds " + folds + "` is more than the " + rows.length + " rows");
        }
        List<String> labels = data.labelsOf(rows);
        Classes classes = Classes.forTraining(labels, data.size(), base.positive());
        IntFunction<Splits.Split> splits = Splits.folds(data, rows, classes, folds, base.seed());
        sideBySide(
                Math.multiplyExact(trials.size(), folds),
                base.threadLimit(),
                bytesPerTask(data, trials, classes),
                share -> {},
                (inner, task) -> {
                    Settings trial = trials.get(task / folds).with(Option.THREADS, Integer.toString(inner.threads()));
                    Splits.Split split = splits.apply(task % folds);
                    TrainedModel model = new Fit(trial, null, Fit.Observer.NONE, null, inner)
                            .run(data, split.training(), Classes.forTraining(labels, data.size(), trial.positive()))
                            .model();
                    judge.judge(task / folds, task % folds, model, split.heldOut());
                });
    }

    /** Runs as many tasks at once as the threads and the heap allow, and gives each its share of the threads. */
    static void sideBySide(
            int tasks, int threads, double bytesEach, DoubleConsumer progress, ObjIntConsumer<Workers> task) {
        int atOnce = Workers.affordable(Math.min(tasks, threads), bytesEach);
        try (Workers outer = new Workers(atOnce)) {
            outer.run(tasks, number -> {
                try (Workers inner = new Workers(threads / atOnce, progress)) {
                    task.accept(inner, number);
                }
            });
        }
    }

    /** A task may copy the rows to scale them, and has its own order, statistics, weights and scorer. */
    static double bytesPerTask(MemoryExamples data, List<Settings> trials, Classes classes) {
        int width = (int) Math.min(data.columns().width(), data.rows().stored());
        double weights = 0;
        for (Settings trial : trials) {
            weights = Math.max(weights, StartingState.bytes(trial, classes.planes(), width));
        }
        return data.rows().bytes() + 32.0 * data.size() + 48.0 * width + weights + (4 << 20);
    }
}
