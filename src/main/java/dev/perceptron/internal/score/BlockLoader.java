package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/** Brings rows into a {@link Block}: floats stay where they are, and any other rows are written out by slot. */
final class BlockLoader {
    final Block block = new Block();

    private final RowSource rows;
    private final Routines routines;
    private final Row buffer = new Row();
    private final int stride;
    private final int length;
    private final long room;
    private final double work;
    private float[] spare = {};

    BlockLoader(RowSource rows, int stride, int mostRows, Routines routines, double work) {
        this.rows = rows;
        this.stride = stride;
        this.routines = routines;
        this.work = rows instanceof FloatRows ? 0 : work;
        length = routines.whole(rows.width());
        room = (long) mostRows * stride;
    }

    void load(int[] order, int from, int count) {
        block.count = count;
        if (!(rows instanceof FloatRows floats && pointAt(floats, order, from))) {
            copy(order, from);
        }
        for (int r = count; r % Block.SHARING != 0; r++) {
            block.offsets[r] = block.offsets[count - 1];
        }
    }

    /** A row's last vector runs on into the next row, where it meets zeros. Returns false if there is no next row. */
    private boolean pointAt(FloatRows floats, int[] order, int from) {
        block.values = floats.values();
        int furthest = 0;
        for (int r = 0; r < block.count; r++) {
            block.offsets[r] = order[from + r] * floats.width();
            block.lengths[r] = length;
            furthest = Math.max(furthest, block.offsets[r]);
        }
        return furthest <= block.values.length - length;
    }

    private void copy(int[] order, int from) {
        if (spare.length == 0) {
            spare = new float[Capacity.of(Alignment.length(room, work))];
        }
        block.values = spare;
        int start = Alignment.start(spare.length);
        for (int first = 0; first < block.count; first += Block.SHARING) {
            int end = Math.min(first + Block.SHARING, block.count);
            int longest = 0;
            for (int r = first; r < end; r++) {
                block.offsets[r] = start + r * stride;
                block.lengths[r] = write(order[from + r], block.offsets[r]);
                longest = Math.max(longest, block.lengths[r]);
            }
            for (int r = first; r < end; r++) {
                Arrays.fill(spare, block.offsets[r] + block.lengths[r], block.offsets[r] + longest, 0f);
                block.lengths[r] = longest;
            }
        }
    }

    private int write(int row, int offset) {
        if (rows instanceof ByteRows packed) {
            return packed.unpack(routines, row, spare, offset);
        }
        rows.read(row, buffer);
        System.arraycopy(buffer.toFloats(rows.width()), 0, spare, offset, rows.width());
        return length;
    }
}
