package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.FLOATS;
import static dev.perceptron.internal.vector.Lanes.FLOAT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.INT_VECTOR;
import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Routines.GROUP;
import static dev.perceptron.internal.vector.Routines.TILE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/** The vector form of {@link KernelRoutines}, with one row of the tile in each lane. */
@SuppressWarnings({"serial", "StaticAssignmentOfThrowable"}) // see NotInlined
final class VectorKernelRoutines extends KernelRoutines {
    static final KernelRoutines VECTOR = new VectorKernelRoutines();

    /** With 16 registers, some of a group's twelve sums are spilled. */
    @Override
    public double maxUnionRatio() {
        return Lanes.MANY_REGISTERS ? MAX_UNION_RATIO : 1.5;
    }

    @Override
    public void tileDots(
            int[] columns, float[] values, int[] offsets, float[] tile, int rows, float[] results, int out) {
        for (int r = 0; r < rows; r += 8 * LANES) {
            FloatVector zero = zero(FLOATS);
            FloatVector a = zero, b = zero, c = zero, d = zero, e = zero, f = zero, g = zero, h = zero;
            for (int i = 0; i < columns.length; i++) {
                FloatVector value = FLOAT_VECTOR.cast(broadcast(FLOATS, values[i]));
                int pos = offsets[columns[i]] + r;
                a = value.mul(fromArray(FLOATS, tile, pos)).add(a);
                b = value.mul(fromArray(FLOATS, tile, pos + LANES)).add(b);
                c = value.mul(fromArray(FLOATS, tile, pos + 2 * LANES)).add(c);
                d = value.mul(fromArray(FLOATS, tile, pos + 3 * LANES)).add(d);
                e = value.mul(fromArray(FLOATS, tile, pos + 4 * LANES)).add(e);
                f = value.mul(fromArray(FLOATS, tile, pos + 5 * LANES)).add(f);
                g = value.mul(fromArray(FLOATS, tile, pos + 6 * LANES)).add(g);
                h = value.mul(fromArray(FLOATS, tile, pos + 7 * LANES)).add(h);
            }
            FLOAT_VECTOR.cast(a).intoArray(results, out + r);
            FLOAT_VECTOR.cast(b).intoArray(results, out + r + LANES);
            FLOAT_VECTOR.cast(c).intoArray(results, out + r + 2 * LANES);
            FLOAT_VECTOR.cast(d).intoArray(results, out + r + 3 * LANES);
            FLOAT_VECTOR.cast(e).intoArray(results, out + r + 4 * LANES);
            FLOAT_VECTOR.cast(f).intoArray(results, out + r + 5 * LANES);
            FLOAT_VECTOR.cast(g).intoArray(results, out + r + 6 * LANES);
            FLOAT_VECTOR.cast(h).intoArray(results, out + r + 7 * LANES);
        }
    }

    /** Each pass multiplies the group's six sparse vectors with {@code 2 * LANES} rows, which takes twelve sums. */
    @Override
    public void groupDots(int[] columns, float[] values, int[] offsets, float[] tile, int rows, int out) {
        for (int r = 0; r < rows; r += 2 * LANES) {
            FloatVector zero = zero(FLOATS);
            FloatVector a0 = zero, b0 = zero, c0 = zero, d0 = zero, e0 = zero, f0 = zero;
            FloatVector a1 = zero, b1 = zero, c1 = zero, d1 = zero, e1 = zero, f1 = zero;
            for (int i = 0; i < columns.length; i++) {
                int pos = offsets[columns[i]] + r;
                FloatVector x0 = FLOAT_VECTOR.cast(fromArray(FLOATS, tile, pos));
                FloatVector x1 = FLOAT_VECTOR.cast(fromArray(FLOATS, tile, pos + LANES));
                FloatVector a = FLOAT_VECTOR.cast(broadcast(FLOATS, values[GROUP * i]));
                a0 = FLOAT_VECTOR.cast(a0).add(a.mul(x0));
                a1 = FLOAT_VECTOR.cast(a1).add(a.mul(x1));
                FloatVector b = FLOAT_VECTOR.cast(broadcast(FLOATS, values[GROUP * i + 1]));
                b0 = FLOAT_VECTOR.cast(b0).add(b.mul(x0));
                b1 = FLOAT_VECTOR.cast(b1).add(b.mul(x1));
                FloatVector c = FLOAT_VECTOR.cast(broadcast(FLOATS, values[GROUP * i + 2]));
                c0 = FLOAT_VECTOR.cast(c0).add(c.mul(x0));
                c1 = FLOAT_VECTOR.cast(c1).add(c.mul(x1));
                FloatVector d = FLOAT_VECTOR.cast(broadcast(FLOATS, values[GROUP * i + 3]));
                d0 = FLOAT_VECTOR.cast(d0).add(d.mul(x0));
                d1 = FLOAT_VECTOR.cast(d1).add(d.mul(x1));
                FloatVector e = FLOAT_VECTOR.cast(broadcast(FLOATS, values[GROUP * i + 4]));
                e0 = FLOAT_VECTOR.cast(e0).add(e.mul(x0));
                e1 = FLOAT_VECTOR.cast(e1).add(e.mul(x1));
                FloatVector f = FLOAT_VECTOR.cast(broadcast(FLOATS, values[GROUP * i + 5]));
                f0 = FLOAT_VECTOR.cast(f0).add(f.mul(x0));
                f1 = FLOAT_VECTOR.cast(f1).add(f.mul(x1));
            }
            int pos = out + r;
            FLOAT_VECTOR.cast(a0).intoArray(tile, pos);
            FLOAT_VECTOR.cast(b0).intoArray(tile, pos + TILE);
            FLOAT_VECTOR.cast(c0).intoArray(tile, pos + 2 * TILE);
            FLOAT_VECTOR.cast(d0).intoArray(tile, pos + 3 * TILE);
            FLOAT_VECTOR.cast(e0).intoArray(tile, pos + 4 * TILE);
            FLOAT_VECTOR.cast(f0).intoArray(tile, pos + 5 * TILE);
            pos += LANES;
            FLOAT_VECTOR.cast(a1).intoArray(tile, pos);
            FLOAT_VECTOR.cast(b1).intoArray(tile, pos + TILE);
            FLOAT_VECTOR.cast(c1).intoArray(tile, pos + 2 * TILE);
            FLOAT_VECTOR.cast(d1).intoArray(tile, pos + 3 * TILE);
            FLOAT_VECTOR.cast(e1).intoArray(tile, pos + 4 * TILE);
            FLOAT_VECTOR.cast(f1).intoArray(tile, pos + 5 * TILE);
        }
    }

    /** Performs the same operations as {@link Exp#of}, in the same order, to give the same bits. */
    @Override
    public void gaussian(float gamma, float norm, float[] norms, float[] dots, int offset, int rows) {
        if (rows == 0) {
            return;
        }
        FloatVector ownNorm = FLOAT_VECTOR.cast(broadcast(FLOATS, norm));
        FloatVector minusGamma = FLOAT_VECTOR.cast(broadcast(FLOATS, -gamma));
        FloatVector one = FLOAT_VECTOR.cast(broadcast(FLOATS, 1f));
        FloatVector floor = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.FLOOR));
        FloatVector log2e = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.LOG2_E));
        FloatVector rounder = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.ROUNDER));
        FloatVector ln2High = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.LN2_HIGH));
        FloatVector ln2Low = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.LN2_LOW));
        FloatVector c2 = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.C2));
        FloatVector c3 = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.C3));
        FloatVector c4 = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.C4));
        FloatVector c5 = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.C5));
        FloatVector c6 = FLOAT_VECTOR.cast(broadcast(FLOATS, Exp.C6));
        for (int i = 0; i < rows; i += LANES) {
            FloatVector dot = FLOAT_VECTOR.cast(fromArray(FLOATS, dots, offset + i));
            FloatVector squares = FLOAT_VECTOR.cast(fromArray(FLOATS, norms, i)).add(ownNorm);
            FloatVector distance = FLOAT_VECTOR.cast(FLOAT_VECTOR.cast(squares).sub(dot.add(dot)));
            FloatVector x =
                    FLOAT_VECTOR.cast(distance.mul(minusGamma).min(zero(FLOATS)).max(floor));
            FloatVector shifted =
                    FLOAT_VECTOR.cast(FLOAT_VECTOR.cast(x.mul(log2e)).add(rounder));
            FloatVector n = FLOAT_VECTOR.cast(shifted.sub(rounder));
            FloatVector r = FLOAT_VECTOR.cast(x.sub(n.mul(ln2High)).sub(n.mul(ln2Low)));
            // Horner's rule, with r as the receiver of each product.
            FloatVector series = FLOAT_VECTOR.cast(r.mul(c6)).add(c5);
            series = FLOAT_VECTOR.cast(r.mul(series)).add(c4);
            series = FLOAT_VECTOR.cast(r.mul(series)).add(c3);
            series = FLOAT_VECTOR.cast(r.mul(series)).add(c2);
            series = FLOAT_VECTOR.cast(r.mul(series)).add(one);
            series = FLOAT_VECTOR.cast(r.mul(series)).add(one);
            IntVector bits = INT_VECTOR.cast(shifted.reinterpretAsInts());
            IntVector power = INT_VECTOR.cast(bits.add(127).lanewise(LSHL, 23));
            FLOAT_VECTOR
                    .cast(FLOAT_VECTOR.cast(series).mul(power.reinterpretAsFloats()))
                    .intoArray(dots, offset + i);
        }
    }
}
