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

/**
 * Everything about a model that is fixed before the first epoch.
 *
 * @param margin the margin in effect, whether it was set or automatic
 * @param seen statistics of the rows that the model has been trained on
 */
public record ModelSpec(
        Columns columns, Classes classes, Scaling scaling, Settings settings, double margin, TrainingStatistics seen) {
    /**
     * The automatic margin, in updates. One update by an average row raises that row's score by
     * {@code rate * mean squared length}. Averaging over shards divides each update by their number, so the margin is
     * divided too.
     */
    private static final double MARGIN_IN_UPDATES = 3;

    /**
     * Returns the spec of a new model. {@code rows} is the number of rows that {@code fit} covers, and
     * {@code labelHash}, a hash of their count for each label, goes into {@link TrainingStatistics#fingerprint}.
     */
    public static ModelSpec of(
            Columns columns,
            Classes classes,
            Scaling scaling,
            Settings settings,
            ScalingFit fit,
            int rows,
            int labelHash) {
        TrainingStatistics seen =
                keepsStatistics(settings) ? fit.seen(scaling, labelHash) : TrainingStatistics.of(rows, 0);
        return new ModelSpec(columns, classes, scaling, settings, marginFor(settings, seen.squaredLength()), seen);
    }

    /** Returns whether the model keeps {@link TrainingStatistics}, which only automatic scaling and averaging need. */
    public static boolean keepsStatistics(Settings settings) {
        return !settings.isOn(Setting.KERNEL) && (settings.get(Setting.SCALE).isAuto() || settings.isAveraged());
    }

    /** Returns the margin, given the mean squared length of the scaled rows. */
    public static double marginFor(Settings settings, double squaredLength) {
        return settings.hasAutoMargin()
                ? MARGIN_IN_UPDATES * settings.get(Setting.RATE) * squaredLength / settings.get(Setting.SHARDS)
                : Math.max(0, settings.get(Setting.MARGIN));
    }

    public ModelSpec withMargin(double newMargin) {
        return new ModelSpec(columns, classes, scaling, settings, newMargin, seen);
    }

    public ModelSpec with(Classes newClasses, Scaling newScaling) {
        return new ModelSpec(columns, newClasses, newScaling, settings, margin, seen);
    }

    /**
     * Returns the factor from training scores to the model's scores. The learning rate and any divisor that all columns
     * share are applied here, rather than in every update. The square of that divisor is the bias's step,
     * {@code updateScale().bias()}.
     */
    public double unit() {
        return settings.get(Setting.RATE)
                / (settings.hasNonlinearKernel() ? 1 : scaling.updateScale().bias());
    }

    /** Returns the model's kernel over the given scaled rows. */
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

    /** Returns an in-memory data set's examples in this model's columns. Throws if the columns are incompatible. */
    public Examples matched(Contents data) {
        return ((Windows.InMemory) matchedWindows(data)).examples();
    }

    /** Like {@link #matched}, for data in memory or on disk. Text values and terms that the model lacks are dropped. */
    public Windows matchedWindows(Contents data) {
        requireRelated(columns, data.columns());
        if (columns instanceof Columns.Table modelTable
                && data.columns() instanceof Columns.Table dataTable
                && !modelTable.equals(dataTable)) {
            int[] targets = IntStream.range(
                            0, dataTable.width() + data.additions().size())
                    .map(new VocabularyGrowth(modelTable, true).from(dataTable, data.additions(), false))
                    .toArray();
            return data.windows()
                    .map(examples -> examples.with(Rows.of(
                            examples.rows().map(modelTable.width(), row -> row.renumber(feature -> targets[feature])),
                            Execution.on(1))));
        }
        return data.windows()
                .map(examples -> subtractOrigins(columns, scaling::canHaveWeight, data.columns(), examples));
    }

    /**
     * Subtracts the model's column origins (the per-column offsets) from examples that were not read as a table.
     * {@code canHaveWeight} tells which features the model has weights for.
     */
    public static Examples subtractOrigins(
            Columns trained, IntPredicate canHaveWeight, Columns actual, Examples examples) {
        // A table's reader has already subtracted the origins, so use indexed columns, which have none.
        Origins origins = new Origins(actual instanceof Columns.Table ? new Columns.Indexed(1) : trained);
        return origins.exist()
                ? examples.with(Rows.of(
                        examples.rows().map(trained.width(), row -> origins.subtractFrom(row, canHaveWeight)),
                        Execution.on(1)))
                : examples;
    }

    /** Throws unless the data's features have the same meaning as the model's. */
    public static void requireRelated(Columns trained, Columns actual) {
        if (trained instanceof Columns.Table modelTable && actual instanceof Columns.Table dataTable) {
            if (!modelTable.equals(dataTable) && !VocabularyGrowth.areRelated(modelTable, dataTable)) {
                throw new IllegalArgumentException(
                        "the data has other columns or text values than the model; read it with read(model.columns())");
            }
        } else if (actual.width() != trained.width() && !(actual instanceof Columns.Indexed)) {
            throw new IllegalArgumentException(
                    "the data has " + actual.width() + " features, and the model " + trained.width());
        }
    }

    /**
     * Returns the rows scaled and laid out for training. They are copied only if the scaling or the layout needs it.
     */
    public static Rows scaled(Scaling scaling, Rows raw, Execution execution) {
        RowSource scaled = scaling.applied(raw);
        return scaled instanceof Rows same ? same.arranged(execution) : Rows.of(scaled, execution);
    }

    /**
     * Returns a view of the rows with the scaling's divisors applied too, since a kernel cannot fold them into updates.
     */
    public RowSource forKernel(Rows raw) {
        return raw.map(scaling.width(), scaling::applyAndDivide);
    }
}
