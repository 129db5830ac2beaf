package dev.perceptron.internal.model;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.features.TrainingStatistics;
import dev.perceptron.internal.features.VocabularyGrowth;
import dev.perceptron.internal.model.score.Kernel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.SupportVectors;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.rows.Windows;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What is settled before the first epoch, and stays with the model. The {@code margin} is the one in force. */
public record ModelSpec(
        Columns columns, Classes classes, Scaling scaling, Settings settings, double margin, TrainingStatistics seen) {
    /** An automatic margin is what so many updates by an average row add to that row's own score. Averaging shards divides
     * each update by their number, and so the margin too.
     */
    private static final double MARGIN_IN_UPDATES = 3;

    /** Describes a model that is to train on the {@code rows} of {@code fit}, whose {@code labels} have some hash. */
    public static ModelSpec of(
            Columns columns,
            Classes classes,
            Scaling scaling,
            Settings settings,
            ScalingFit fit,
            int rows,
            int labels) {
        TrainingStatistics seen =
                keepsStatistics(settings) ? fit.seen(scaling, labels) : TrainingStatistics.of(rows, 0);
        return new ModelSpec(columns, classes, scaling, settings, marginFor(settings, seen.squaredLength()), seen);
    }

    /** Only a scale or a mean needs to know what a model has seen. */
    public static boolean keepsStatistics(Settings settings) {
        return !settings.isOn(Setting.KERNEL) && (settings.get(Setting.SCALE).isAuto() || settings.isAveraged());
    }

    /** Returns the margin for rows of some mean squared length. */
    public static double marginFor(Settings settings, double squaredLength) {
        return settings.learnsMargin()
                ? MARGIN_IN_UPDATES * settings.get(Setting.RATE) * squaredLength / settings.get(Setting.SHARDS)
                : Math.max(0, settings.get(Setting.MARGIN));
    }

    public ModelSpec withMargin(double other) {
        return new ModelSpec(columns, classes, scaling, settings, other, seen);
    }

    public ModelSpec with(Classes newClasses, Scaling newScaling) {
        return new ModelSpec(columns, newClasses, newScaling, settings, margin, seen);
    }
    /** Returns what a score of 1 in training stands for: the rate and a shared divisor stay out of the updates. */
    public double unit() {
        return settings.get(Setting.RATE)
                / (settings.isCurved() ? 1 : scaling.updateScale().bias());
    }

    /** Returns the kernel on some scaled rows. */
    public Kernel kernel(double gamma, SparseRows rows) {
        return new Kernel(
                settings.get(Setting.KERNEL),
                gamma / scaling.updateScale().bias(),
                settings.get(Setting.DEGREE),
                settings.get(Setting.COEF0),
                rows);
    }

    public SupportVectors supportVectors(Learned.Dual learned) {
        return new SupportVectors(learned, kernel(learned.gamma(), learned.vectors()));
    }
    /** Returns the examples of a data set as this model takes them, or refuses them if their features mean something else. */
    public Examples matched(Contents data) {
        return ((Windows.InMemory) matchedWindows(data)).examples();
    }

    /** Does the same for data in memory or on disk. Values and terms that the model lacks are left out. */
    public Windows matchedWindows(Contents data) {
        requireRelated(columns, data.columns());
        if (columns instanceof Columns.Table own
                && data.columns() instanceof Columns.Table given
                && !own.equals(given)) {
            int[] targets = IntStream.range(0, given.width() + data.additions().size())
                    .map(new VocabularyGrowth(own, true).from(given, data.additions(), false))
                    .toArray();
            return data.windows()
                    .map(examples -> examples.with(Rows.of(
                            examples.rows().map(own.width(), row -> row.renumber(feature -> targets[feature])),
                            Execution.on(1))));
        }
        return data.windows().map(examples -> lessOrigins(columns, scaling::weighs, data.columns(), examples));
    }

    /** Subtracts a model's origins from examples of raw floats. The features that {@code weighs} accepts have weights. */
    public static Examples lessOrigins(Columns trained, IntPredicate weighs, Columns given, Examples examples) {
        Origins origins = new Origins(given instanceof Columns.Table ? new Columns.Indexed(1) : trained);
        return origins.exist()
                ? examples.with(Rows.of(
                        examples.rows().map(trained.width(), row -> origins.subtractFrom(row, weighs)),
                        Execution.on(1)))
                : examples;
    }

    /** Refuses data whose features mean something else than a model's. */
    public static void requireRelated(Columns trained, Columns given) {
        if (trained instanceof Columns.Table own && given instanceof Columns.Table other) {
            if (!own.equals(other) && !VocabularyGrowth.areRelated(own, other)) {
                throw new IllegalArgumentException(
                        "the data has other columns or text values than the model; read it with read(model.columns())");
            }
        } else if (given.width() != trained.width() && !(given instanceof Columns.Indexed)) {
            throw new IllegalArgumentException(
                    "the data has " + given.width() + " features, and the model " + trained.width());
        }
    }

    /** Returns raw rows as the weights meet them, laid out for training: themselves if scaling allows, else a copy. */
    public static Rows scaled(Scaling scaling, Rows raw, Execution execution) {
        RowSource scaled = scaling.applied(raw);
        return scaled instanceof Rows same ? same.arranged(execution) : Rows.of(scaled, execution);
    }

    /** Returns raw rows as a kernel meets them. */
    public RowSource forKernel(Rows raw) {
        return raw.map(scaling.width(), scaling::applyAndDivide);
    }
}
