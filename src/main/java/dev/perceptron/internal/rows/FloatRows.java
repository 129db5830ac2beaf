package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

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

    /** Wraps the start of an array that is known to hold no infinity. */
    static FloatRows of(float[] values, int count, int width, boolean hasGaps) {
        // The last row's last vector runs on past it, where it must not find a NaN.
        Arrays.fill(values, count * width, (int) Math.min(values.length, (long) count * width + Routines.LINE), 0f);
        FloatRows rows = new FloatRows(values, count, width, hasGaps);
        rows.isChecked = true;
        return rows;
    }

    static FloatRows copyOf(RowSource source, Workers workers) {
        int width = source.width();
        int count = source.count();
        float[] values = new float[Capacity.of((long) count * width)];
        int rows = 1 + CHUNK / width;
        int[] maxAbs = new int[width];
        int threads = workers.threadsFor(values.length);
        workers.forEach((count - 1) / rows + 1, threads, Row::new, (buffer, chunk) -> {
            int end = (int) Math.min(count, (chunk + 1L) * rows);
            int[] own = new int[width];
            for (int row = chunk * rows; row < end; row++) {
                source.read(row, buffer);
                System.arraycopy(buffer.toFloats(width), 0, values, row * width, width);
                raise(own, values, row * width);
            }
            synchronized (maxAbs) {
                Arrays.setAll(maxAbs, column -> Math.max(maxAbs[column], own[column]));
            }
        });
        boolean hasGaps = !areFinite(maxAbs);
        FloatRows copy = of(values, count, width, hasGaps);
        if (!hasGaps) {
            copy.setPeaks(maxAbs);
        }
        return copy;
    }

    /** Raises each column's peak to a row's absolute value. Peaks are held as {@link Magnitude}s, so that a NaN shows in them. */
    private static void raise(int[] maxAbs, float[] values, int from) {
        for (int column = 0; column < maxAbs.length; column++) {
            int size = Magnitude.of(values[from + column]);
            if (size > maxAbs[column]) {
                maxAbs[column] = size;
            }
        }
    }

    private static boolean areFinite(int[] maxAbs) {
        return Arrays.stream(maxAbs).allMatch(bits -> Float.isFinite(Magnitude.toFloat(bits)));
    }

    /** Refuses a caller's array that holds a value which is not finite. */
    public void check() {
        check(0, count);
        isChecked = true;
    }

    private void check(int from, int to) {
        for (int at = from * width, end = isChecked ? 0 : to * width; at < end; at++) {
            if (!Float.isFinite(values[at])) {
                throw new IllegalArgumentException(
                        "row " + at / width + ", column " + at % width + " is " + values[at]);
            }
        }
    }

    /** Keeps the bits of the peaks that a pass over all rows has found. They also show whether the array is finite. */
    void setPeaks(int[] bits) {
        if (!areFinite(bits)) {
            check();
        }
        float[] found = new float[stride];
        for (int column = 0; column < width; column++) {
            found[column] = Magnitude.toFloat(bits[column]);
        }
        isChecked = true;
        maxAbs = found;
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
