package dev.perceptron.learn;

import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.Tile;
import dev.perceptron.simd.Routines;
import java.util.Arrays;

/** A kernel between a set of rows and the rows of a tile, in float, with the same bits on every backend. */
final class Kernel {
    private final KernelType type;
    private final float gamma;
    private final int degree;
    private final float coef0;
    private final SparseRows rows;
    private final float[] norms;

    /** One divisor for all columns goes into gamma, and so leaves whole numbers whole. */
    Kernel(Options options, double gamma, SparseRows rows) {
        type = options.kernel();
        this.gamma = (float) (gamma / options.biasStep());
        degree = (int) options.number(Option.DEGREE);
        coef0 = (float) options.number(Option.COEF0);
        this.rows = rows;
        norms = new float[rows.count()];
        for (int row = 0; row < norms.length; row++) {
            norms[row] = Tile.norm(rows.values(), rows.firstValue(row), rows.firstValue(row) + rows.entries(row));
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
        ColumnStatistics statistics = new ColumnStatistics(rows.width());
        rows.forEach(statistics::add);
        boolean rbf = options.kernel() == KernelType.RBF;
        double total = 0;
        for (int column = 0; column < rows.width(); column++) {
            total += rbf ? statistics.variance(column) : statistics.squaresAround(column, 0) / rows.count();
        }
        return total == 0 ? 1 : (rbf ? 1.5 : 1) * options.biasStep() / total;
    }

    /** Writes the kernel of one of the rows with each row of a tile. */
    void values(Routines routines, int row, Tile tile, float[] out) {
        int from = rows.firstValue(row);
        tile.dots(routines, rows.columns(), rows.values(), from, from + rows.entries(row), out);
        finish(routines, row, tile, out);
    }

    /** Does the same from a copy of the row. */
    void values(Routines routines, Copy copy, Tile tile, float[] out) {
        tile.dots(routines, copy.columns(), copy.values(), 0, copy.columns().length, out);
        finish(routines, copy.row(), tile, out);
    }

    /** Copies made one after the other lie side by side in memory, where the rows themselves are scattered. */
    @SuppressWarnings("ArrayRecordComponent")
    record Copy(int row, int[] columns, float[] values) {}

    Copy copy(int row) {
        int from = rows.firstValue(row);
        int to = from + rows.entries(row);
        return new Copy(row, Arrays.copyOfRange(rows.columns(), from, to), Arrays.copyOfRange(rows.values(), from, to));
    }

    float norm(int row) {
        return norms[row];
    }

    private void finish(Routines routines, int row, Tile tile, float[] out) {
        if (type == KernelType.RBF) {
            routines.gaussian(gamma, norms[row], tile.norms(), out, tile.count());
        } else if (type == KernelType.POLY) {
            for (int r = 0; r < tile.count(); r++) {
                out[r] = polynomial(out[r]);
            }
        }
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
