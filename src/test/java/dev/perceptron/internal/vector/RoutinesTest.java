package dev.perceptron.internal.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.simd.Backend;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each vector routine against its scalar twin, on awkward lengths and offsets. */
class RoutinesTest {
    private static final int ROOM = 4096;

    /** The arguments of a call. Whole numbers make any order of addition exact, so estimates can be compared by equality. */
    private static final class Call {
        final float[] x = new float[ROOM];
        final float[] y = new float[ROOM];
        final float[] z = new float[ROOM];
        final double[] sums = new double[ROOM];
        final int[] words;
        final int[] columns;
        final int length;
        final int offset;
        final int planes;

        Call(int seed, boolean whole) {
            Random random = new Random(seed);
            for (int i = 0; i < ROOM; i++) {
                x[i] = whole ? random.nextInt(-9, 10) : (float) random.nextGaussian();
                y[i] = whole ? random.nextInt(-9, 10) : (float) random.nextGaussian();
                sums[i] = random.nextGaussian();
            }
            words = random.ints(ROOM).toArray();
            columns = random.ints(200, 0, 20).sorted().toArray();
            length = seed;
            offset = random.nextInt(20);
            planes = 1 + random.nextInt(20);
        }

        int lines() {
            return length & -Routines.LINE;
        }
    }

    private static void compare(boolean whole, BiFunction<Routines, Call, Object> routine) {
        for (int seed = 0; seed < 150; seed++) {
            Call scalar = new Call(seed, whole);
            Call vector = new Call(seed, whole);
            assertEquals(
                    routine.apply(Backends.SCALAR, scalar),
                    routine.apply(Backends.routines(Backend.VECTOR, 0), vector));
            assertArrayEquals(scalar.y, vector.y);
            assertArrayEquals(scalar.z, vector.z);
            assertArrayEquals(scalar.sums, vector.sums);
        }
    }

    private static void compareArrays(BiConsumer<Routines, Call> routine) {
        compare(false, (routines, call) -> {
            routine.accept(routines, call);
            return 0;
        });
    }

    @Test
    void estimates() {
        compare(true, (r, c) -> r.dot(c.x, c.offset, c.y, 3, c.length));
        compare(true, (r, c) -> r.dotStreamed(c.x, c.offset, c.y, 3, c.lines()));
        compare(true, (r, c) -> r.dotPacked(c.words, c.offset, c.lines(), c.y, 3));
        compare(true, (r, c) -> r.absDot(c.x, c.offset, c.y, c.length));
        compare(true, (r, c) -> {
            double[] out = new double[ROOM];
            r.dots(c.x, c.offset, c.lines(), c.y, 3, 160, c.planes, c.sums, out);
            return Arrays.toString(Arrays.copyOf(out, c.planes));
        });
    }

    @Test
    void updates() {
        compareArrays((r, c) -> r.axpy(0.3f, c.x, c.offset, c.y, 3, c.length));
        compareArrays((r, c) -> r.axpy(0.3, c.x, c.offset, c.sums, 3, c.length));
        compareArrays((r, c) -> r.axpyPacked(0.3f, c.words, c.offset, c.lines(), c.y, 3));
        compareArrays((r, c) -> r.scaleTwice(c.x, c.offset, c.y, c.z, 3, c.length));
        compareArrays((r, c) -> r.raisePeaks(c.x, c.offset, c.y, c.length));
        compareArrays((r, c) -> r.unpack(c.words, c.offset, c.lines(), c.z, 3));
    }

    @Test
    void definedSums() {
        compare(false, (r, c) -> {
            double[] out = new double[ROOM];
            r.combine(c.columns, 3, c.x, c.offset, c.length, c.y, c.planes, out);
            return Arrays.toString(Arrays.copyOf(out, c.planes));
        });
        int[] places = IntStream.range(0, 20).map(column -> 150 * (column + 1)).toArray();
        compare(false, (r, c) -> r.tileDots(c.columns, c.x, 0, c.length, c.planes, places, c.y, Routines.TILE, 5));
        compareArrays((r, c) -> r.gaussian(c.length / 9f, 1, c.x, c.y, c.offset, Routines.TILE));
    }

    @Test
    void expIsAccurate() {
        new Random(1)
                .doubles(5000, -79, 0)
                .forEach(x -> assertEquals(1, Exp.of((float) x) / Math.exp((float) x), 5e-7));
        assertEquals(1f, Exp.of(0));
    }
}
