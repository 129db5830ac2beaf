package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.rows.LayoutCache;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.score.Kernel;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.SupportVectors;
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
                ? MARGIN_IN_UPDATES * settings.rate() * fit.meanSquaredLength(scaling) / settings.shards()
                : Math.max(0, settings.margin());
        return new ModelSpec(columns, classes, scaling, settings, margin);
    }

    public ModelSpec withoutMargin() {
        return new ModelSpec(columns, classes, scaling, settings, 0);
    }

    public ModelSpec with(Classes newClasses, Scaling newScaling) {
        return new ModelSpec(columns, newClasses, newScaling, settings, margin);
    }
    /** Returns what a score of 1 in training stands for: the rate and a shared divisor stay out of the updates. */
    public double unit() {
        return settings.rate()
                / (settings.isCurved() ? 1 : scaling.updateScale().bias());
    }

    /** Returns the kernel on some scaled rows. */
    public Kernel kernel(double gamma, SparseRows rows) {
        return new Kernel(
                settings.kernel(), gamma / scaling.updateScale().bias(), settings.degree(), settings.coef0(), rows);
    }

    public SupportVectors supportVectors(Learned.Dual learned) {
        return new SupportVectors(learned, kernel(learned.gamma(), learned.vectors()));
    }
    /** Returns data as this model takes it, or refuses it if its features mean something else. */
    public MemoryExamples matched(MemoryExamples data) {
        return matched(columns, scaling::weighs, data);
    }

    /** Does the same for a model with these columns, in which the features that {@code weighs} accepts have weights. */
    public static MemoryExamples matched(Columns trained, IntPredicate weighs, MemoryExamples data) {
        requireSameColumns(trained, data.columns());
        Origins origins = new Origins(data.columns() instanceof Columns.Table ? new Columns.Indexed(1) : trained);
        if (!origins.exist()) {
            return data;
        }
        Rows moved = Layouts.arrange(
                data.rows().map(trained.width(), row -> origins.subtractFrom(row, weighs)), Layout.FLOATS, 1);
        return new MemoryExamples(
                new LayoutCache(moved, true), trained, data.labels(), data.labelNames(), data.weights(), data.notes());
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

    /** Rows as the weights meet them; member {@code i} is row {@code places[i]}. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Prepared(Rows rows, int[] places) {}

    /** Lays the members out for training: the data's own rows if scaling allows, else a copy. */
    public Prepared prepare(MemoryExamples data, int[] members) {
        if (scaling.leavesAlone(data.rows())) {
            return new Prepared(data.layouts().in(settings.layout(), settings.threadLimit()), members);
        }
        RowSource scaled = data.rows().select(members).map(scaling.width(), scaling::apply);
        return new Prepared(
                Layouts.arrange(scaled, settings.layout(), settings.threadLimit()), RowOrder.identity(members.length));
    }

    /** Returns the rows as a kernel meets them. */
    public RowSource forKernel(MemoryExamples data) {
        return data.rows().map(scaling.width(), scaling::applyAndDivide);
    }
}
