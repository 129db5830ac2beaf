package dev.perceptron.learn;

import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.rows.Row;
import java.util.Arrays;
import java.util.Optional;

/**
 * A model in the dual form, whose scores are {@code Σ aᵢ K(xᵢ, x)}. The sum is over the support vectors {@code xᵢ},
 * which are the training rows that caused an update.
 */
public final class KernelModel extends Model {
    private final Learned.Dual learned;

    KernelModel(TrainedModel inside) {
        super(inside);
        learned = (Learned.Dual) inside.learned();
    }

    /** Returns the number of support vectors. */
    public int supportVectors() {
        return learned.vectors().count();
    }

    /** Returns the kernel's gamma, whether it was set or derived from the data; 0 for the linear kernel. */
    public double gamma() {
        return learned.gamma();
    }

    /** Returns a support vector's coefficient in each plane. Support vectors are in the order of the training rows. */
    public double[] coefficients(int vector) {
        Row row = new Row();
        learned.coefficients().read(vector, row);
        float[] dense = row.toFloats(planes());
        double[] coefficients = new double[planes()];
        Arrays.setAll(
                coefficients,
                plane -> dense[plane]
                        * learned.factor()
                        * inside.spec().settings().get(Setting.RATE));
        return coefficients;
    }

    /**
     * Returns the equivalent model with weights {@code w = Σ aᵢ xᵢ} if the kernel is linear, and otherwise empty. Its
     * scores equal this model's up to rounding error.
     */
    @Override
    public Optional<LinearModel> linearForm() {
        return inside.spec().settings().hasNonlinearKernel()
                ? Optional.empty()
                : Optional.of(new LinearModel(inside.primalForm(learned)));
    }
}
