package dev.perceptron.learn;

import dev.perceptron.data.Dataset;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.train.Calibrator;
import dev.perceptron.internal.train.CrossValidation;
import dev.perceptron.internal.train.Fit;
import dev.perceptron.internal.train.Observer;
import dev.perceptron.internal.train.epochs.LabelCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A grid search over options, by stratified and seeded k-fold cross-validation. Immutable. Every trial uses the same
 * folds. Scaling, fill values and TF-IDF weights are computed from each fold's training rows only, so that they do not
 * leak from the held-out rows.
 */
public final class Tuner {
    private static final int MAX_TRIALS = 10_000;

    /**
     * The result for one combination of the grid's values.
     *
     * @param varied the values of the options in the grid, by key
     * @param options the complete options of this trial
     * @param folds the accuracy on each held-out fold
     * @param score the mean of the tuner's metric over the folds
     */
    public record Trial(Map<String, String> varied, Options options, List<Double> folds, double score) {
        /** Creates a trial whose score is its mean accuracy. */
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
     * The result of a grid search.
     *
     * @param trials every combination of the grid's values, with the last option varying fastest
     * @param best the first trial with the best score
     * @param measured the class that the metric was computed for, if it is a per-class metric
     */
    public record Result(List<Trial> trials, Trial best, Optional<String> measured) {
        /** Creates a result whose metric covers all classes. */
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

    /**
     * Creates a tuner with an empty grid, whose only trial is {@code base}. Add options to vary with {@link #over}.
     *
     * @throws OptionException if there are fewer than 2 folds
     */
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

    /**
     * Returns a tuner that also tries each of these values of an option, in every combination with the rest of the
     * grid.
     */
    public Tuner over(Option option, String... values) {
        if (!option.changesResult() || grid.containsKey(option) || values.length == 0) {
            throw new OptionException("`grid " + option.key() + "`"
                    + (option.changesResult()
                            ? " must be given once, with values"
                            : " is pointless: it never changes a result"));
        }
        Map<Option, List<String>> newGrid = new LinkedHashMap<>(grid);
        newGrid.put(
                option,
                Arrays.stream(values)
                        .map(value -> base.with(option, value).get(option))
                        .distinct()
                        .toList());
        return new Tuner(base, folds, newGrid, metric, measured, calibrates);
    }

    /** Returns a tuner that chooses the best trial by {@code metric}; the default is accuracy. */
    public Tuner by(Metric metric) {
        return new Tuner(base, folds, grid, metric, null, calibrates);
    }

    /**
     * Returns a tuner that chooses the best trial by the F1 or the average precision of the named class.
     *
     * @throws OptionException for any other metric
     */
    public Tuner by(Metric metric, String name) {
        if (!metric.takesClass()) {
            throw new OptionException("`metric " + metric.key() + "` is about all classes, and takes none");
        }
        return new Tuner(base, folds, grid, metric, name, calibrates);
    }

    /**
     * Returns a tuner that calibrates each model before measuring it, so that it predicts from probabilities. This
     * takes about four times as long.
     */
    public Tuner calibrating() {
        return new Tuner(base, folds, grid, metric, measured, true);
    }

    /** Returns the index of the class that the metric is computed for, or -1 if it covers all classes. */
    private int measuredClass(Classes classes, LabelCounts counts) {
        boolean isMean = !metric.takesClass() || (metric == Metric.F1 && measured == null && classes.size() > 2);
        return isMean
                ? -1
                : classes.targetClass(
                        measured, classes.shares(counts.rowsByLabel()), "metric " + metric.key() + "=CLASS");
    }

    /**
     * Returns the options of every trial.
     *
     * @throws OptionException if a trial's options conflict, or there are more than 10,000 trials
     */
    public List<Options> trials() {
        List<Options> trials = List.of(base);
        for (Map.Entry<Option, List<String>> axis : grid.entrySet()) {
            if ((long) trials.size() * axis.getValue().size() > MAX_TRIALS) {
                throw new OptionException("the grid has more than " + MAX_TRIALS + " trials, which is the limit");
            }
            trials = trials.stream()
                    .flatMap(trial -> axis.getValue().stream().map(value -> trial.with(axis.getKey(), value)))
                    .toList();
        }
        trials.forEach(Options::check);
        return trials;
    }

    /** Trains and measures every trial on every fold, in parallel. */
    public Result run(Dataset data) {
        return run(data, done -> {});
    }

    /**
     * Like {@link #run(Dataset)}, but calls {@code progress} with the number of models finished so far, out of trials ×
     * folds. The calls are never concurrent.
     */
    public Result run(Dataset data, IntConsumer progress) {
        List<Options> trials = trials();
        Contents contents = Contents.IN_MEMORY.unwrap(data);
        List<Settings> settings = trials.stream().map(trial -> trial.settings).toList();
        LabelCounts counts = LabelCounts.ofUsable(contents.examples());
        List<Classes> classes =
                settings.stream().map(trial -> classesOf(trial, counts)).toList();
        int[] measuredClasses = classes.stream()
                .mapToInt(ofTrial -> measuredClass(ofTrial, counts))
                .toArray();
        if (folds > counts.rows()) {
            throw new IllegalArgumentException("`folds " + folds + "` is more than the " + counts.rows() + " rows");
        }
        double[][] accuracies = new double[trials.size()][folds];
        double[][] scores = new double[trials.size()][folds];
        int[] done = {0};
        CrossValidation.Task task = (trial, fold, split, execution) -> {
            Fit fit = new Fit(settings.get(trial), null, OptionalDouble.empty(), Observer.NONE, execution);
            TrainedModel model = fit.run(contents.columns(), split.training(), classes.get(trial));
            if (calibrates || metric == Metric.LOG_LOSS) {
                model = Calibrator.calibrated(model, fit, split.training());
            }
            Predictor predictor = new Predictor(model);
            Examples heldOut = split.heldOut();
            accuracies[trial][fold] = predictor.correct(heldOut, execution) / (double) heldOut.count();
            boolean withCurves = metric == Metric.AVERAGE_PRECISION;
            scores[trial][fold] = metric == Metric.ACCURACY
                    ? accuracies[trial][fold]
                    : metric.of(
                            new Evaluation(model, predictor, heldOut, withCurves, execution), measuredClasses[trial]);
            synchronized (done) {
                progress.accept(++done[0]);
            }
        };
        try (Execution shared = base.settings.execution()) {
            CrossValidation.ofUsable(contents.columns(), contents.examples(), shared)
                    .run(settings, folds, classesOf(base.settings, counts), base.settings.get(Setting.SEED), task);
        }
        String className = measuredClasses[0] < 0 ? null : classes.get(0).name(measuredClasses[0]);
        return result(trials, accuracies, scores, className);
    }

    private static Classes classesOf(Settings settings, LabelCounts counts) {
        return Classes.forTraining(counts.labels(), counts.rows(), settings.get(Setting.POSITIVE));
    }

    private Result result(List<Options> options, double[][] accuracies, double[][] scores, @Nullable String name) {
        List<Trial> trials = new ArrayList<>();
        int best = 0;
        for (int i = 0; i < options.size(); i++) {
            Map<String, String> varied = new LinkedHashMap<>();
            for (Option option : grid.keySet()) {
                varied.put(option.key(), options.get(i).get(option));
            }
            List<Double> foldAccuracies = Arrays.stream(accuracies[i]).boxed().toList();
            double score = Arrays.stream(scores[i]).average().orElseThrow();
            trials.add(new Trial(Collections.unmodifiableMap(varied), options.get(i), foldAccuracies, score));
            double gain = score - trials.get(best).score();
            if (metric == Metric.LOG_LOSS ? gain < 0 : gain > 0) {
                best = i;
            }
        }
        return new Result(List.copyOf(trials), trials.get(best), Optional.ofNullable(name));
    }
}
