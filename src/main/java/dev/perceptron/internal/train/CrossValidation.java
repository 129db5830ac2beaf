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

/** Stratified k-fold cross-validation of one or more trials (sets of settings), with the fits run in parallel. */
public final class CrossValidation {
    /** Evaluates a trial's model on the fold that was held out from it. Called from many threads at once. */
    public interface Evaluator {
        void judge(int trial, int fold, TrainedModel model, Examples heldOut, Execution execution);
    }

    /** Post-processes a fold's model before it is evaluated, for example by calibrating it. */
    public interface PostProcessor {
        PostProcessor NONE = (model, fit, training) -> model;

        TrainedModel apply(TrainedModel model, Fit fit, Examples training);
    }

    private final Columns columns;
    private final Examples examples;
    private final Execution execution;

    /** Keeps only the examples that have a label and a weight above 0. */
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

    /**
     * Trains each trial from scratch on each fold. All share the folds that the classes and seed of {@code base} give.
     */
    public void run(Settings base, List<Settings> trials, int folds, PostProcessor finish, Evaluator judge) {
        List<String> labels = counts().labels();
        if (folds > rows()) {
            throw new IllegalArgumentException("`folds " + folds + "` is more than the " + rows() + " rows");
        }
        Function<Settings, Classes> classes =
                settings -> Classes.forTraining(labels, rows(), settings.get(Setting.POSITIVE));
        List<Fit> fits = trials.stream()
                .map(trial -> new Fit(trial, null, OptionalDouble.empty(), Observer.NONE, execution))
                .toList();
        run(base, fits, classes, folds, finish, judge);
    }

    /** Runs as many fits at once as the threads and the heap allow, and divides the threads evenly among them. */
    void run(
            Settings base,
            List<Fit> trials,
            Function<Settings, Classes> classes,
            int folds,
            PostProcessor finish,
            Evaluator judge) {
        IntFunction<int[][]> splits = Splits.folds(examples, classes.apply(base), folds, base.get(Setting.SEED));
        int tasks = Math.multiplyExact(trials.size(), folds);
        int threads = execution.workers().threads();
        int concurrent = Workers.threadsFittingHeap(
                Math.min(tasks, threads),
                bytesPerTask(trials, classes.apply(base).planes()));
        execution.workers().forEach(tasks, concurrent, task -> {
            try (Execution share = execution.withThreads(threads / concurrent)) {
                Fit trial = trials.get(task / folds);
                Splits.Split split = Splits.Split.of(examples, splits.apply(task % folds), share);
                Fit fit = new Fit(trial.settings(), trial.start(), trial.margin(), trial.observer(), share);
                Classes trialClasses = classes.apply(trial.settings());
                TrainedModel model = fit.run(columns, split.training(), trialClasses, trial.observer())
                        .model();
                model = finish.apply(model, fit, split.training());
                judge.judge(task / folds, task % folds, model, split.heldOut(), share);
            }
        });
    }

    /** Estimates a task's memory: two copies of the rows (split and scaled), the row order, statistics and weights. */
    private double bytesPerTask(List<Fit> trials, int planes) {
        int width = (int) Math.min(columns.width(), examples.rows().stored());
        double weights = trials.stream()
                .mapToDouble(trial -> StartingState.bytes(trial.settings(), planes, width))
                .max()
                .orElse(0);
        return 2.0 * examples.rows().bytes() + 32.0 * rows() + 48.0 * width + weights + (4 << 20);
    }
}
