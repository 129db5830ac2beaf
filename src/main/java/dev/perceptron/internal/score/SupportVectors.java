package dev.perceptron.internal.score;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Scores rows against support vectors: the sum in double, in their order, of coefficient times kernel value. */
public final class SupportVectors {
    private final Learned.Dual learned;
    private final Kernel kernel;
    private final List<SparseVector> vectors = new ArrayList<>();

    public SupportVectors(Learned.Dual learned, Kernel kernel) {
        this.learned = learned;
        this.kernel = kernel;
        for (int row = 0; row < learned.vectors().count(); row++) {
            vectors.add(SparseVector.of(learned.vectors(), row));
        }
    }

    /** Returns a scorer for scaled rows, which is fastest if they are taken in order. */
    public Scorer scorer(RowSource rows, Routines routines) {
        return new TileScorer(rows, routines);
    }

    /** Scores a whole tile when its first row is looked at. */
    private final class TileScorer extends Scorer {
        private final RowSource rows;
        private final Routines routines;
        private final Tile tile;
        private final Row buffer = new Row();

        private final double[] lanes = new double[count * TILE];
        private int first = -1;

        TileScorer(RowSource rows, Routines routines) {
            super(learned.bias().length);
            this.rows = rows;
            this.routines = routines;
            tile = new Tile(rows.width());
        }

        @Override
        public void estimate(int row) {
            if (first < 0 || row <= first || row >= first + tile.count()) {
                scoreTile(row);
            }
            for (int plane = 0; plane < count; plane++) {
                scores[plane] = lanes[plane * TILE + row - first] + learned.bias()[plane];
                if (!Double.isFinite(scores[plane])) {
                    throw new IllegalArgumentException(
                            "the kernel overflows on a row whose values are far larger than any in training");
                }
            }
        }

        private void scoreTile(int from) {
            first = from;
            tile.clear();
            for (int row = from; row < Math.min(from + TILE, rows.count()); row++) {
                rows.read(row, buffer);
                tile.add(buffer);
            }
            Arrays.fill(lanes, 0);
            SparseRows coefficients = learned.coefficients();
            for (int vector = 0; vector < coefficients.count(); vector++) {
                if (vector % Tile.BATCH == 0) {
                    kernel.values(routines, vectors, vector, Math.min(Tile.BATCH, vectors.size() - vector), tile);
                }
                int at = Tile.result(vector % Tile.BATCH);
                int start = coefficients.firstValue(vector);
                for (int i = start; i < start + coefficients.entries(vector); i++) {
                    double coefficient = coefficients.values()[i];
                    routines.axpy(
                            coefficient, tile.results(), at, lanes, coefficients.columns()[i] * TILE, tile.count());
                }
            }
        }
    }
}
