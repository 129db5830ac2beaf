package dev.perceptron.learn;

import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.SparseVector;
import dev.perceptron.rows.Tile;
import dev.perceptron.simd.Routines;
import java.util.List;

/** A kernel between a set of rows and the rows of a tile, in float, with the same bits on every backend. */
final class Kernel {
    private final KernelType type;
    private final float gamma;
    private final int degree;
    private final float coef0;

    private final float[] norms;

    /** One divisor for all columns goes into gamma, and so leaves whole numbers whole. */
    Kernel(Options options, double gamma, SparseRows rows) {
        type = options.kernel();
        this.gamma = (float) (gamma / options.biasStep());
        degree = (int) options.number(Option.DEGREE);
        coef0 = (float) options.number(Option.COEF0);

        norms = new float[rows.count()];
        for (int row = 0; row < norms.length; row++) {
            norms[row] = SparseVector.of(rows, row).norm();
        }
    }

    /**
     * Returns the gamma that was asked for, or one that makes a typical exponent 3 (rbf: two rows lie twice the total
     * variance apart) or a typical row's product with itself 1 (poly).
     */
    static double gamma(Options options, SparseRows rows) {
        if (options.kernel() == KernelType.LINEAR) {
            return 0;
        }
        if (options.isOn(Option.GAMMA)) {
            return options.number(Option.GAMMA);
        }
        ColumnStatistics statistics = new ColumnStatistics(rows, rows.width());
        boolean rbf = options.kernel() == KernelType.RBF;
        double total = rbf ? statistics.totalVariance() : statistics.meanSquaredLength();
        return total == 0 ? 1 : (rbf ? 1.5 : 1) * options.biasStep() / total;
    }

    /** Leaves in a tile's results the kernel of each of its rows with {@code size} others, from {@code first} on. */
    void values(Routines routines, List<SparseVector> others, int first, int size, Tile tile) {
        tile.dots(routines, others, first, size);
        float[] dots = tile.results();
        for (int i = 0; i < size; i++) {
            int at = Tile.result(i);
            if (type == KernelType.RBF) {
                routines.gaussian(gamma, others.get(first + i).norm(), tile.norms(), dots, at, tile.count());
            } else if (type == KernelType.POLY) {
                for (int r = at; r < at + tile.count(); r++) {
                    dots[r] = polynomial(dots[r]);
                }
            }
        }
    }

    float norm(int row) {
        return norms[row];
    }

    private float polynomial(float dot) {
        float base = gamma * dot + coef0;
        float power = base;
        for (int i = 1; i < degree; i++) {
            power *= base;
        }
        return power;
    }

    /** Returns a generous bound on the kernel of any two of the rows; not finite if a float cannot hold it. */
    double bound() {
        float longest = 0;
        for (float norm : norms) {
            longest = Math.max(longest, 2 * norm);
        }
        if (type == KernelType.RBF) {
            return Float.isFinite(longest) && Float.isFinite(gamma) ? 2 : Double.POSITIVE_INFINITY;
        }
        return type == KernelType.POLY ? 2.0 * polynomial(longest / 1.99f) : longest;
    }
}
