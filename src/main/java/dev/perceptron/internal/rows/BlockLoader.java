package dev.perceptron.internal.rows;

import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/**
 * Presents one row, or a block of rows, as dense floats in slot order (see {@link DenseRows}). {@link FloatRows} are
 * used in place where possible; other rows are expanded into a buffer. Not thread-safe.
 */
public final class BlockLoader {
    /** The array that holds the loaded rows. */
    public float[] values = {};

    /** Where each row starts in {@link #values}. A short block is padded by repeating its last row. */
    public final int[] offsets;

    /** The number of slots loaded for each row. Any later slots count as 0. */
    public int length;

    /** The slot of each column. */
    public final int[] slots;

    private final RowSource rows;
    private final Routines routines;
    private final Row rowBuffer = new Row();
    private final int stride;
    private final int bufferLength;
    private float[] buffer = {};

    /** For each row of {@link #buffer}, the number of slots that were last written. The rest are 0. */
    private final int[] lengths;

    /**
     * Creates a loader for up to {@code maxRows} rows at once. The buffer is aligned to cache lines only if
     * {@code work}, the expected number of multiply-adds, justifies the cost.
     */
    public BlockLoader(RowSource rows, int maxRows, Routines routines, double work) {
        this.rows = rows;
        this.routines = routines;
        stride = rows instanceof DenseRows dense ? dense.stride : Routines.whole(rows.width());
        slots = rows instanceof DenseRows dense ? dense.slots : RowOrder.identity(rows.width());
        offsets = new int[maxRows];
        lengths = new int[maxRows];
        bufferLength = Capacity.of(Alignment.length((long) maxRows * stride, rows instanceof FloatRows ? 0 : work));
    }

    /**
     * Loads one row. The caller may read past its end up to a whole number of vectors. For {@link FloatRows} that reads
     * into the next row, so a row too near the end of the array is copied to the buffer instead.
     */
    public void load(int row) {
        if (rows instanceof FloatRows floats && row * floats.width() <= floats.values.length - stride) {
            use(floats.values);
            offsets[0] = row * floats.width();
            length = floats.width();
        } else {
            useBuffer();
            offsets[0] = Alignment.start(buffer.length);
            length = write(row, offsets[0]);
        }
    }

    /** Like {@link #load(int)}, for the block of visits that starts at {@code from}. Returns the number of rows. */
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
        useBuffer();
        length = 1;
        for (int r = 0; r < offsets.length; r++) {
            offsets[r] = Alignment.start(buffer.length) + Math.min(r, count - 1) * stride;
            if (r < count) {
                int written = write(visits.order[from + r], offsets[r]);
                Arrays.fill(buffer, offsets[r] + written, offsets[r] + Math.max(written, lengths[r]), 0f);
                lengths[r] = written;
                length = Math.min(rows.width(), Math.max(length, written));
            }
        }
        return count;
    }

    /**
     * Returns the dot product of loaded row {@code r} with weights that are in slot order, {@code step} apart. It is
     * summed in double, in column order.
     */
    public double dot(int r, float[] weights, int offset, int step) {
        double sum = 0;
        for (int slot : slots) {
            sum += slot < length ? (double) values[offsets[r] + slot] * weights[offset + slot * step] : 0;
        }
        return sum;
    }

    /** Sets {@link #values} only if it changes, because storing a reference costs a GC write barrier. */
    @SuppressWarnings("ReferenceEquality")
    private void use(float[] array) {
        if (values != array) {
            values = array;
        }
    }

    /**
     * Switches to the buffer. It is allocated on first use, since {@link FloatRows} need it only for their last rows.
     */
    private void useBuffer() {
        if (buffer.length == 0) {
            buffer = new float[bufferLength];
        }
        use(buffer);
    }

    private int write(int row, int offset) {
        if (rows instanceof ByteRows packed) {
            return packed.unpack(routines, row, buffer, offset);
        }
        rows.read(row, rowBuffer);
        System.arraycopy(rowBuffer.toFloats(rows.width()), 0, buffer, offset, rows.width());
        return stride;
    }
}
