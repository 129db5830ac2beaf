package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/** Makes dense rows available as floats, by slot: one row, or a block. Floats stay where they are, and other rows are written out. For one thread. */
public final class BlockLoader {
    /** The array that holds the rows, and where each starts. If there are fewer than a block's, the last is repeated. */
    public float[] values = {};

    public final int[] offsets;

    /** The slots that the rows have; any later ones are 0. */
    public int length;

    /** The slot of each column. */
    public final int[] slots;

    private final RowSource rows;
    private final Routines routines;
    private final Row buffer = new Row();
    private final int stride;
    private final int spareLength;
    private float[] spare = {};

    /** How much of each row's room in {@link #spare} was last written; the rest is 0. */
    private final int[] lengths;

    /** Prepares for up to {@code mostRows} rows at once. The buffer is aligned if {@code work} multiply-adds make that worth its cost. */
    public BlockLoader(RowSource rows, int mostRows, Routines routines, double work) {
        this.rows = rows;
        this.routines = routines;
        stride = rows instanceof DenseRows dense ? dense.stride : Routines.whole(rows.width());
        slots = rows instanceof DenseRows dense ? dense.slots : RowOrder.identity(rows.width());
        offsets = new int[mostRows];
        lengths = new int[mostRows];
        spareLength = Capacity.of(Alignment.length((long) mostRows * stride, rows instanceof FloatRows ? 0 : work));
    }

    /** Loads one row, which may be read on to whole vectors. A row of floats then runs into the next, unless the array ends before that. */
    public void load(int row) {
        if (rows instanceof FloatRows floats && row * floats.width() <= floats.values.length - stride) {
            use(floats.values);
            offsets[0] = row * floats.width();
            length = floats.width();
        } else {
            useSpare();
            offsets[0] = Alignment.start(spare.length);
            length = write(row, offsets[0]);
        }
    }

    /** Does the same for the block of visits that starts at {@code from}, and returns how many there are. */
    public int load(Visits visits, int from) {

        int count = Math.min(offsets.length, visits.end - from);
        int highest = 0;
        for (int r = 0; r < offsets.length; r++) {
            int row = visits.order[from + Math.min(r, count - 1)];
            offsets[r] = row * rows.width();
            highest = Math.max(highest, offsets[r]);
        }
        if (rows instanceof FloatRows floats && highest <= floats.values.length - stride) {
            use(floats.values);
            length = floats.width();
            return count;
        }
        useSpare();
        length = 1;
        for (int r = 0; r < offsets.length; r++) {
            offsets[r] = Alignment.start(spare.length) + Math.min(r, count - 1) * stride;
            if (r < count) {
                int written = write(visits.order[from + r], offsets[r]);
                Arrays.fill(spare, offsets[r] + written, offsets[r] + Math.max(written, lengths[r]), 0f);
                lengths[r] = written;
                length = Math.min(rows.width(), Math.max(length, written));
            }
        }
        return count;
    }

    /** Returns the dot product of row {@code r} with weights that lie by slot, {@code step} apart. It is summed in double, in column order. */
    public double dot(int r, float[] weights, int offset, int step) {
        double sum = 0;
        for (int slot : slots) {
            sum += slot < length ? (double) values[offsets[r] + slot] * weights[offset + slot * step] : 0;
        }
        return sum;
    }

    /** Storing a reference costs a barrier of the collector, so it is done only when the array changes. */
    @SuppressWarnings("ReferenceEquality")
    private void use(float[] array) {
        if (values != array) {
            values = array;
        }
    }

    /** The buffer is made on first use, because floats need it only for the last rows of their array. */
    private void useSpare() {
        if (spare.length == 0) {
            spare = new float[spareLength];
        }
        use(spare);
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
