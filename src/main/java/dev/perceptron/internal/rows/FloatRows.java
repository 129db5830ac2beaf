package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.internal.vector.WarmUp;
import dev.perceptron.simd.Backend;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** A flat row-major {@code float[]}. */
public final class FloatRows implements DenseRows {
    private static final long serialVersionUID = 1;
    /** Threads take about this many values at a time. */
    static final int CHUNK = 1 << 16;

    private final float[] values;
    private final int count;
    private final int width;

    /** Whether a NaN is a gap in a file; in a caller's array, it is an error. */
    private final boolean allowsGaps;

    /** Found when first needed, so that a prediction reads the array only once. */
    private volatile float @Nullable [] peaks;

    /** Wraps {@code values} without a copy or a check. */
    public FloatRows(float[] values, int count, int width, boolean allowsGaps) {
        this.values = values;
        this.count = count;
        this.width = width;
        this.allowsGaps = allowsGaps;
    }

    static FloatRows copyOf(RowSource source, int threads) {
        int width = source.width();
        float[] values = new float[Capacity.of((long) source.count() * width)];
        FloatRows copy = new FloatRows(values, source.count(), width, true);
        copy.findPeaks(threads, (buffer, row) -> {
            source.read(row, buffer);
            System.arraycopy(buffer.toFloats(width), 0, values, row * width, width);
        });
        return copy;
    }

    /** Refuses a caller's array if it holds a value that is not finite. */
    @Override
    public float[] peaks(int threads) {
        float[] known = peaks;
        return known != null ? known : findPeaks(threads, null);
    }

    /** Finds the peaks of each chunk of rows while it is in the cache, after {@code fill} has written it. */
    private float[] findPeaks(int threads, @Nullable ObjIntConsumer<Row> fill) {
        Routines routines = Backends.routines(Backend.AUTO, (double) stored(), Set.of(WarmUp.PEAKS));
        List<int[]> parts = Collections.synchronizedList(new ArrayList<>());
        int rows = 1 + CHUNK / width;
        try (Workers workers = new Workers(Workers.worthwhile(threads, (double) stored()))) {
            workers.run(
                    (int) (((long) count + rows - 1) / rows),
                    threads,
                    () -> {
                        int[] own = new int[width + Routines.LINE];
                        parts.add(own);
                        return Map.entry(new Row(), own);
                    },
                    (own, chunk) -> {
                        int size = Math.min(rows, count - chunk * rows);
                        for (int row = chunk * rows; fill != null && row < chunk * rows + size; row++) {
                            fill.accept(own.getKey(), row);
                        }
                        routines.dense().raisePeaks(values, chunk * rows * width, width, size, own.getValue());
                    });
        }
        float[] found = new float[width];
        for (int[] part : parts) {
            for (int column = 0; column < width; column++) {
                found[column] = Math.max(found[column], Magnitude.toFloat(part[column]));
            }
        }
        for (int row = 0, end = allowsGaps || areFinite(found) ? 0 : count; row < end; row++) {
            requireFinite(row);
        }
        peaks = found;
        return found;
    }

    private static boolean areFinite(float[] sizes) {
        return Float.isFinite(Magnitude.toFloat(Magnitude.largest(sizes, sizes.length)));
    }

    private void requireFinite(int row) {
        for (int column = 0, at = row * width; column < width; column++) {
            if (!Float.isFinite(values[at + column])) {
                throw new IllegalArgumentException("row " + row + ", column " + column + " is " + values[at + column]);
            }
        }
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
        return allowsGaps && !areFinite(peaks(1));
    }

    @Override
    public void read(int row, Row into) {
        System.arraycopy(values, row * width, into.startFloats(width), 0, width);
        if (!allowsGaps && peaks == null) {
            requireFinite(row);
        }
    }

    @Override
    public int touch(int from, int to) {
        return CacheLines.touch(values, from * width, to * width);
    }

    @Override
    public int skipClear(Routines routines, float[] weights, int offset, Visits visits, int from) {
        return routines.dense().skipClear(values, width, weights, offset, visits, from);
    }

    public float[] values() {
        return values;
    }
}
