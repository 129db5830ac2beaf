package dev.perceptron.internal.model.score;

import static dev.perceptron.internal.vector.Routines.BLOCK_ROWS;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Table;
import dev.perceptron.internal.vector.Visits;
import java.util.BitSet;

/**
 * Many planes that learn, and estimate a block of rows at a time with a tile. The tile reads a table, into which the planes that have moved are
 * copied before each block. Within a block, a plane that moves is estimated again for the remaining rows, so training stays exactly the online rule.
 */
final class TiledPlanes extends PlaneMajorPlanes {
    private final Table table;
    private final BitSet stale = new BitSet();
    private int count;
    private int place;

    TiledPlanes(DenseRows rows, Weights source, UpdateScale scale, Execution execution) {
        super(rows, source, scale, execution, BLOCK_ROWS);
        table = new Table(new float[source.values.length], planes, roundedBias);
    }

    @Override
    public int estimate(Visits visits, int visit) {
        place = visit % BLOCK_ROWS;
        if (place == 0) {
            for (int plane = stale.nextSetBit(0); plane >= 0; plane = stale.nextSetBit(plane + 1)) {
                copyToTable(plane);
            }
            stale.clear();
            count = loader.load(visits, visit);
            routines.block(Routine.TILE, (long) count * table.values().length)
                    .tile(loader.values, loader.offsets, count, loader.length, table, scores);
        }
        first = place * roundedBias.length;
        return visit;
    }

    @Override
    int loadRow() {
        return place;
    }

    private void copyToTable(int plane) {
        for (int from = start(plane), end = from + rows.width(), at = plane; from < end; from++, at += planes) {
            table.values()[at] = values[from];
        }
    }

    @Override
    public void add(int plane, float amount) {
        super.add(plane, amount);
        stale.set(plane);
        for (int r = place + 1; r < count; r++) {
            scores[r * roundedBias.length + plane] = roundedBias[plane]
                    + routines.dense(Routine.DOT, loader.length)
                            .dot(loader.values, loader.offsets[r], values, start(plane), loader.length);
        }
    }

    @Override
    public void load() {
        super.load();
        stale.set(0, planes);
    }
}
