package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.learn.KernelType;

/**
 * A kernel function (linear, polynomial or RBF), evaluated between sparse vectors and the rows of a {@link KernelTile}. It
 * works in float, and gives the same bits on every backend.
 */
public final class Kernel {
    private final KernelType type;
    private final float gamma;
    private final int degree;
    private final float coef0;
    private final float[] norms;

    /**
     * Creates a kernel, and computes the squared lengths of {@code rows}. A divisor that all columns share must be
     * folded into {@code gamma}: the rows are not divided by it, so that whole numbers stay exact.
     */
    public Kernel(KernelType type, double gamma, int degree, double coef0, SparseRows rows) {
        this.type = type;
        this.gamma = (float) gamma;
        this.degree = degree;
        this.coef0 = (float) coef0;
        norms = new float[rows.count()];
        for (int row = 0; row < norms.length; row++) {
            norms[row] = VectorList.norm(rows.values(), rows.firstValue(row), rows.entries(row));
        }
    }

    /**
     * Evaluates the kernel between the tile's rows and vector {@code first}, or the whole group that starts there.
     * Writes the values to {@link KernelTile#results}, and returns the number of vectors done.
     */
    public int values(Routines routines, VectorList vectors, int first, KernelTile tile) {
        int size = tile.dots(routines, vectors, first);
        float[] dots = tile.results();
        for (int i = 0; i < size; i++) {
            int offset = tile.result(i);
            if (type == KernelType.RBF) {
                routines.kernel(Routine.GAUSSIAN, 16L * tile.count())
                        .gaussian(gamma, vectors.get(first + i).norm(), tile.norms(), dots, offset, tile.count());
            } else if (type == KernelType.POLY) {
                for (int r = offset; r < offset + tile.count(); r++) {
                    dots[r] = polynomial(dots[r]);
                }
            }
        }
        return size;
    }

    /** Returns the squared length of a row. */
    public float norm(int row) {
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

    /** Returns a loose upper bound on the kernel of any two of the rows; not finite if a float may overflow. */
    public double bound() {
        float twiceMaxNorm = 0;
        for (float norm : norms) {
            twiceMaxNorm = Math.max(twiceMaxNorm, 2 * norm);
        }
        if (type == KernelType.RBF) {
            return Float.isFinite(twiceMaxNorm) && Float.isFinite(gamma) ? 2 : Double.POSITIVE_INFINITY;
        }
        return type == KernelType.POLY ? 2.0 * polynomial(twiceMaxNorm / 1.99f) : twiceMaxNorm;
    }
}
