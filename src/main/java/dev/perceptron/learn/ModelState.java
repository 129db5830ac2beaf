package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Labels;
import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of everything in a model, for model files. Internal.
 *
 * @param columns what the features mean
 * @param classes the classes, in order
 * @param options how it was trained
 * @param history how far
 * @param inputs the scaling
 * @param learned the weights or the support vectors
 */
@SuppressWarnings("ArrayRecordComponent")
public record ModelState(
        Columns columns, List<String> classes, Options options, History history, Inputs inputs, Learned learned) {

    /**
     * The scaling. An array that is not needed is empty.
     *
     * @param kept the raw columns that have weights, if not all do
     * @param fills what takes the place of a gap
     * @param centres what is subtracted
     * @param inverses 1 over each divisor
     */
    public record Inputs(int[] kept, float[] fills, float[] centres, float[] inverses) {}

    /** What training found. */
    public sealed interface Learned {
        /** Returns what the sums are multiplied by, besides the rate and the divisor: the rest of a mean's division. */
        double factor();
    }

    /**
     * What the primal form found.
     *
     * @param weights the weights that predict
     * @param factor see {@link Learned#factor}
     * @param last the last weights and their late sums, if the weights that predict are their mean
     * @param visits the rows visited so far
     */
    public record Linear(Weights weights, double factor, @Nullable Weights last, long visits) implements Learned {}

    /**
     * What the dual form found.
     *
     * @param gamma the kernel's scale, or 0 for the linear kernel
     * @param vectors the support vectors
     * @param coefficients for each support vector, its coefficient in each plane
     * @param bias each plane's bias
     * @param factor see {@link Learned#factor}
     */
    public record Dual(double gamma, SparseRows vectors, SparseRows coefficients, double[] bias, double factor)
            implements Learned {}

    /** Copies a model's state. */
    public static ModelState of(Model model) {
        Setup setup = model.setup;
        return new ModelState(
                setup.columns(),
                model.classes(),
                setup.options(),
                model.history(),
                setup.scaling().save(),
                model.learned());
    }

    /**
     * Builds the model, which takes over the learned arrays.
     *
     * @throws IllegalArgumentException if the parts do not fit together
     */
    public Model toModel() {
        options.check();
        Classes known = new Classes(classes.stream().map(Labels::canonical).toList(), options);
        require(!classes.isEmpty() && known.names.equals(classes), "the classes are not distinct and in order");
        Setup setup = new Setup(columns, known, Scaling.restore(columns.width(), inputs), options);
        require(learned.factor() > 0, "the factor is not positive");
        int width = setup.scaling().width();
        if (learned instanceof Linear linear) {
            Weights weights = linear.weights();
            require(options.kernel() == KernelType.NONE, "a kernel model has no support vectors");
            require(weights.planes == known.planes() && weights.width == width, "the weights do not match the columns");
            require((linear.last() != null) == (options.rule() == Rule.AVERAGED), "the state does not match the rule");
            require(linear.visits() >= 0, "the count of visits is negative");
            return new LinearModel(setup, history, linear);
        }
        Dual dual = (Dual) learned;
        require(options.kernel() != KernelType.NONE, "a linear model has support vectors");
        require(
                dual.vectors().width() == width
                        && dual.coefficients().width() == known.planes()
                        && dual.bias().length == known.planes()
                        && dual.vectors().count() == dual.coefficients().count()
                        && dual.gamma() >= 0,
                "the support vectors do not match the columns and classes");
        return new KernelModel(setup, history, dual);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
