package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A flat row-major {@code float[]}. */
public final class FloatRows extends DenseRows {
    private static final long serialVersionUID = 1;

    public final float[] values;

    /** False until a caller's array is known to hold only finite values. It is checked as it is used, so that it is read only once. */
    volatile boolean isChecked;

    /** Wraps a caller's array, without a copy or a check. */
    public FloatRows(float[] values, int width) {
        this(values, values.length / width, width, false);
    }

    private FloatRows(float[] values, int count, int width, boolean hasGaps) {
        super(Layout.FLOATS, count, RowOrder.identity(width), Routines.whole(width), (long) count * width, hasGaps);
        this.values = values;
    }

    /** Copies rows into a new array, or into {@code room} on one thread, since the source may still be reading from that. */
    static FloatRows copyOf(RowSource source, Workers workers, float @Nullable [] room) {
        int width = source.width();
        int count = source.count();
        float[] values = room != null ? room : new float[Capacity.of((long) count * width)];
        int rows = 1 + CHUNK / width;
        AtomicBoolean hasGaps = new AtomicBoolean();
        int threads = room != null ? 1 : workers.threadsFor(values.length);
        workers.forEach((count - 1) / rows + 1, threads, Row::new, (buffer, chunk) -> {
            int end = (int) Math.min(count, (chunk + 1L) * rows);

            for (int row = chunk * rows; row < end; row++) {
                source.read(row, buffer);
                System.arraycopy(buffer.toFloats(width), 0, values, row * width, width);
            }
            if (firstNotFinite(values, chunk * rows * width, end * width) >= 0) {
                hasGaps.set(true);
            }
        });
        // The last row's last vector runs on past it, where it must not find a NaN.
        Arrays.fill(values, count * width, (int) Math.min(values.length, (long) count * width + Routines.LINE), 0f);
        FloatRows copy = new FloatRows(values, count, width, hasGaps.get());
        copy.isChecked = true;
        return copy;
    }

    /** Returns the place of the first value in a range that is not finite, or -1. */
    private static int firstNotFinite(float[] values, int from, int to) {
        for (int at = from; at < to; at++) {
            if (!Float.isFinite(values[at])) {
                return at;
            }
        }
        return -1;
    }

    /** Refuses a caller's array that holds a value which is not finite. */
    public void check() {
        check(0, count);
        isChecked = true;
    }

    private void check(int from, int to) {
        int at = isChecked ? -1 : firstNotFinite(values, from * width, to * width);
        if (at >= 0) {
            throw new IllegalArgumentException("row " + at / width + ", column " + at % width + " is " + values[at]);
        }
    }

    /** Keeps the bits of the peaks that a pass over all rows has found. They also show whether the array is finite. */
    void setPeaks(int[] bits) {
        float[] found = new float[stride];
        for (int column = 0; column < width; column++) {
            found[column] = Magnitude.toFloat(bits[column]);
        }
        if (firstNotFinite(found, 0, width) >= 0) {
            check();
        }
        isChecked = true;
        peaks = found;
    }

    @Override
    public void read(int row, Row into) {
        check(row, row + 1);
        System.arraycopy(values, row * width, into.startFloats(width), 0, width);
    }

    @Override
    int prefetch(int from, int to) {
        return prefetch(values, from * width, to * width);
    }

    @Override
    public int skipClear(Routines routines, long work, float[] weights, int offset, Visits visits, int from) {
        return routines.dense(Routine.SKIP_FLOATS, work).skipClear(values, width, weights, offset, visits, from);
    }
}
