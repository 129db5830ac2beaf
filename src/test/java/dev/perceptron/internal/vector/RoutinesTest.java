package dev.perceptron.internal.vector;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each vector routine against its scalar twin, on awkward lengths and offsets. */
class RoutinesTest {
    private static final int ROOM = 4096;

    private record Families(
            DenseRoutines dense,
            PackedRoutines packed,
            BlockRoutines block,
            KernelRoutines kernel,
            LaneRoutines lanes) {}

    private static final Families SCALAR = new Families(
            DenseRoutines.SCALAR,
            PackedRoutines.SCALAR,
            BlockRoutines.SCALAR,
            KernelRoutines.SCALAR,
            LaneRoutines.SCALAR);
    private static final Families VECTOR = new Families(
            VectorDenseRoutines.VECTOR,
            VectorPackedRoutines.VECTOR,
            VectorBlockRoutines.VECTOR,
            VectorKernelRoutines.VECTOR,
            VectorLaneRoutines.VECTOR);

    /**
     * The arguments of a call. Whole numbers make any order of addition exact, so estimates can be compared by
     * equality.
     */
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

    private static void compare(boolean whole, BiFunction<Families, Call, Object> routine) {
        for (int seed = 0; seed < 150; seed++) {
            Call scalar = new Call(seed, whole);
            Call vector = new Call(seed, whole);
            assertEquals(routine.apply(SCALAR, scalar), routine.apply(VECTOR, vector));
            assertArrayEquals(scalar.y, vector.y);
            assertArrayEquals(scalar.z, vector.z);
            assertArrayEquals(scalar.sums, vector.sums);
        }
    }

    private static void compareArrays(BiConsumer<Families, Call> routine) {
        compare(false, (routines, call) -> {
            routine.accept(routines, call);
            return 0;
        });
    }

    @Test
    void estimates() {
        compare(true, (r, c) -> {
            Arrays.fill(c.x, c.offset + c.length, ROOM, 0);
            int[] starts = IntStream.range(0, c.planes)
                    .map(i -> 3 + 160 * (i * 7 % 20))
                    .toArray();
            r.block().dots(c.x, c.offset, c.length, c.y, starts, c.planes, c.y, new float[ROOM], c.z);
            return 0;
        });
        compare(true, (r, c) -> r.dense().dot(c.x, c.offset, c.y, 3, c.length) + 0);
        compare(true, (r, c) -> r.block().topTwo(c.x, c.offset, c.length + 1, 255));
    }

    /** Each shape of tile, and each mix of them, against plain loops; odd and even lengths, and more than one chunk. */
    @Test
    void tiles() {
        for (int planes = 1; planes <= 180; planes++) {
            Call c = new Call(planes % 7 == 0 ? BlockRoutines.CHUNK + planes - 7 : planes % 21 + 1, true);
            int stride = planes + Routines.PADDING, count = 1 + planes % Routines.BLOCK_ROWS;
            int[] rows = block(c);
            Panels floats = Panels.ofFloats(planes, c.length);
            Table table = new Table(floats, new float[(int) floats.length()], c.x);
            for (int plane = 0; plane < planes; plane++) {
                table.setPlane(plane, c.y, 3 * plane);
            }
            for (Families r : List.of(SCALAR, VECTOR)) {
                float[] estimates = new float[Routines.BLOCK_ROWS * stride];
                r.block().tile(c.x, rows, count, c.length, table, estimates);
                double[] sums = definedSums(r, c, count, planes);
                for (int i = 0; i < count * planes; i++) {
                    double sum = plainDot(c, i / planes, i % planes);
                    assertEquals(sum, sums[i / planes * stride + i % planes], 0);
                    assertEquals(sum + c.x[i % planes], estimates[i / planes * stride + i % planes], 0);
                }
            }
        }
    }

    /** Returns the double tile's sums, where plane {@code p} is {@code c.y} from index {@code 3 * p} on. */
    private static double[] definedSums(Families r, Call c, int count, int planes) {
        Panels layout = Panels.ofDoubles(planes, c.length);
        double[] weights = new double[(int) layout.length()];
        for (int plane = 0; plane < planes; plane++) {
            for (int column = 0; column < c.length; column++) {
                weights[layout.start(plane) + column * layout.stride()] = c.y[3 * plane + column];
            }
        }
        double[] sums = new double[Routines.BLOCK_ROWS * (planes + Routines.PADDING)];
        Arrays.fill(sums, Double.NaN);
        double[] scratch = new double[Routines.BLOCK_ROWS * BlockRoutines.CHUNK_STRIDE];
        r.block().tile(c.x, block(c), count, c.length, weights, layout, scratch, sums);
        return sums;
    }

    private static double plainDot(Call c, int r, int plane) {
        double sum = 0;
        for (int column = 0, offset = block(c)[r]; column < c.length; column++) {
            sum += (double) c.x[offset + column] * c.y[3 * plane + column];
        }
        return sum;
    }

    @Test
    void absDotSumsAbsoluteProductsAndShowsWhatIsNotFinite() {
        for (int seed = 1; seed < 150; seed++) {
            Call c = new Call(seed, true);
            double sum = IntStream.range(0, c.length)
                    .mapToDouble(i -> Math.abs(c.x[c.offset + i] * c.y[3 + i]))
                    .sum();
            float[] damaged = c.x.clone();
            damaged[c.offset + c.columns[seed] * seed / 20] = seed % 2 == 0 ? Float.NaN : Float.NEGATIVE_INFINITY;
            for (Families r : List.of(SCALAR, VECTOR)) {
                assertEquals(sum, r.dense().absDot(c.x, c.offset, c.y, 3, c.length));
                assertFalse(Float.isFinite(r.dense().absDot(damaged, c.offset, new float[ROOM], 3, c.length)));
            }
        }
    }

    private static int[] block(Call c) {
        return IntStream.range(0, Routines.BLOCK_ROWS)
                .map(row -> c.offset + 201 * row)
                .toArray();
    }

    @Test
    void rowLoopsStopAtTheSameRows() {
        compare(true, (r, c) -> {
            Arrays.fill(c.y, 3 + c.length + 1, ROOM, 0);
            return stops(c, (visits, from) -> r.dense().skipCorrect(c.x, c.length + 1, c.y, 3, visits, from));
        });
        compare(true, (r, c) -> {
            int[] starts = IntStream.rangeClosed(0, 20)
                    .map(row -> c.offset + Routines.BLOCK_WORDS * (row * row / 9))
                    .toArray();
            return stops(c, (visits, from) -> r.packed().skipCorrect(c.words, starts, c.y, 3, visits, from));
        });
    }

    @Test
    void planesAcrossTheLanes() {

        int[] passed = {0};
        compare(true, (r, c) -> {
            int planes = 2 + c.planes % 15;
            float[] bias = new float[Routines.LINE], out = new float[Routines.LINE];
            Arrays.fill(bias, planes, bias.length, Float.NEGATIVE_INFINITY);
            Visits visits = new Visits(
                    c.columns, IntStream.range(0, 20).map(row -> row % planes).toArray(), 200);

            visits.clearance = 3;
            List<String> stops = new ArrayList<>();
            for (int i = 0;
                    (i = r.lanes().skipCorrect(c.x, c.offset, 150, c.length, c.y, 3, planes, bias, visits, i, 200, out))
                            < 200;
                    i++) {
                stops.add(i + ": "
                        + IntStream.range(0, planes).mapToObj(p -> out[p] + 0).toList());
            }
            passed[0] += 200 - stops.size();
            return stops;
        });
        assertTrue(passed[0] > 1000);
    }

    private static List<String> stops(Call c, BiFunction<Visits, Integer, Integer> skipCorrect) {
        Visits visits =
                new Visits(c.columns, IntStream.range(0, 20).map(row -> row % 3).toArray(), c.columns.length);
        visits.bias = 2;
        visits.clearance = 1;
        List<String> stops = new ArrayList<>();
        for (int i = 0; (i = skipCorrect.apply(visits, i)) < visits.end; i++) {
            stops.add(i + ": " + (visits.estimate + 0));
        }
        return stops;
    }

    @Test
    void updates() {
        compareArrays((r, c) -> r.dense().axpy(0.3f, c.x, c.offset, c.y, 3, c.length));
        compareArrays((r, c) -> r.dense().axpy(0.3, c.x, c.offset, c.sums, 3, c.length));
        compareArrays((r, c) -> r.dense().addScaled(0.3f, c.x, c.offset, c.x, 500, c.y, 3, c.length));
        compareArrays((r, c) -> r.dense().addScaled(0.3, c.x, c.offset, c.y, 500, c.sums, 3, c.length));
        compareArrays((r, c) -> r.packed().axpy(0.3f, c.words, c.offset, c.lines(), c.y, 3));
        compareArrays((r, c) -> r.packed().unpack(c.words, c.offset, c.lines(), c.z, 3));
    }

    @Test
    void summaries() {
        compare(false, (r, c) -> {
            for (int i = 0; i < ROOM; i += 1 + c.columns[i % 200]) {
                c.x[i] = List.of(0f, -0f, Float.NaN, Float.MIN_VALUE, -Float.MAX_VALUE)
                        .get(i % 5);
            }
            ColumnSums sums = new ColumnSums(c.lines());
            for (int row = 0; row < c.planes; row++) {
                r.dense().summarise(c.x, c.offset + 161 * row, c.lines(), sums);
            }
            return Arrays.deepToString(
                    new Object[] {sums.origins, sums.nonZero, sums.gaps, sums.maxAbs, sums.sums, sums.squares});
        });
    }

    @Test
    void definedSums() {
        compare(false, (r, c) -> {
            double[] out = c.sums.clone();
            r.block().combine(c.columns, 3, c.x, c.offset, c.length, c.y, 4 * c.planes - 1, out);
            return Arrays.toString(Arrays.copyOf(out, 4 * c.planes - 1));
        });
        compareArrays((r, c) -> {
            double[] sums = definedSums(r, c, Routines.BLOCK_ROWS, c.planes);
            for (int i = 0; i < Routines.BLOCK_ROWS * c.planes; i++) {
                int row = i / c.planes, plane = i % c.planes;
                assertEquals(plainDot(c, row, plane), sums[row * (c.planes + Routines.PADDING) + plane]);
            }
        });
        int[] places = IntStream.range(0, 20).map(column -> 800 + 150 * column).toArray();
        compareArrays((r, c) ->
                r.kernel().tileDots(Arrays.copyOf(c.columns, c.length), c.x, places, c.y, Routines.TILE, c.y, 5));
        compare(false, (r, c) -> {
            float[] out = new float[ROOM];
            r.kernel().tileDots(Arrays.copyOf(c.columns, c.length), c.x, places, c.y, c.length + 1, out, 0);
            return Arrays.toString(Arrays.copyOf(out, c.length + 1));
        });
        compareArrays((r, c) -> r.kernel()
                .groupDots(
                        Arrays.copyOf(c.columns, c.length),
                        Arrays.copyOf(c.x, Routines.GROUP * c.length),
                        places,
                        c.y,
                        Routines.TILE,
                        5));
        compareArrays((r, c) -> r.kernel().gaussian(c.length / 9f, 1, c.x, c.y, c.offset, Routines.TILE));
    }

    @ParameterizedTest
    @CsvSource({
        "17, UseSVE, 1, UseSVE=0",
        "25, UseSVE, 1,",
        "21, UseJVMCICompiler, true, GraalVM 25",
        "25, UseJVMCICompiler, true,",
        "17, UseFMA, false, fused",
        "17, MaxVectorSize, '', HotSpot"
    })
    void slowJvmsAreDeclinedWithTheReason(int jdk, String flag, String value, String reason) {
        String obstacle = VectorSupport.obstacle(
                name -> name.equals(flag) ? value : name.equals("UseSVE") ? "0" : VmFlags.get(name), jdk, "mixed mode");
        assertTrue(reason == null ? obstacle == null : obstacle.contains(reason), obstacle);
    }

    @Test
    void expIsAccurate() {
        new Random(1)
                .doubles(5000, -79, 0)
                .forEach(x -> assertEquals(1, Exp.of((float) x) / Math.exp((float) x), 5e-7));
        assertEquals(1f, Exp.of(0));
    }
}
