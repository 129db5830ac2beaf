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
 * A trained classifier. It takes raw features, and applies the scaling from training itself. Immutable, and safe to
 * share between threads.
 *
 * <p>A <em>plane</em> is one scoring function. With two classes there is one plane, and a score of 0 or more predicts
 * the second class. With more there is one plane per class, and the highest score wins; a tie goes to the earlier
 * class. A calibrated model predicts from its probabilities instead.
 *
 * <p>The {@code predict} and {@code scores} methods that take one row as arrays allocate nothing after a thread's first
 * calls.
 */
public abstract sealed class Model permits LinearModel, KernelModel {
    static {
        TrainedModel.FRONT.register(Model.class, Model::of, model -> model.inside);
    }

    final TrainedModel inside;
    private final Classes classes;
    private final Predictor predictor;

    /** Created on first use. */
    private volatile @Nullable Explainer explainer;

    Model(TrainedModel inside) {
        this.inside = inside;
        classes = inside.spec().classes();
        predictor = new Predictor(inside);
    }

    static Model of(TrainedModel inside) {
        return inside.learned() instanceof Learned.Linear ? new LinearModel(inside) : new KernelModel(inside);
    }

    /**
     * Returns the class names, sorted: by value if all are numbers, and otherwise as text. Scores and probabilities are
     * in this order.
     */
    public final List<String> classes() {
        return classes.names;
    }

    /**
     * Returns the class that a label in the data belongs to. That is the label as it was spelled in training, or 1 or
     * -1 if {@link Options#withPositive} was used. An unknown label is returned unchanged.
     */
    public final String classOf(String label) {
        int index = classes.indexOf(label);
        return index < 0 ? label : name(index);
    }

    /**
     * Returns the description of the features. Pass it to {@code DataFile.read} to encode other files in the same way
     * as the training data.
     */
    public final Columns columns() {
        return inside.spec().columns();
    }

    /** Returns the options that the model was trained with. */
    public final Options options() {
        return new Options(inside.spec().settings());
    }

    /** Returns how many epochs and rows the model was trained on, and why training ended. */
    public final History history() {
        return inside.history();
    }

    /** Returns the number of scores per row: 1 for two classes, and otherwise one per class. */
    public final int planes() {
        return classes.planes();
    }

    /**
     * Returns a name for a plane that says which class a high score favours, such as {@code class 3} or
     * {@code yes against no}.
     */
    public final String planeName(int plane) {
        return planes() == 1 ? name(1) + " against " + name(0) : "class " + name(plane);
    }

    /** Returns the model as weights and biases, or empty if it has a non-linear kernel. */
    public abstract Optional<LinearModel> linearForm();

    /**
     * Returns the class of a row of {@code columns().width()} features. If the model was trained on a table, NaN marks
     * a missing value.
     *
     * @throws IllegalArgumentException if the length is wrong, a value is infinite, or a column of the model needs more
     *     precision than a float has; use {@link #predict(Map)} for such a model
     */
    public final String predict(float... row) {
        return name(predictor.oneRow.predict(null, row, null));
    }

    /**
     * Returns the class of a sparse row. Indices may come in any order, and those not seen in training have no weight.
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
     * Returns the class of a record of raw values, which is encoded like a line of the training table. The keys are
     * column names, and other keys are ignored. A value is text, a number, a boolean, or null if it is missing.
     *
     * @throws IllegalArgumentException if a column's key is absent, a numeric column's value is not a number, or the
     *     model was not trained on a table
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

    /** Returns the class of every row. Only the threads, backend and layout of {@code speedOptions} are used. */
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

    /** Returns the {@link #planes} scores of every row in row-major order, using all cores. */
    public final double[] scores(Dataset data) {
        return scores(data, Options.defaults());
    }

    /** Like {@link #scores(Dataset)}, with the threads, backend and layout of {@code speedOptions}. */
    public final double[] scores(Dataset data, Options speedOptions) {
        try (Execution execution = speedOptions.settings.execution()) {
            return predictor.scores(matched(data).rows(), execution);
        }
    }

    /**
     * Returns the class of every row, given the result of {@link #scores(Dataset)}. Use it to get both scores and
     * classes without scoring the rows twice.
     *
     * @throws IllegalArgumentException if the number of scores is not a multiple of {@link #planes}
     */
    public final String[] classesOf(double[] scores) {
        int planes = planes();
        if (scores.length % planes != 0) {
            throw new IllegalArgumentException(scores.length + " scores do not make whole rows of " + planes);
        }
        String[] names = new String[scores.length / planes];
        double[] rowScores = new double[planes];
        for (int row = 0; row < names.length; row++) {
            System.arraycopy(scores, row * planes, rowScores, 0, planes);
            names[row] = name(predictor.decision.of(rowScores));
        }
        return names;
    }

    /**
     * Returns the mapping from scores to probabilities, if the model is calibrated; see {@link Trainer#calibrating}.
     */
    public final Optional<Calibration> calibration() {
        return Optional.ofNullable(inside.calibration());
    }

    /**
     * Returns, for each feature, the value that is substituted when it is missing. The array is empty unless the model
     * was trained on a table.
     */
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

    /**
     * Returns each class's probability for every row in row-major order, using all cores.
     *
     * @throws IllegalArgumentException if the model is not calibrated
     */
    public final double[] probabilities(Dataset data) {
        return probabilities(data, Options.defaults());
    }

    /** Like {@link #probabilities(Dataset)}, with the threads, backend and layout of {@code speedOptions}. */
    public final double[] probabilities(Dataset data, Options speedOptions) {
        return inside.requireCalibration().probabilities(scores(data, speedOptions), planes());
    }

    /**
     * Returns a model that predicts the second of two classes when its probability is at least {@code probability}.
     *
     * <p>If the second class has a non-numeric name and over two thirds of the training rows, the call is refused,
     * because the caller probably means the rare class. Name the class with {@link #withThreshold(String, double)}.
     *
     * @throws IllegalArgumentException in that case, or if the model is not calibrated or has more than two classes
     */
    public final Model withThreshold(double probability) {
        return of(new Threshold(null, probability).applyTo(inside));
    }

    /**
     * Returns a model that predicts the named class when its probability is at least {@code probability}, and otherwise
     * the best of the other classes. This replaces any earlier threshold.
     *
     * @throws IllegalArgumentException if the model is not calibrated, or has no such class
     */
    public final Model withThreshold(String name, double probability) {
        return of(new Threshold(Objects.requireNonNull(name), probability).applyTo(inside));
    }

    /**
     * Returns the minimum probability at which class number {@code c} is predicted. It is present if a threshold was
     * set for that class, and for both classes of a two-class model that predicts from probabilities.
     */
    public final OptionalDouble threshold(int c) {
        Decision decision = predictor.decision;
        boolean hasThreshold = Objects.checkIndex(c, classes.size()) == decision.thresholdClass
                || (decision.byProbability && planes() == 1);
        return hasThreshold ? OptionalDouble.of(decision.thresholdOf(c)) : OptionalDouble.empty();
    }

    /**
     * Breaks the prediction for a record down by feature; see {@link #predict(Map)}.
     *
     * @throws IllegalArgumentException if {@link #predict(Map)} would throw it, or the model has a non-linear kernel
     */
    public final Explanation explain(Map<String, ?> record) {
        return explainer().explain(record);
    }

    /**
     * Like {@link #explain(Map)}, for a row of a data set. {@link Explanation#unseen} is always empty, because unknown
     * values are dropped when a file is read; {@code DataFile.onUnseen} reports them.
     */
    public final Explanation explain(Dataset data, int row) {
        Contents contents = Contents.IN_MEMORY.unwrap(data);
        Examples example =
                contents.examples().subset(new int[] {Objects.checkIndex(row, data.size())}, Execution.on(1));
        Contents oneRow =
                new Contents(contents.columns(), List.of(), new Windows.InMemory(example), contents.additions());
        return explainer().explain(inside.spec().matched(oneRow).rows());
    }

    private Explainer explainer() {
        Explainer cached = explainer;
        if (cached == null) {
            Model linear = linearForm()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "only a linear model can explain a prediction, and this one has a curved kernel"));
            cached = new Explainer(linear.inside, predictor.oneRow);
            explainer = cached;
        }
        return cached;
    }

    /** Compares the predictions with the labels, using all cores. */
    public final Evaluation evaluate(Dataset data) {
        return evaluate(data, Options.defaults());
    }

    /**
     * Like {@link #evaluate(Dataset)}, with the threads, backend and layout of {@code speedOptions}.
     *
     * @throws IllegalArgumentException if the data has no labels
     */
    public final Evaluation evaluate(Dataset data, Options speedOptions) {
        return evaluate(data, speedOptions, false);
    }

    /**
     * Like {@link #evaluate(Dataset, Options)}, but also computes each class's curves and average precision when there
     * are more than two classes. That takes several times as long, and holds every score in memory.
     */
    public final Evaluation evaluateWithCurves(Dataset data, Options speedOptions) {
        return evaluate(data, speedOptions, true);
    }

    private Evaluation evaluate(Dataset data, Options speedOptions, boolean withCurves) {
        if (data.labelNames().isEmpty()) {
            throw new IllegalArgumentException("the data has no labels to compare the predictions with");
        }
        try (Execution execution = speedOptions.settings.execution()) {
            return new Evaluation(inside, predictor, matched(data), withCurves, execution);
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
