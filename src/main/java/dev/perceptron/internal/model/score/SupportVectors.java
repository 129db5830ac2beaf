package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/**
 * The support vectors of a kernel model. A row's score is {@code Σ coefficient * kernel(vector, row) + b}, summed in
 * double in the order of the vectors.
 */
public final class SupportVectors {
    private final Learned.Dual learned;
    private final Kernel kernel;
    private final VectorList vectors = new VectorList();

    public SupportVectors(Learned.Dual learned, Kernel kernel) {
        this.learned = learned;
        this.kernel = kernel;
        for (int row = 0; row < learned.vectors().count(); row++) {
            vectors.add(learned.vectors(), row);
        }
    }

    /** Returns a scorer for rows that are already scaled. Visits must be taken in order from 0. */
    public Scorer scorer(RowSource rows, Routines routines) {
        return new Scorer(new TileScores(rows, routines), routines);
    }

    /** Planes that compute the defined scores of a whole tile of rows when its first row is visited. */
    private final class TileScores extends Planes {
        private final RowSource rows;
        private final Routines routines;
        private final KernelTile tile;
        private final Row buffer = new Row();

        /** The tile's scores without the bias, at {@code plane * TILE + lane}. */
        private final double[] sums = new double[planes * TILE];

        private int lane;

        TileScores(RowSource rows, Routines routines) {
            super(learned.bias().length, 1);
            this.rows = rows;
            this.routines = routines;
            tile = new KernelTile(rows.width());
        }

        @Override
        public int estimate(Visits visits, int visit) {
            lane = visit % TILE;
            if (lane == 0) {
                scoreTile(visits, visit);
            }
            round();
            return visit;
        }

        @Override
        public double definedScore(int plane) {
            double score = sums[plane * TILE + lane] + learned.bias()[plane];
            if (!Double.isFinite(score)) {
                throw new IllegalArgumentException(
                        "the kernel overflows on a row whose values are far larger than any in training");
            }
            return score;
        }

        private void scoreTile(Visits visits, int from) {
            tile.clear();
            for (int visit = from; visit < Math.min(from + TILE, visits.end); visit++) {
                rows.read(visits.order[visit], buffer);
                tile.add(buffer);
            }
            Arrays.fill(sums, 0);
            SparseRows coefficients = learned.coefficients();
            for (int vector = 0, groupStart = 0, groupEnd = 0; vector < coefficients.count(); vector++) {
                // Kernel values are computed for one vector, or for a group of them, at a time.
                if (vector == groupEnd) {
                    groupStart = vector;
                    groupEnd += kernel.values(routines, vectors, vector, tile);
                }
                for (int i = 0; i < coefficients.entries(vector); i++) {
                    double coefficient = coefficients.values()[coefficients.firstValue(vector) + i];
                    int plane = coefficients.columns()[coefficients.firstColumn(vector) + i];
                    routines.dense(Routine.AXPY_DOUBLE, TILE)
                            .axpy(
                                    coefficient,
                                    tile.results(),
                                    tile.result(vector - groupStart),
                                    sums,
                                    plane * TILE,
                                    tile.count());
                }
            }
        }
    }
}
