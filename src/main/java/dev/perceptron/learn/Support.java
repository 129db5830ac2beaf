package dev.perceptron.learn;

import static dev.perceptron.simd.Routines.TILE;

import dev.perceptron.rows.Planes;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.RowSource;
import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.SparseVector;
import dev.perceptron.rows.Tile;
import dev.perceptron.simd.Routines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Scores rows against support vectors: the sum in double, in their order, of coefficient times kernel value. */
final class Support {
    final ModelState.Dual learned;
    private final Kernel kernel;
    private final List<SparseVector> vectors = new ArrayList<>();

    Support(Options options, ModelState.Dual learned) {
        this.learned = learned;
        kernel = new Kernel(options, learned.gamma(), learned.vectors());
        for (int row = 0; row < learned.vectors().count(); row++) {
            vectors.add(SparseVector.of(learned.vectors(), row));
        }
    }

    /** Returns planes for scaled rows, to be looked at in order. */
    Planes bind(RowSource rows, Routines routines) {
        return new TiledPlanes(rows, routines);
    }

    /** Scores a whole tile when its first row is looked at. */
    private final class TiledPlanes extends Planes {
        private final RowSource rows;
        private final Routines routines;
        private final Tile tile;
        private final Row buffer = new Row();

        private final double[] lanes = new double[count * TILE];
        private int first = -1;

        TiledPlanes(RowSource rows, Routines routines) {
            super(learned.bias().length);
            this.rows = rows;
            this.routines = routines;
            tile = new Tile(rows.width());
        }

        @Override
        public void look(int row) {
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
