package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.epochs.LabelCounts;
import dev.perceptron.internal.train.epochs.StartingState;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Trains on all folds but one, for each fold and each of some trials, side by side. */
public final class CrossValidation {
    /** Takes the model of a trial that did not see a fold, and the threads to judge it with. Called from many threads. */
    public interface Judge {
        void judge(int trial, int fold, TrainedModel model, Examples heldOut, Execution execution);
    }

    /** Completes the model that a fit trained on a fold's training rows. */
    public interface Finish {
        Finish NONE = (model, fit, training) -> model;

        TrainedModel apply(TrainedModel model, Fit fit, Examples training);
    }

    private final Columns columns;
    private final Examples examples;
    private final Execution execution;

    /** Prepares to use the examples that have a label and a weight above 0. */
    public CrossValidation(Columns columns, Examples all, Execution execution) {
        this.columns = columns;
        this.execution = execution;
        examples = Splits.part(all, all.usableRows(), execution);
    }

    LabelCounts counts() {
        return LabelCounts.of(new Windows.InMemory(examples), execution);
    }

    int rows() {
        return examples.count();
    }

    /** Runs fresh trials on the folds that the classes and the seed of {@code base} give.  */
    public void run(Settings base, List<Settings> trials, int folds, Finish finish, Judge judge) {
        List<String> labels = counts().labels();
        if (folds > rows()) {
            throw new IllegalArgumentException("`folds " + folds + "` is more than the " + rows() + " rows");
        }
        Function<Settings, Classes> classes =
                settings -> Classes.forTraining(labels, rows(), settings.get(Setting.POSITIVE));
        run(
                base,
                trials.stream()
                        .map(trial -> new Fit(trial, null, OptionalDouble.empty(), Observer.NONE, execution))
                        .toList(),
                classes,
                folds,
                finish,
                judge);
    }

    /** Runs as many fits at once as the threads and the heap allow, and gives each its share of the threads. */
    void run(
            Settings base,
            List<Fit> trials,
            Function<Settings, Classes> classes,
            int folds,
            Finish finish,
            Judge judge) {
        IntFunction<int[][]> splits = Splits.folds(examples, classes.apply(base), folds, base.get(Setting.SEED));
        int tasks = Math.multiplyExact(trials.size(), folds);
        int threads = execution.workers().threads();
        int atOnce = Workers.affordable(
                Math.min(tasks, threads),
                bytesPerTask(trials, classes.apply(base).planes()));
        execution.workers().forEach(tasks, atOnce, task -> {
            try (Execution own = execution.withThreads(threads / atOnce)) {
                Fit trial = trials.get(task / folds);
                Splits.Split split = Splits.Split.of(examples, splits.apply(task % folds), own);
                Fit fit = new Fit(trial.settings(), trial.start(), trial.margin(), trial.observer(), own);
                TrainedModel model = fit.run(
                                columns, split.training(), classes.apply(trial.settings()), trial.observer())
                        .model();
                judge.judge(
                        task / folds, task % folds, finish.apply(model, fit, split.training()), split.heldOut(), own);
            }
        });
    }

    /** A task copies the rows, may copy them again to scale them, and has its own order, statistics and weights. */
    private double bytesPerTask(List<Fit> trials, int planes) {
        int width = (int) Math.min(columns.width(), examples.rows().stored());
        double weights = trials.stream()
                .mapToDouble(trial -> StartingState.bytes(trial.settings(), planes, width))
                .max()
                .orElse(0);
        return 2.0 * examples.rows().bytes() + 32.0 * rows() + 48.0 * width + weights + (4 << 20);
    }
}
