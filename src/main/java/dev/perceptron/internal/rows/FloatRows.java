package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;

/** Dense rows in one row-major {@code float[]}. */
public final class FloatRows extends DenseRows {
    private static final long serialVersionUID = 1;

    public final float[] values;

    /**
     * False until a caller's array is known to hold only finite values. The check is made by the first pass that reads
     * the array, to avoid a separate pass.
     */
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
        // A vector load at the end of the last row reads past it. Zero that part, since NaN times a zero weight is NaN.
        Arrays.fill(values, count * width, (int) Math.min(values.length, (long) count * width + Routines.LINE), 0f);
        FloatRows rows = new FloatRows(values, count, width, hasGaps);
        rows.isChecked = true;
        return rows;
    }

    static FloatRows copyOf(RowSource source, Workers workers) {
        int width = source.width();
        int count = source.count();
        float[] values = new float[Capacity.of((long) count * width)];
        int chunkRows = 1 + CHUNK / width;
        int[] maxAbs = new int[width];
        int threads = workers.threadsFor(values.length);
        workers.forEach((count - 1) / chunkRows + 1, threads, Row::new, (buffer, chunk) -> {
            int end = (int) Math.min(count, (chunk + 1L) * chunkRows);
            int[] chunkMaxAbs = new int[width];
            for (int row = chunk * chunkRows; row < end; row++) {
                source.read(row, buffer);
                System.arraycopy(buffer.toFloats(width), 0, values, row * width, width);
                updateMaxAbs(chunkMaxAbs, values, row * width);
            }
            synchronized (maxAbs) {
                Arrays.setAll(maxAbs, column -> Math.max(maxAbs[column], chunkMaxAbs[column]));
            }
        });
        boolean hasGaps = !areFinite(maxAbs);
        FloatRows copy = of(values, count, width, hasGaps);
        if (!hasGaps) {
            copy.setMaxAbs(maxAbs);
        }
        return copy;
    }

    /** Updates each column's maximum with a row's absolute values. They are {@link Magnitude}s, so a NaN is kept. */
    private static void updateMaxAbs(int[] maxAbs, float[] values, int from) {
        for (int column = 0; column < maxAbs.length; column++) {
            int magnitude = Magnitude.of(values[from + column]);
            if (magnitude > maxAbs[column]) {
                maxAbs[column] = magnitude;
            }
        }
    }

    private static boolean areFinite(int[] maxAbs) {
        return Arrays.stream(maxAbs).allMatch(bits -> Float.isFinite(Float.intBitsToFloat(bits)));
    }

    /** Throws if a caller's array holds a value that is not finite. */
    public void check() {
        check(0, count);
        isChecked = true;
    }

    private void check(int from, int to) {
        if (isChecked) {
            return;
        }
        for (int i = from * width; i < to * width; i++) {
            if (!Float.isFinite(values[i])) {
                throw new IllegalArgumentException("row " + i / width + ", column " + i % width + " is " + values[i]);
            }
        }
    }

    /**
     * Stores each column's largest {@link Magnitude}, found by a pass over all rows. Throws if those show that a
     * caller's array is not finite.
     */
    void setMaxAbs(int[] bits) {
        if (!areFinite(bits)) {
            check();
        }
        float[] found = new float[stride];
        for (int column = 0; column < width; column++) {
            found[column] = Float.intBitsToFloat(bits[column]);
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
    public int skipCorrect(Routines routines, long work, float[] weights, int offset, Visits visits, int from) {
        return routines.dense(Routine.SKIP_FLOATS, work).skipCorrect(values, width, weights, offset, visits, from);
    }
}
