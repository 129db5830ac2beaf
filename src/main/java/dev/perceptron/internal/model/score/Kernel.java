package dev.perceptron.internal.model.score;

import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.learn.KernelType;

/** A kernel between a set of rows and the rows of a tile, in float, with the same bits on every backend. */
public final class Kernel {
    private final KernelType type;
    private final float gamma;
    private final int degree;
    private final float coef0;
    private final float[] norms;

    /** Takes the gamma for rows that have not been divided by a shared divisor, which leaves whole numbers whole. */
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

    /** Leaves in a tile's results the kernel of its rows with some others, from {@code first} on; returns how many. */
    public int values(Routines routines, VectorList others, int first, Tile tile) {
        int size = tile.dots(routines, others, first);
        float[] dots = tile.results();
        for (int i = 0; i < size; i++) {
            int at = tile.result(i);
            if (type == KernelType.RBF) {
                routines.kernel(Routine.GAUSSIAN, 16L * tile.count())
                        .gaussian(gamma, others.get(first + i).norm(), tile.norms(), dots, at, tile.count());
            } else if (type == KernelType.POLY) {
                for (int r = at; r < at + tile.count(); r++) {
                    dots[r] = polynomial(dots[r]);
                }
            }
        }
        return size;
    }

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

    /** Returns a generous bound on the kernel of any two of the rows; not finite if a float cannot hold it. */
    public double bound() {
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
