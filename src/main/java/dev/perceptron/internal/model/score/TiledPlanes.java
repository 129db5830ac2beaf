package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Panels;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Table;
import dev.perceptron.internal.vector.Visits;
import java.util.BitSet;

/**
 * Planes for training many classes, which estimate a block of rows at a time with a tile. The tile reads a
 * {@link Table}, into which the updated planes are copied before each block. A plane that is updated within a block is
 * estimated again for the remaining rows, so the result is exactly that of the online rule.
 */
final class TiledPlanes extends PlaneMajorPlanes {
    private final Table table;
    /** The planes that have changed since they were copied to the table. */
    private final BitSet stale = new BitSet();

    private int blockRows;
    private int rowInBlock;

    TiledPlanes(DenseRows rows, Weights source, UpdateScale scale, Execution execution) {
        super(rows, source, scale, execution, BLOCK_ROWS);
        Panels layout = Panels.ofFloats(planes, rows.width());
        table = new Table(layout, new float[Capacity.of(layout.length())], roundedBias);
    }

    @Override
    public int estimate(Visits visits, int visit) {
        rowInBlock = visit % BLOCK_ROWS;
        if (rowInBlock == 0) {
            for (int plane = stale.nextSetBit(0); plane >= 0; plane = stale.nextSetBit(plane + 1)) {
                table.setPlane(plane, values, planeOffset(plane));
            }
            stale.clear();
            blockRows = loader.load(visits, visit);
            routines.block(Routine.TILE, (long) blockRows * table.values().length)
                    .tile(loader.values, loader.offsets, blockRows, loader.length, table, scores);
        }
        scoreOffset = rowInBlock * roundedBias.length;
        return visit;
    }

    @Override
    int loadRow() {
        return rowInBlock;
    }

    @Override
    public void add(int plane, float amount) {
        super.add(plane, amount);
        stale.set(plane);
        for (int r = rowInBlock + 1; r < blockRows; r++) {
            scores[r * roundedBias.length + plane] = roundedBias[plane]
                    + routines.dense(Routine.DOT, loader.length)
                            .dot(loader.values, loader.offsets[r], values, planeOffset(plane), loader.length);
        }
    }

    @Override
    public void load() {
        super.load();
        stale.set(0, planes);
    }
}
