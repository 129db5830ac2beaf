package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.train.epochs.StartingState;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Stratified k-fold cross-validation of one or more trials (sets of settings), with the fits run in parallel.
 *
 * @param examples each has a label and a weight above 0
 */
public record CrossValidation(Columns columns, Examples examples, Execution execution) {
    /** Trains a trial on a fold's training rows, and evaluates it on the rest. Called from many threads at once. */
    public interface Task {
        void run(int trial, int fold, Splits.Split split, Execution execution);
    }

    /** Keeps only the examples that have a label and a weight above 0. */
    public static CrossValidation ofUsable(Columns columns, Examples all, Execution execution) {
        return new CrossValidation(columns, Splits.part(all, all.usableRows(), execution), execution);
    }

    /**
     * Runs the task for each trial and fold. All trials share the folds that {@code classes} and {@code seed} give. As
     * many tasks run at once as the threads and the heap allow, and the threads are divided evenly among them.
     */
    public void run(List<Settings> trials, int folds, Classes classes, long seed, Task task) {
        IntFunction<int[][]> splits = Splits.folds(examples, classes, folds, seed);
        int tasks = Math.multiplyExact(trials.size(), folds);
        int threads = execution.workers().threads();
        int concurrent = Workers.threadsFittingHeap(Math.min(tasks, threads), bytesPerTask(trials, classes.planes()));
        execution.workers().forEach(tasks, concurrent, number -> {
            try (Execution share = execution.withThreads(threads / concurrent)) {
                int fold = number % folds;
                task.run(number / folds, fold, Splits.Split.of(examples, splits.apply(fold), share), share);
            }
        });
    }

    /** Estimates a task's memory: two copies of the rows (split and scaled), the row order, statistics and weights. */
    private double bytesPerTask(List<Settings> trials, int planes) {
        int width = (int) Math.min(columns.width(), examples.rows().stored());
        double weights = trials.stream()
                .mapToDouble(trial -> StartingState.bytes(trial, planes, width))
                .max()
                .orElse(0);
        return 2.0 * examples.rows().bytes() + 32.0 * examples.count() + 48.0 * width + weights + (4 << 20);
    }
}
