package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.DOUBLES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_LANES;
import static dev.perceptron.internal.vector.Lanes.DOUBLE_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.FOUR;
import static dev.perceptron.internal.vector.Lanes.FOUR_VECTOR;
import static dev.perceptron.internal.vector.Lanes.HALF;
import static dev.perceptron.internal.vector.Lanes.HALF_VECTOR;
import static dev.perceptron.internal.vector.Lanes.INTS;
import static dev.perceptron.internal.vector.Lanes.INT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.F2D;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The vector form of {@link DenseRoutines}. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorDenseRoutines extends DenseRoutines {
    static final DenseRoutines VECTOR = new VectorDenseRoutines();

    /**
     * Up to this row width, 128-bit vectors are faster, because summing the lanes of a wider vector would take longer
     * than the multiplications.
     */
    private static final int NARROW = 48;

    @Override
    public float dot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        if (length < LANES) {
            return super.dot(x, xOffset, y, yOffset, length);
        }
        FloatVector a = FLOAT_VECTOR.cast(fromArray(FLOATS, x, xOffset)).mul(fromArray(FLOATS, y, yOffset));
        int i = LANES;
        if (length >= 5 * LANES) {
            // Four sums hide the four-cycle latency of a fused multiply-add.
            FloatVector b = zero(FLOATS), c = b, d = b;
            for (; i <= length - 4 * LANES; i += 4 * LANES) {
                a = fromArray(FLOATS, x, xOffset + i).fma(fromArray(FLOATS, y, yOffset + i), a);
                b = fromArray(FLOATS, x, xOffset + i + LANES).fma(fromArray(FLOATS, y, yOffset + i + LANES), b);
                c = fromArray(FLOATS, x, xOffset + i + 2 * LANES).fma(fromArray(FLOATS, y, yOffset + i + 2 * LANES), c);
                d = fromArray(FLOATS, x, xOffset + i + 3 * LANES).fma(fromArray(FLOATS, y, yOffset + i + 3 * LANES), d);
            }
            a = FLOAT_VECTOR.cast(a).add(b).add(FLOAT_VECTOR.cast(c).add(d));
        }
        for (; i <= length - LANES; i += LANES) {
            a = fromArray(FLOATS, x, xOffset + i).fma(fromArray(FLOATS, y, yOffset + i), a);
        }
        float sum = FLOAT_VECTOR.cast(a).reduceLanes(ADD);

        return i == length ? sum : sum + super.dot(x, xOffset + i, y, yOffset + i, length - i);
    }

    /**
     * There is no scalar tail: a row's last load reaches into the next row, and those values are multiplied by the
     * zeros that pad the weights. Where that load would pass the end of the array, the estimate is NaN.
     */
    @Override
    public int skipCorrect(float[] x, int width, float[] w, int wOffset, Visits visits, int from) {
        int[] order = visits.order;
        float[] scratch = visits.scratch;
        int lastSafeOffset = x.length - ((width + LANES - 1) & -LANES);
        for (int i = from; i < visits.end; i++) {
            int offset = order[i] * width;
            float dot = Float.NaN;
            if (offset <= lastSafeOffset && width <= NARROW) {
                FloatVector sum = zero(FOUR);
                for (int j = 0; j < width; j += 4) {
                    sum = FOUR_VECTOR
                            .cast(fromArray(FOUR, x, offset + j))
                            .mul(fromArray(FOUR, w, wOffset + j))
                            .add(sum);
                }
                dot = FOUR_VECTOR.cast(sum).reduceLanes(ADD);
            } else if (offset <= lastSafeOffset) {
                // One sum is enough: a plain addition has half the latency of a fused one, and the CPU overlaps it with
                // the next row's work.
                FloatVector sum = zero(FLOATS);
                for (int j = 0; j < width; j += LANES) {
                    sum = FLOAT_VECTOR
                            .cast(fromArray(FLOATS, x, offset + j))
                            .mul(fromArray(FLOATS, w, wOffset + j))
                            .add(sum);
                }
                FLOAT_VECTOR.cast(sum).intoArray(scratch, 0);
                dot = Lanes.sum(scratch, 0);
            }
            if (!visits.isClearlyCorrect(order[i], dot)) {
                visits.estimate = dot;
                return i;
            }
        }
        return visits.end;
    }

    @Override
    public void axpy(float a, float[] x, int xOffset, float[] y, int yOffset, int length) {
        int i = 0;
        for (; i <= length - LANES; i += LANES) {
            FLOAT_VECTOR
                    .cast(fromArray(FLOATS, x, xOffset + i))
                    .mul(a)
                    .add(fromArray(FLOATS, y, yOffset + i))
                    .intoArray(y, yOffset + i);
        }
        for (; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    @Override
    public void axpy(double a, float[] x, int xOffset, double[] y, int yOffset, int length) {
        int i = 0;
        for (; i <= length - DOUBLE_LANES; i += DOUBLE_LANES) {
            DoubleVector sum = DoubleVector.fromArray(DOUBLES, y, yOffset + i);
            ((DoubleVector) fromArray(HALF, x, xOffset + i).convertShape(F2D, DOUBLES, 0))
                    .mul(a)
                    .add(sum)
                    .intoArray(y, yOffset + i);
        }
        for (; i < length; i++) {
            y[yOffset + i] += a * x[xOffset + i];
        }
    }

    @Override
    public void addScaled(float a, float[] x, int xOffset, float[] s, int sOffset, float[] y, int yOffset, int length) {
        int i = 0;
        for (; i <= length - LANES; i += LANES) {
            FloatVector scale = FLOAT_VECTOR.cast(fromArray(FLOATS, s, sOffset + i));
            FLOAT_VECTOR
                    .cast(fromArray(FLOATS, x, xOffset + i))
                    .mul(scale)
                    .mul(scale)
                    .mul(a)
                    .add(fromArray(FLOATS, y, yOffset + i))
                    .intoArray(y, yOffset + i);
        }
        super.addScaled(a, x, xOffset + i, s, sOffset + i, y, yOffset + i, length - i);
    }

    @Override
    public void addScaled(
            double a, float[] x, int xOffset, float[] s, int sOffset, double[] y, int yOffset, int length) {
        int i = 0;
        for (; i <= length - DOUBLE_LANES; i += DOUBLE_LANES) {
            FloatVector scale = HALF_VECTOR.cast(fromArray(HALF, s, sOffset + i));
            ((DoubleVector) HALF_VECTOR
                            .cast(fromArray(HALF, x, xOffset + i))
                            .mul(scale)
                            .mul(scale)
                            .convertShape(F2D, DOUBLES, 0))
                    .mul(a)
                    .add(DoubleVector.fromArray(DOUBLES, y, yOffset + i))
                    .intoArray(y, yOffset + i);
        }
        super.addScaled(a, x, xOffset + i, s, sOffset + i, y, yOffset + i, length - i);
    }

    /**
     * The first loop updates the int statistics, and writes the values and their origins to {@code masked}, with 0 for
     * both where the value is 0 or NaN. The second sums their differences; it is separate because a vector of doubles
     * has half as many lanes.
     */
    @Override
    public void summarise(float[] x, int xOffset, int count, ColumnSums into) {
        int length = (count + LANES - 1) & -LANES;
        float[] masked = into.masked;
        for (int i = 0; i < length; i += LANES) {
            IntVector bits = INT_VECTOR.cast(
                    FLOAT_VECTOR.cast(fromArray(FLOATS, x, xOffset + i)).reinterpretAsInts());
            IntVector absBits = bits.and(Integer.MAX_VALUE);
            IntVector isNumber = absBits.sub(ColumnSums.INFINITY + 1).lanewise(ASHR, 31);
            IntVector isNonZero =
                    absBits.add(Integer.MAX_VALUE).lanewise(ASHR, 31).and(isNumber);
            IntVector value = INT_VECTOR.cast(bits.and(isNonZero));
            IntVector nonZero = INT_VECTOR.cast(IntVector.fromArray(INTS, into.nonZero, i));
            IntVector origin =
                    nonZero.sub(1).lanewise(ASHR, 31).and(value).or(IntVector.fromArray(INTS, into.origins, i));
            origin.intoArray(into.origins, i);
            nonZero.sub(isNonZero).intoArray(into.nonZero, i);
            isNumber.add(1).add(IntVector.fromArray(INTS, into.gaps, i)).intoArray(into.gaps, i);
            absBits.max(IntVector.fromArray(INTS, into.maxAbs, i)).intoArray(into.maxAbs, i);
            FLOAT_VECTOR.cast(value.reinterpretAsFloats()).intoArray(masked, i);
            FLOAT_VECTOR
                    .cast(INT_VECTOR.cast(origin.and(isNonZero)).reinterpretAsFloats())
                    .intoArray(masked, length + i);
        }
        for (int i = 0; i < length; i += DOUBLE_LANES) {
            DoubleVector offset = DOUBLE_VECTOR
                    .cast(fromArray(HALF, masked, i).convertShape(F2D, DOUBLES, 0))
                    .sub(DOUBLE_VECTOR.cast(fromArray(HALF, masked, length + i).convertShape(F2D, DOUBLES, 0)));
            offset.add(DoubleVector.fromArray(DOUBLES, into.sums, i)).intoArray(into.sums, i);
            offset.mul(offset)
                    .add(DoubleVector.fromArray(DOUBLES, into.squares, i))
                    .intoArray(into.squares, i);
        }
    }

    @Override
    public float absDot(float[] x, int xOffset, float[] y, int yOffset, int length) {
        if (length < 2 * LANES) {
            return super.absDot(x, xOffset, y, yOffset, length);
        }
        FloatVector a = zero(FLOATS), b = a;
        int i = 0;
        for (; i <= length - 2 * LANES; i += 2 * LANES) {
            FloatVector first =
                    FLOAT_VECTOR.cast(fromArray(FLOATS, x, xOffset + i)).mul(fromArray(FLOATS, y, yOffset + i));
            FloatVector second = FLOAT_VECTOR
                    .cast(fromArray(FLOATS, x, xOffset + i + LANES))
                    .mul(fromArray(FLOATS, y, yOffset + i + LANES));
            a = FLOAT_VECTOR.cast(FLOAT_VECTOR.cast(first).abs()).add(a);
            b = FLOAT_VECTOR.cast(FLOAT_VECTOR.cast(second).abs()).add(b);
        }
        float sum = FLOAT_VECTOR.cast(FLOAT_VECTOR.cast(a).add(b)).reduceLanes(ADD);
        return i == length ? sum : sum + super.absDot(x, xOffset + i, y, yOffset + i, length - i);
    }
}
