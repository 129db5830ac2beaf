package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.simd.Backend;
import java.util.Arrays;

/** A flat row-major {@code float[]}. */
public final class FloatRows implements DenseRows, EntryRows {
    private final float[] values;
    private final int count;
    private final int width;
    private final int[] identity;
    private final float[] peaks;

    /** Wraps {@code values} without a copy. */
    public FloatRows(float[] values, int count, int width) {
        this.values = values;
        this.count = count;
        this.width = width;
        identity = new int[width];
        Arrays.setAll(identity, column -> column);
        peaks = new float[width];
        Routines routines = Backends.routines(Backend.AUTO, (double) stored());
        for (int row = 0; row < count; row++) {
            routines.raisePeaks(values, row * width, peaks, width);
        }
    }

    static FloatRows copyOf(RowSource source) {
        int width = source.width();
        float[] values = new float[Capacity.of((long) source.count() * width)];
        int[] end = {0};
        source.forEach(row -> {
            System.arraycopy(row.toFloats(width), 0, values, end[0], width);
            end[0] += width;
        });
        return new FloatRows(values, source.count(), width);
    }

    /** Returns the first column with an infinite value or a NaN, or -1. */
    public int firstColumnNotFinite() {
        for (int column = 0; column < width; column++) {
            if (!Float.isFinite(peaks[column])) {
                return column;
            }
        }
        return -1;
    }

    @Override
    public int count() {
        return count;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public Layout layout() {
        return Layout.FLOATS;
    }

    @Override
    public long stored() {
        return (long) count * width;
    }

    @Override
    public boolean hasGaps() {
        return firstColumnNotFinite() >= 0;
    }

    @Override
    public void read(int row, Row into) {
        System.arraycopy(values, row * width, into.startFloats(width), 0, width);
    }

    @Override
    public int touch(int from, int to) {
        return CacheLines.touch(values, from * width, to * width);
    }

    @Override
    public int[] slots() {
        return identity;
    }

    @Override
    public float[] peaks() {
        return peaks;
    }

    @Override
    public float dot(Routines routines, int row, float[] weights, int offset) {
        // The weights end in zeros, and running on into the next row is faster than a scalar tail.
        int lines = CacheLines.whole(width);
        return lines <= values.length - row * width
                ? routines.dotStreamed(values, row * width, weights, offset, lines)
                : routines.dot(values, row * width, weights, offset, width);
    }

    @Override
    public void addTo(Routines routines, int row, float amount, float[] weights, int offset) {
        routines.axpy(amount, values, row * width, weights, offset, width);
    }

    @Override
    public int expand(Routines routines, int row, float[] out, int offset) {
        System.arraycopy(values, row * width, out, offset, width);
        return width;
    }

    @Override
    public int[] columns() {
        return identity;
    }

    @Override
    public float[] values() {
        return values;
    }

    @Override
    public int firstColumn(int row) {
        return 0;
    }

    @Override
    public int firstValue(int row) {
        return row * width;
    }

    @Override
    public int entries(int row) {
        return width;
    }
}
