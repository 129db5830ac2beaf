package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/** Scores rows against support vectors: the sum in double, in their order, of coefficient times kernel value. */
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

    /** Returns a scorer for scaled rows, which is fastest if the visits are taken in turn. */
    public Scorer scorer(RowSource rows, Routines routines) {
        return new Scorer(new TileScores(rows, routines), routines);
    }

    /** Scores a whole tile of rows at the first one's visit. */
    private final class TileScores extends Planes {

        private final RowSource rows;
        private final Routines routines;
        private final Tile tile;
        private final Row buffer = new Row();

        private final double[] lanes = new double[planes * TILE];
        private int lane;

        TileScores(RowSource rows, Routines routines) {
            super(learned.bias().length, 1);
            this.rows = rows;
            this.routines = routines;
            tile = new Tile(rows.width());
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
            double score = lanes[plane * TILE + lane] + learned.bias()[plane];
            if (!Double.isFinite(score)) {
                throw new IllegalArgumentException(
                        "the kernel overflows on a row whose values are far larger than any in training");
            }
            return score;
        }

        private void scoreTile(Visits next, int from) {
            tile.clear();
            for (int visit = from; visit < Math.min(from + TILE, next.end); visit++) {
                rows.read(next.order[visit], buffer);
                tile.add(buffer);
            }
            Arrays.fill(lanes, 0);
            SparseRows coefficients = learned.coefficients();
            for (int vector = 0, firstHeld = 0, endHeld = 0; vector < coefficients.count(); vector++) {
                if (vector == endHeld) {
                    firstHeld = vector;
                    endHeld += kernel.values(routines, vectors, vector, tile);
                }
                for (int i = 0; i < coefficients.entries(vector); i++) {
                    double coefficient = coefficients.values()[coefficients.firstValue(vector) + i];
                    int plane = coefficients.columns()[coefficients.firstColumn(vector) + i];
                    routines.dense(Routine.AXPY_DOUBLE, TILE)
                            .axpy(
                                    coefficient,
                                    tile.results(),
                                    tile.result(vector - firstHeld),
                                    lanes,
                                    plane * TILE,
                                    tile.count());
                }
            }
        }
    }
}
