package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routines;
import java.util.Arrays;

/** Brings dense rows into a {@link Block}, by slot. Floats stay where they are, and any other rows are written out. For one thread. */
public final class BlockLoader {
    public final Block block = new Block();

    private final RowSource rows;
    private final Routines routines;
    private final Row buffer = new Row();

    private final int stride;
    private final long room;
    private float[] spare = {};

    /** Prepares for blocks of up to {@code mostRows} rows. The buffer is aligned if {@code work} multiply-adds make that worth its cost. */
    public BlockLoader(RowSource rows, int mostRows, Routines routines, double work) {
        this.rows = rows;
        this.routines = routines;
        stride = strideOf(rows);
        room = Alignment.length((long) mostRows * stride, rows instanceof FloatRows ? 0 : work);
    }

    /** Returns the number of slots of some dense rows, whether or not they are laid out. */
    public static int strideOf(RowSource rows) {
        return rows instanceof DenseRows dense ? dense.stride : Routines.whole(rows.width());
    }

    /** Makes one row the block. */
    public void load(int row) {
        block.count = 1;
        if (rows instanceof FloatRows floats && row * floats.width() <= floats.values.length - stride) {
            use(floats.values);
            block.offsets[0] = row * floats.width();
            block.lengths[0] = floats.width();
        } else {
            block.offsets[0] = useSpare();
            block.lengths[0] = write(row, block.offsets[0]);
        }
    }

    /** Makes the rows {@code order[from]} and on the block. */
    public void load(int[] order, int from, int count) {
        block.count = count;
        if (!(rows instanceof FloatRows floats && pointAt(floats, order, from))) {
            copy(order, from);
        }
        for (int r = count; r % Block.SHARING != 0; r++) {
            block.offsets[r] = block.offsets[count - 1];
        }
    }

    /** A row's last vector runs on into the next row. Returns false if the array ends before that. */
    private boolean pointAt(FloatRows floats, int[] order, int from) {
        use(floats.values);
        int furthest = 0;
        for (int r = 0; r < block.count; r++) {
            block.offsets[r] = order[from + r] * floats.width();
            block.lengths[r] = floats.width();
            furthest = Math.max(furthest, block.offsets[r]);
        }
        return furthest <= block.values.length - stride;
    }

    /** Storing a reference costs a barrier of the collector, so it is done only when the array changes. */
    @SuppressWarnings("ReferenceEquality")
    private void use(float[] values) {
        if (block.values != values) {
            block.values = values;
        }
    }

    /** Makes the buffer the block's array, and returns where its first row starts. */
    private int useSpare() {
        if (spare.length == 0) {
            spare = new float[Capacity.of(room)];
        }
        use(spare);
        return Alignment.start(spare.length);
    }

    private void copy(int[] order, int from) {
        int start = useSpare();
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
        return stride;
    }
}
