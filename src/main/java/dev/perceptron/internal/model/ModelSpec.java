package dev.perceptron.internal.model;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.model.score.Kernel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.SupportVectors;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import java.util.function.IntPredicate;

/** What is settled before the first epoch, and stays with the model. The {@code margin} is the one in force. */
public record ModelSpec(Columns columns, Classes classes, Scaling scaling, Settings settings, double margin) {
    /**
     * An automatic margin is what so many updates by an average row add to that row's own score. Averaging shards divides
     * each update by their number, and so the margin too.
     */
    private static final double MARGIN_IN_UPDATES = 3;

    /** Describes a model that is to train on the rows of {@code fit}. */
    public static ModelSpec of(Columns columns, Classes classes, Scaling scaling, Settings settings, ScalingFit fit) {
        double margin = settings.learnsMargin()
                ? MARGIN_IN_UPDATES
                        * settings.get(Setting.RATE)
                        * fit.meanSquaredLength(scaling)
                        / settings.get(Setting.SHARDS)
                : Math.max(0, settings.get(Setting.MARGIN));
        return new ModelSpec(columns, classes, scaling, settings, margin);
    }

    public ModelSpec withMargin(double other) {
        return new ModelSpec(columns, classes, scaling, settings, other);
    }

    public ModelSpec with(Classes newClasses, Scaling newScaling) {
        return new ModelSpec(columns, newClasses, newScaling, settings, margin);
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
        return matched(columns, scaling::weighs, data);
    }

    /** Does the same for a model with these columns, in which the features that {@code weighs} accepts have weights. */
    public static Examples matched(Columns trained, IntPredicate weighs, Contents data) {
        requireSameColumns(trained, data.columns());
        Origins origins = new Origins(data.columns() instanceof Columns.Table ? new Columns.Indexed(1) : trained);
        if (!origins.exist()) {
            return data.examples();
        }
        RowSource moved = data.examples().rows().map(trained.width(), row -> origins.subtractFrom(row, weighs));
        return data.examples().with(Rows.of(moved, Execution.on(1)));
    }

    public static void requireSameColumns(Columns trained, Columns given) {
        if (trained instanceof Columns.Table && given instanceof Columns.Table) {
            if (!trained.equals(given)) {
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
