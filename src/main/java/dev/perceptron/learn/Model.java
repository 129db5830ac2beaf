package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.Decision;
import dev.perceptron.internal.model.Explainer;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Windows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A trained classifier that takes raw input. Immutable, and safe to share between threads.
 *
 * <p>With two classes a row has one score, and 0 or more means the second class. With more it has one per class, and the first of the highest wins. A calibrated model decides by its probabilities instead. The methods for one row allocate nothing after a thread's first calls.
 */
public abstract sealed class Model permits LinearModel, KernelModel {
    static {
        TrainedModel.FRONT.register(Model.class, Model::of, model -> model.inside);
    }

    final TrainedModel inside;
    private final Classes classes;
    private final Predictor predictor;

    /** Made on first use. */
    private volatile @Nullable Explainer explainer;

    Model(TrainedModel inside) {
        this.inside = inside;
        classes = inside.spec().classes();
        predictor = new Predictor(inside);
    }

    static Model of(TrainedModel inside) {
        return inside.learned() instanceof Learned.Linear ? new LinearModel(inside) : new KernelModel(inside);
    }

    /** Returns the classes, in their order. */
    public final List<String> classes() {
        return classes.names;
    }

    /** Returns the class that a label of the data stands for: itself, or 1 or -1 if positive labels were named. */
    public final String classOf(String label) {
        int index = classes.indexOf(label);
        return index < 0 ? label : name(index);
    }

    /** Returns what the features mean; read other files with this. */
    public final Columns columns() {
        return inside.spec().columns();
    }

    /** Returns the options that it was trained with. */
    public final Options options() {
        return new Options(inside.spec().settings());
    }

    /** Returns how far it was trained. */
    public final History history() {
        return inside.history();
    }

    /** Returns the number of scores of a row: 1 for two classes, else one per class. */
    public final int planes() {
        return classes.planes();
    }

    /** Says what a high score on a plane speaks for: {@code class 3}, or {@code yes against no}. */
    public final String planeName(int plane) {
        return planes() == 1 ? name(1) + " against " + name(0) : "class " + name(plane);
    }

    /** Returns the model as weights, unless its kernel is not linear. */
    public abstract Optional<LinearModel> linearForm();

    /**
     * Returns the class of a row of {@code columns().width()} features. NaN marks a gap, if the model came from CSV.
     *
     * @throws IllegalArgumentException if the length is wrong, a value is infinite, or a column of the model needs more
     *     precision than a float has; {@link #predict(Map)} takes such values
     */
    public final String predict(float... row) {
        return name(predictor.oneRow.predict(null, row, null));
    }

    /**
     * Returns the class of a sparse row. Indices may come in any order; those unseen in training weigh nothing.
     *
     * @throws IllegalArgumentException if an index is negative or repeats, or a value is not finite
     */
    public final String predict(int[] indices, float[] values) {
        return name(predictor.oneRow.predict(Objects.requireNonNull(indices), values, null));
    }

    /** Writes the {@link #planes} scores of a row to {@code out}. */
    public final void scores(float[] row, double[] out) {
        predictor.oneRow.predict(null, row, Objects.requireNonNull(out));
    }

    /** Writes the {@link #planes} scores of a sparse row to {@code out}. */
    public final void scores(int[] indices, float[] values, double[] out) {
        predictor.oneRow.predict(Objects.requireNonNull(indices), values, Objects.requireNonNull(out));
    }

    /**
     * Returns the class of a raw record, read as a line of the training table would be. The keys are column names, and other
     * keys are ignored. A value is text, a number, a boolean, or null for a gap.
     *
     * @throws IllegalArgumentException if a key is missing, a number is not one, or the model did not come from a table
     */
    public final String predict(Map<String, ?> record) {
        return name(predictor.oneRow.predict(record, null));
    }

    /** Returns the {@link #planes} scores of a raw record; see {@link #predict(Map)}. */
    public final double[] scores(Map<String, ?> record) {
        double[] scores = new double[planes()];
        predictor.oneRow.predict(record, scores);
        return scores;
    }

    /** Returns each class's probability for a raw record, if the model is calibrated; see {@link #predict(Map)}. */
    public final double[] probabilities(Map<String, ?> record) {
        return inside.requireCalibration().probabilities(scores(record), planes());
    }

    /** Returns the class of every row, using all cores. */
    public final String[] predict(Dataset data) {
        return predict(data, Options.defaults());
    }

    /** Returns the class of every row, on the threads, backend and layout of {@code speedOptions}. */
    public final String[] predict(Dataset data, Options speedOptions) {
        String[] names = new String[data.size()];
        try (Execution execution = speedOptions.settings.execution()) {
            predictor.forEach(
                    matched(data).rows(),
                    predictor.decision.readsScores,
                    execution,
                    (scorer, row) -> names[row] = name(predictor.decision.of(scorer)));
        }
        return names;
    }

    /** Returns the {@link #planes} scores of every row, row after row, using all cores. */
    public final double[] scores(Dataset data) {
        return scores(data, Options.defaults());
    }

    /** Returns the {@link #planes} scores of every row, on the threads, backend and layout of {@code speedOptions}. */
    public final double[] scores(Dataset data, Options speedOptions) {
        try (Execution execution = speedOptions.settings.execution()) {
            return predictor.scores(matched(data).rows(), execution);
        }
    }

    /**
     * Returns the class of every row, from its {@link #planes} scores as {@link #scores(Dataset)} gave them. A caller who wants both thus scores the
     * rows only once.
     *
     * @throws IllegalArgumentException if the scores do not make whole rows
     */
    public final String[] classesOf(double[] scores) {
        int planes = planes();
        if (scores.length % planes != 0) {
            throw new IllegalArgumentException(scores.length + " scores do not make whole rows of " + planes);
        }
        String[] names = new String[scores.length / planes];
        double[] own = new double[planes];
        for (int row = 0; row < names.length; row++) {
            System.arraycopy(scores, row * planes, own, 0, planes);
            names[row] = name(predictor.decision.of(own));
        }
        return names;
    }

    /** Returns the way from scores to probabilities, if the model has one; see {@link Trainer#calibrating}. */
    public final Optional<Calibration> calibration() {
        return Optional.ofNullable(inside.calibration());
    }

    /** Returns the value that fills a gap in each feature; none, unless the model came from a table. */
    public final double[] fills() {
        float[] fills = inside.spec().scaling().fills;
        double[] raw = new double[fills.length];
        Arrays.setAll(raw, feature -> fills[feature]);
        new Origins(columns()).addTo(raw);
        return raw;
    }

    /**
     * Returns each class's probability for a row.
     *
     * @throws IllegalArgumentException if the model is not calibrated
     */
    public final double[] probabilities(float... row) {
        double[] scores = new double[planes()];
        scores(row, scores);
        return inside.requireCalibration().probabilities(scores, planes());
    }

    /** Returns each class's probability for every row, row after row, using all cores. */
    public final double[] probabilities(Dataset data) {
        return probabilities(data, Options.defaults());
    }

    /** Does the same on the threads, backend and layout of {@code speedOptions}. */
    public final double[] probabilities(Dataset data, Options speedOptions) {
        return inside.requireCalibration().probabilities(scores(data, speedOptions), planes());
    }

    /**
     * Returns a model that predicts the second of two classes where its probability is at least {@code least}.
     *
     * @throws IllegalArgumentException if the model is not calibrated, has more classes, or its second is a word with over two thirds of the training rows
     */
    public final Model withThreshold(double least) {
        return of(new Threshold(null, least).setOn(inside));
    }

    /**
     * Returns a model that predicts a class where its probability is at least {@code least}, and elsewhere the best of the others. It replaces any earlier threshold.
     *
     * @throws IllegalArgumentException if the model is not calibrated, or has no such class
     */
    public final Model withThreshold(String name, double least) {
        return of(new Threshold(Objects.requireNonNull(name), least).setOn(inside));
    }

    /** Returns the probability from which class number {@code c} is predicted, if there is one: it was set, or the model decides between two classes by probability. */
    public final OptionalDouble threshold(int c) {
        Decision decision = predictor.decision;
        boolean hasOne = Objects.checkIndex(c, classes.size()) == decision.thresholdClass
                || (decision.byProbability && planes() == 1);
        return hasOne ? OptionalDouble.of(decision.thresholdOf(c)) : OptionalDouble.empty();
    }

    /**
     * Says why a raw record gets its class; see {@link #predict(Map)}.
     *
     * @throws IllegalArgumentException also if the model has a curved kernel
     */
    public final Explanation explain(Map<String, ?> record) {
        return explainer().explain(record);
    }

    /** Does the same for a row of a data set. It lists nothing as unseen, since reading drops such values; {@code DataFile.onUnseen} reports them. */
    public final Explanation explain(Dataset data, int row) {
        Contents contents = Contents.IN_MEMORY.unwrap(data);
        Examples only = contents.examples().subset(new int[] {Objects.checkIndex(row, data.size())}, Execution.on(1));
        Contents one = new Contents(contents.columns(), List.of(), new Windows.InMemory(only), contents.additions());
        return explainer().explain(inside.spec().matched(one).rows());
    }

    private Explainer explainer() {
        Explainer known = explainer;
        if (known == null) {
            Model linear = linearForm()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "only a linear model can explain a prediction, and this one has a curved kernel"));
            known = new Explainer(linear.inside, linear.predictor.oneRow);
            explainer = known;
        }
        return known;
    }

    /** Compares the predictions with the labels, using all cores. */
    public final Evaluation evaluate(Dataset data) {
        return evaluate(data, Options.defaults());
    }

    /**
     * Compares the predictions with the labels, on the threads, backend and layout of {@code speedOptions}.
     *
     * @throws IllegalArgumentException if the data has no labels
     */
    public final Evaluation evaluate(Dataset data, Options speedOptions) {
        return evaluate(data, speedOptions, false);
    }

    /** Does the same, and gives each of more than two classes its curves and average precision too. That takes several times as long, and holds every score. */
    public final Evaluation evaluateWithCurves(Dataset data, Options speedOptions) {
        return evaluate(data, speedOptions, true);
    }

    private Evaluation evaluate(Dataset data, Options speedOptions, boolean ranksAll) {
        if (data.labelNames().isEmpty()) {
            throw new IllegalArgumentException("the data has no labels to compare the predictions with");
        }
        try (Execution execution = speedOptions.settings.execution()) {
            return new Evaluation(inside, predictor, matched(data), ranksAll, execution);
        }
    }

    final Evaluation evaluate(Examples examples, Execution execution) {
        return new Evaluation(inside, predictor, examples, false, execution);
    }

    private Examples matched(Dataset data) {
        return inside.spec().matched(Contents.IN_MEMORY.unwrap(data));
    }

    private String name(int index) {
        return classes.name(index);
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + "[" + columns().width() + " features; classes " + classes
                + (inside.calibration() == null ? "]" : "; calibrated]");
    }
}
