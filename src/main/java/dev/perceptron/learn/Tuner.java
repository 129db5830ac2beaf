package dev.perceptron.learn;

import dev.perceptron.data.Dataset;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.train.Calibrator;
import dev.perceptron.internal.train.CrossValidation;
import dev.perceptron.internal.train.epochs.LabelCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stratified, seeded k-fold cross-validation over a grid of options. Immutable. Every trial meets the same folds, and
 * scaling, fill values and the weights of words come from each fold's training part alone.
 */
public final class Tuner {
    private static final int MOST_TRIALS = 10_000;

    /**
     * One point of the grid.
     *
     * @param varied the values of the grid's options, by key
     * @param options the whole options
     * @param folds the accuracy on each held-out fold
     * @param score the mean of the tuner's metric over the folds
     */
    public record Trial(Map<String, String> varied, Options options, List<Double> folds, double score) {
        /** Describes a trial whose metric is the accuracy. */
        public Trial(Map<String, String> varied, Options options, List<Double> folds) {
            this(
                    varied,
                    options,
                    folds,
                    folds.stream().mapToDouble(fold -> fold).average().orElse(0));
        }
        /** Returns the mean accuracy over the folds. */
        public double accuracy() {
            return folds.stream().mapToDouble(fold -> fold).average().orElseThrow();
        }

        /** Returns the sample standard deviation of the folds' accuracies. */
        public double spread() {
            double mean = accuracy();
            return Math.sqrt(folds.stream()
                            .mapToDouble(fold -> (fold - mean) * (fold - mean))
                            .sum()
                    / (folds.size() - 1));
        }
    }

    /**
     * The outcome.
     *
     * @param trials every point of the grid, the last option varying fastest
     * @param best the first trial with the best score
     * @param measured the class that the score is about, if it is about one
     */
    public record Result(List<Trial> trials, Trial best, Optional<String> measured) {
        /** Describes an outcome whose score is about all classes. */
        public Result(List<Trial> trials, Trial best) {
            this(trials, best, Optional.empty());
        }
    }

    private final Options base;
    private final int folds;
    private final Metric metric;
    private final @Nullable String measured;
    private final boolean calibrates;
    private final Map<Option, List<String>> grid;

    /** Cross-validates {@code base} in {@code folds} folds. */
    public Tuner(Options base, int folds) {
        this(base, folds, Map.of(), Metric.ACCURACY, null, false);
        if (folds < 2) {
            throw new OptionException("`folds` must be at least 2, not " + folds);
        }
    }

    private Tuner(
            Options base,
            int folds,
            Map<Option, List<String>> grid,
            Metric metric,
            @Nullable String measured,
            boolean calibrates) {
        this.measured = measured;
        this.calibrates = calibrates;
        this.metric = metric;
        this.base = base;
        this.folds = folds;
        this.grid = grid;
    }

    /** Returns a tuner that also tries each of these values of an option. */
    public Tuner over(Option option, String... values) {
        if (!option.changesResult() || grid.containsKey(option) || values.length == 0) {
            throw new OptionException("`grid " + option.key() + "`"
                    + (option.changesResult()
                            ? " must be given once, with values"
                            : " is pointless: it never changes a result"));
        }
        Map<Option, List<String>> larger = new LinkedHashMap<>(grid);
        larger.put(
                option,
                Arrays.stream(values)
                        .map(value -> base.with(option, value).get(option))
                        .distinct()
                        .toList());
        return new Tuner(base, folds, larger, metric, measured, calibrates);
    }

    /** Returns a tuner whose best trial is the best at {@code other}, and not at accuracy. */
    public Tuner by(Metric other) {
        return new Tuner(base, folds, grid, other, null, calibrates);
    }

    /**
     * Does the same for the F1 or the average precision of one class.
     *
     * @throws OptionException for any other metric
     */
    public Tuner by(Metric other, String name) {
        if (!other.takesClass()) {
            throw new OptionException("`metric " + other.key() + "` is about all classes, and takes none");
        }
        return new Tuner(base, folds, grid, other, name, calibrates);
    }

    /** Returns a tuner that measures calibrated models, which decide by their probabilities. It takes about four times as long. */
    public Tuner calibrating() {
        return new Tuner(base, folds, grid, metric, measured, true);
    }

    /** Returns the class that the metric is about, or -1. */
    private int measuredAmong(Classes classes, LabelCounts counts) {
        boolean isMean = !metric.takesClass() || (metric == Metric.F1 && measured == null && classes.size() > 2);
        return isMean
                ? -1
                : classes.chosen(measured, classes.shares(counts.rowsByLabel()), "metric " + metric.key() + "=CLASS");
    }

    /**
     * Returns the options of every trial.
     *
     * @throws OptionException if any do not go together
     */
    public List<Options> trials() {
        List<Options> trials = List.of(base);
        for (Map.Entry<Option, List<String>> axis : grid.entrySet()) {
            if ((long) trials.size() * axis.getValue().size() > MOST_TRIALS) {
                throw new OptionException("the grid has more than " + MOST_TRIALS + " trials, which is the limit");
            }
            trials = trials.stream()
                    .flatMap(trial -> axis.getValue().stream().map(value -> trial.with(axis.getKey(), value)))
                    .toList();
        }
        trials.forEach(Options::check);
        return trials;
    }

    /** Runs every trial on every fold, side by side. */
    public Result run(Dataset data) {
        return run(data, done -> {});
    }

    /** Runs every trial on every fold, and tells {@code progress}, one call at a time, how many of those are done. */
    public Result run(Dataset data, IntConsumer progress) {
        List<Options> trials = trials();
        Contents contents = Contents.IN_MEMORY.unwrap(data);
        double[] accuracies = new double[Math.multiplyExact(trials.size(), Math.min(folds, data.size()))];
        double[] measures = new double[accuracies.length];
        int[] done = {0};
        List<Settings> settings = trials.stream().map(trial -> trial.settings).toList();
        LabelCounts counts = LabelCounts.ofUsable(contents.examples());
        List<Classes> classes = settings.stream()
                .map(own -> Classes.forTraining(counts.labels(), counts.rows(), own.get(Setting.POSITIVE)))
                .toList();
        int[] chosen =
                classes.stream().mapToInt(own -> measuredAmong(own, counts)).toArray();
        try (Execution all = base.settings.execution()) {
            new CrossValidation(contents.columns(), contents.examples(), all)
                    .run(
                            base.settings,
                            settings,
                            folds,
                            calibrates || metric == Metric.LOG_LOSS
                                    ? Calibrator::calibrated
                                    : CrossValidation.Finish.NONE,
                            (trial, fold, model, heldOut, execution) -> {
                                Predictor predictor = new Predictor(model);
                                int at = trial * folds + fold;
                                accuracies[at] = predictor.correct(heldOut, execution) / (double) heldOut.count();
                                measures[at] = metric == Metric.ACCURACY
                                        ? accuracies[at]
                                        : metric.of(
                                                new Evaluation(
                                                        model,
                                                        predictor,
                                                        heldOut,
                                                        metric == Metric.AVERAGE_PRECISION,
                                                        execution),
                                                chosen[trial]);
                                synchronized (done) {
                                    progress.accept(++done[0]);
                                }
                            });
        }
        return result(
                trials,
                accuracies,
                measures,
                chosen[0] < 0 ? null : classes.get(0).name(chosen[0]));
    }

    private Result result(List<Options> options, double[] accuracies, double[] measures, @Nullable String name) {
        List<Trial> trials = new ArrayList<>();
        int best = 0;
        for (int i = 0; i < options.size(); i++) {
            Map<String, String> varied = new LinkedHashMap<>();
            for (Option option : grid.keySet()) {
                varied.put(option.key(), options.get(i).get(option));
            }
            List<Double> own = Arrays.stream(accuracies, i * folds, (i + 1) * folds)
                    .boxed()
                    .toList();
            trials.add(new Trial(
                    Collections.unmodifiableMap(varied),
                    options.get(i),
                    own,
                    Arrays.stream(measures, i * folds, (i + 1) * folds)
                            .average()
                            .orElseThrow()));
            double gain = trials.get(i).score() - trials.get(best).score();
            best = (metric == Metric.LOG_LOSS ? gain < 0 : gain > 0) ? i : best;
        }
        return new Result(List.copyOf(trials), trials.get(best), Optional.ofNullable(name));
    }
}
