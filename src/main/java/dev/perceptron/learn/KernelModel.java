package dev.perceptron.learn;

import dev.perceptron.data.Dataset;
import dev.perceptron.rows.LinearPlanes;
import dev.perceptron.rows.Planes;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.RowSource;
import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.Step;
import dev.perceptron.rows.Tile;
import dev.perceptron.rows.Weights;
import dev.perceptron.simd.Backend;
import dev.perceptron.simd.Routines;
import java.util.Arrays;
import java.util.Optional;

/** A model whose scores are {@code Σ aᵢ K(xᵢ, x)} over the training rows that it got wrong, its support vectors. */
public final class KernelModel extends Model {
    private final Support support;

    KernelModel(Setup setup, History history, ModelState.Dual learned) {
        super(setup, history, learned.factor());
        support = new Support(setup.options(), learned);
    }

    /** Returns the number of support vectors. */
    public int supportVectors() {
        return support.learned.vectors().count();
    }

    /** Returns the kernel's gamma, given or taken from the data; 0 for the linear kernel. */
    public double gamma() {
        return support.learned.gamma();
    }

    /** Returns a support vector's coefficient in each plane. Support vectors are in the order of the training rows. */
    public double[] coefficients(int vector) {
        Row row = new Row();
        support.learned.coefficients().read(vector, row);
        float[] dense = row.toFloats(planes());
        double[] coefficients = new double[planes()];
        Arrays.setAll(
                coefficients,
                plane -> dense[plane] * support.learned.factor() * options().number(Option.RATE));
        return coefficients;
    }

    /** For the linear kernel, returns {@code w = Σ aᵢ xᵢ}; its scores equal this model's to rounding. */
    @Override
    public Optional<LinearModel> linearForm() {
        if (options().kernel() != KernelType.LINEAR) {
            return Optional.empty();
        }
        ModelState.Dual dual = support.learned;
        Weights sums = new Weights(planes(), setup.scaling().width(), true);
        LinearPlanes adder =
                LinearPlanes.bind(dual.vectors(), sums, Step.UNIT, Backend.SCALAR.routines(0), supportVectors());
        Row row = new Row();
        for (int vector = 0; vector < supportVectors(); vector++) {
            dual.coefficients().read(vector, row);
            for (int i = 0; i < row.size(); i++) {
                adder.tally(vector, row.columns()[i], row.values()[i]);
            }
        }
        Weights weights = new Weights(planes(), sums.width, false);
        for (int i = 0; i < sums.size(); i++) {
            weights.values[i] = (float) (sums.late[i] * setup.scaling().inverse(i / planes()));
        }
        System.arraycopy(dual.bias(), 0, weights.bias, 0, planes());
        // With no mean to carry on, these weights are a classic model's.
        Options primal = options().withKernel(KernelType.NONE).withRule(Rule.CLASSIC);
        Setup linear = new Setup(columns(), setup.classes(), setup.scaling(), primal);
        return Optional.of(new LinearModel(linear, history(), new ModelState.Linear(weights, dual.factor(), null, 0)));
    }

    @Override
    ModelState.Dual learned() {
        ModelState.Dual dual = support.learned;
        return new ModelState.Dual(
                dual.gamma(),
                SparseRows.copyOf(dual.vectors()),
                SparseRows.copyOf(dual.coefficients()),
                dual.bias().clone(),
                dual.factor());
    }

    @Override
    Binding bind(Dataset data, int[] members, Options how) {
        RowSource rows = setup.forKernel(data, members);
        double work = (support.learned.vectors().stored() + 20.0 * supportVectors()) * members.length;
        Routines routines = how.backend().routines(work);
        int threads = Math.min(how.threads(), Tile.affordable(support.learned.vectors()));
        return new Binding(() -> support.bind(rows, routines), RowOrder.identity(members.length), work, threads);
    }

    @Override
    Planes bind(Row buffer) {
        return support.bind(
                RowSource.of(1, setup.scaling().width(), (row, into) -> into.set(buffer)), Backend.SCALAR.routines(0));
    }

    @Override
    void prepare(Row row) {
        setup.scaling().applyAndDivide(row);
    }
}
