package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Routines.LINE;

import java.util.Arrays;

/** Calls the vector routines on dummy data, so that HotSpot compiles them. */
final class DummyCalls {
    /** HotSpot compiles a routine after 5,000 calls, which is ten rounds. */
    private static final int CALLS_PER_ROUND = 512;

    /**
     * One call in this many does real work. A vector operation that has run too seldom when C2 compiles it can stay
     * boxed permanently.
     */
    private static final int FULL_CALL_INTERVAL = 128;

    /** After this many rounds, a routine has been called often enough to be waiting in C2's queue. */
    private static final int PROFILING_ROUNDS = 14;

    /**
     * From then on, only one round in this many has full calls. They run the Vector API's fallback code, whose methods
     * would otherwise grow hot enough to get ahead of the routine in that queue.
     */
    private static final int FULL_ROUND_INTERVAL = 4;

    /** The loop iterations of a full call. */
    private static final int ITERATIONS = 24;

    private final float[] x = new float[ITERATIONS * LINE];
    private final float[] y = new float[8 * Routines.TILE];
    private final float[] table = new float[64 * x.length];
    private final double[] sums = new double[y.length];
    private final int[] zeros = new int[2 * x.length];
    private final int[] offsets = new int[Routines.BLOCK_ROWS];
    private final int[] columns = new int[ITERATIONS / 2];
    private final int[] starts = {0, 8 * LANES, 16 * LANES, 24 * LANES, 32 * LANES};
    private final float[] laneBias = new float[LINE];
    private final ColumnSums statistics = new ColumnSums(x.length);
    private final double[] doubleTable = new double[table.length];
    private final double[] scratch = new double[Routines.BLOCK_ROWS * BlockRoutines.CHUNK_STRIDE];

    // These have enough planes for one call to use both shapes of tile.
    private final Table floatPanels =
            new Table(Panels.ofFloats((Lanes.MANY_REGISTERS ? 6 : 3) * LANES, 10 * ITERATIONS + 5), table, x);
    private final Panels doublePanels =
            Panels.ofDoubles(floatPanels.layout().planes() / 2, ITERATIONS + BlockRoutines.CHUNK);

    /** Three rows that are clearly correct, and a fourth without a label, as in prediction. */
    private final Visits visits = new Visits(new int[] {0, 1, 2, 3}, new int[3], 0);

    // 1 if the current call does real work, else 0. Lengths are multiplied by it.
    private int full;
    /** 1 if the current call takes the uncommon branches, such as a scalar tail, else 0. */
    private int rare;

    /** 1 if the current call is too short for a routine's unrolled loop, else 0. */
    private int brief;

    private int rounds;
    private boolean isFullRound;

    /** The current call's position in its round. */
    private int number;

    DummyCalls() {
        visits.bias = 1;
        // Plane 0, which is every row's class, then has the highest score.
        Arrays.fill(laneBias, 1, LINE, Float.NEGATIVE_INFINITY);
    }

    /**
     * Makes one round of calls, and returns whether any did real work. Such a round allocates nothing once the routine
     * is compiled. There are three kinds of call:
     *
     * <ul>
     *   <li>Most calls are empty. They are cheap, and count towards HotSpot's compilation threshold.
     *   <li>Full calls are as long as real ones, because C2 assigns registers by how often each loop has run.
     *   <li>A few take the remaining branches. C2 leaves out a branch that was never taken, so a job that took it would
     *       send the routine back to the interpreter.
     * </ul>
     */
    boolean round(Runnable calls) {
        isFullRound = ++rounds <= PROFILING_ROUNDS || rounds % FULL_ROUND_INTERVAL == 0;
        number = -1;
        calls.run();
        return isFullRound;
    }

    /** Sets the arguments of the round's next call, and returns whether there is one. */
    private boolean next() {
        int kind = isFullRound ? number + 1 : -1;
        full = kind % FULL_CALL_INTERVAL == 0 ? 1 : 0;
        rare = kind == 0 ? 1 : 0;
        brief = kind == 1 ? 1 : 0;
        visits.positive = brief; // makes the one row a mistake
        if (kind == 0 || kind % FULL_CALL_INTERVAL == 2) {
            visits.end = 3; // reaches the end without stopping
        } else {
            visits.end = 4 * full + brief; // a full call stops at the unlabelled row
        }
        return ++number < CALLS_PER_ROUND;
    }

    /**
     * Returns a round's calls of a routine. Each routine has its own loop, because HotSpot compiles a loop only after
     * 40,000 iterations, long after the routine. A caller that was compiled first could inline the routine, and would
     * stop allocating while all other callers still did.
     */
    Runnable callsOf(Routine routine) {
        DenseRoutines dense = VectorDenseRoutines.VECTOR;
        BlockRoutines block = VectorBlockRoutines.VECTOR;
        return switch (routine) {
            case DOT ->
                () -> {
                    while (next()) dense.dot(x, 0, y, 0, length());
                };
            case AXPY ->
                () -> {
                    while (next()) dense.axpy(1f, x, 0, y, 0, length());
                };
            case AXPY_DOUBLE ->
                () -> {
                    while (next()) dense.axpy(1.0, x, 0, sums, 0, length() / 2);
                };
            case ADD_SCALED ->
                () -> {
                    while (next()) dense.addScaled(1f, x, 0, x, 0, y, 0, length());
                };
            case ADD_SCALED_DOUBLE ->
                () -> {
                    while (next()) dense.addScaled(1.0, x, 0, x, 0, sums, 0, length() / 2);
                };
            case SUMMARISE ->
                () -> {
                    while (next()) dense.summarise(x, 0, full * 8 * LANES, statistics);
                };
            case SKIP_FLOATS ->
                () -> {
                    while (next()) dense.skipCorrect(x, rare == 1 ? x.length / 3 + 1 : 20 + full * 60, y, 0, visits, 0);
                };
            case SKIP_PACKED ->
                () -> {
                    while (next()) VectorPackedRoutines.VECTOR.skipCorrect(zeros, starts, y, 0, visits, 0);
                };
            case AXPY_PACKED ->
                () -> {
                    while (next()) VectorPackedRoutines.VECTOR.axpy(1f, zeros, 0, starts[full], y, 0);
                };
            case UNPACK ->
                () -> {
                    while (next()) VectorPackedRoutines.VECTOR.unpack(zeros, 0, starts[full], y, 0);
                };
            case DOTS ->
                () -> {
                    while (next()) block.dots(x, 0, ITERATIONS * LANES, x, zeros, 5 * full + 3 * rare, x, y, y);
                };
            case SKIP_LANES ->
                () -> {
                    while (next())
                        VectorLaneRoutines.VECTOR.skipCorrect(
                                x,
                                0,
                                0,
                                ITERATIONS - rare,
                                table,
                                0,
                                2 + 14 * rare,
                                laneBias,
                                visits,
                                0,
                                visits.end,
                                y);
                };

            case TILE ->
                () -> {
                    while (next()) block.tile(x, offsets, 1, 4 * full + rare * (10 * ITERATIONS + 1), floatPanels, y);
                };
            case TILE_DOUBLE ->
                () -> {
                    while (next())
                        block.tile(
                                x,
                                zeros,
                                1,
                                full * ITERATIONS + rare * (BlockRoutines.CHUNK - 1),
                                doubleTable,
                                doublePanels,
                                scratch,
                                sums);
                };
            case ABS_DOT ->
                () -> {
                    while (next()) dense.absDot(x, 0, y, 0, length());
                };

            case COMBINE ->
                () -> {
                    while (next()) block.combine(zeros, 0, x, 0, full * ITERATIONS + rare, table, 5 * LANES, sums);
                };
            case TOP_TWO ->
                () -> {
                    while (next()) block.topTwo(x, 0, length() / 2, 255);
                };
            case TILE_DOTS ->
                () -> {
                    while (next())
                        VectorKernelRoutines.VECTOR.tileDots(columns, x, zeros, y, full + 8 * rare * LANES, y, 0);
                };
            case GROUP_DOTS ->
                () -> {
                    while (next())
                        VectorKernelRoutines.VECTOR.groupDots(columns, x, zeros, y, full + 4 * rare * LANES, 0);
                };
            case GAUSSIAN ->
                () -> {
                    while (next()) VectorKernelRoutines.VECTOR.gaussian(1f, 1f, x, y, 0, length() / 3);
                };
        };
    }

    private int length() {
        return full * ITERATIONS * LANES - rare + brief * (2 * LANES + 1);
    }
}
