package dev.perceptron.internal.vector;

import static dev.perceptron.internal.vector.Lanes.LANES;
import static dev.perceptron.internal.vector.Routines.LINE;

import java.util.Arrays;

/** Calls on dummy data that get the vector routines compiled. */
final class DummyCalls {
    /** HotSpot compiles a routine after 5,000 calls, so that takes ten rounds. */
    private static final int CALLS = 512;

    /** A vector operation that has run too seldom by then can stay boxed for good. */
    private static final int CALLS_PER_FULL_ONE = 128;

    /** The passes that a full call makes through its loop. */
    private static final int PASSES = 24;

    private final float[] x = new float[PASSES * LINE];
    private final float[] y = new float[8 * Routines.TILE];
    private final float[] table = new float[64 * x.length];
    private final double[] sums = new double[y.length];
    private final int[] zeros = new int[2 * x.length];
    private final int[] offsets = new int[Routines.BLOCK_ROWS];
    private final int[] columns = new int[PASSES / 2];
    private final int[] starts = {0, 8 * LANES, 16 * LANES, 24 * LANES, 32 * LANES};
    private final float[] firstLeads = new float[LINE];
    private final ColumnSums figures = new ColumnSums(x.length);
    private final Table everyShape = new Table(table, (Lanes.MANY_REGISTERS ? 6 : 3) * LANES, x);

    /** Three rows that are clearly right, and one without a label, as in prediction. */
    private final Visits visits = new Visits(new int[] {0, 1, 2, 3}, new int[3], 0);

    // Each of these is 1 or 0, for the call that is being made.
    private int full;
    private int rare;

    DummyCalls() {
        visits.bias = 1;
        Arrays.fill(firstLeads, 1, LINE, Float.NEGATIVE_INFINITY);
    }

    /**
     * Makes a round of calls, which allocates nothing once the routine is compiled. HotSpot counts calls, so most have nothing to do. It assigns
     * registers by how often each loop has run, so the full ones are as long as real ones. A few others take the remaining branches, because a branch
     * that no call here takes would send the routine back to the interpreter when a job takes it.
     */
    void round(Runnable call) {
        for (int number = 0; number < CALLS; number++) {
            full = number % CALLS_PER_FULL_ONE == 0 ? 1 : 0;
            rare = number == 0 ? 1 : 0;
            visits.end = number == 1 ? 1 : number % CALLS_PER_FULL_ONE == 2 ? 3 : 4 * full - rare;
            visits.positive = number == 1 ? 1 : 0;

            call.run();
        }
    }

    /** Each call is a lambda of its own. C2 may inline routines into their caller, and several in one would exceed its budget and stay boxed. */
    Runnable callOf(Routine routine) {
        DenseRoutines dense = VectorDenseRoutines.VECTOR;
        BlockRoutines block = VectorBlockRoutines.VECTOR;
        return switch (routine) {
            case DOT -> () -> dense.dot(x, 0, y, 0, length());
            case AXPY -> () -> dense.axpy(1f, x, 0, y, 0, length());
            case AXPY_DOUBLE -> () -> dense.axpy(1.0, x, 0, sums, 0, length() / 2);
            case ADD_SCALED -> () -> dense.addScaled(1f, x, 0, x, 0, y, 0, length());
            case ADD_SCALED_DOUBLE -> () -> dense.addScaled(1.0, x, 0, x, 0, sums, 0, length() / 2);
            case SUMMARISE -> () -> dense.summarise(x, 0, full * 8 * LANES, figures);
            case SKIP_FLOATS ->
                () -> dense.skipClear(x, rare == 1 ? x.length / 3 + 1 : 20 + full * 60, y, 0, visits, 0);
            case SKIP_PACKED -> () -> VectorPackedRoutines.VECTOR.skipClear(zeros, starts, y, 0, visits, 0);
            case AXPY_PACKED -> () -> VectorPackedRoutines.VECTOR.axpy(1f, zeros, 0, starts[full], y, 0);
            case UNPACK -> () -> VectorPackedRoutines.VECTOR.unpack(zeros, 0, starts[full], y, 0);
            case ROW_DOTS -> () -> block.oneRow(x, 0, PASSES * LANES, x, 0, 0, 5 * full + 3 * rare, x, y, y);
            case SKIP_LANES ->
                () -> VectorLaneRoutines.VECTOR.skipClear(
                        x, 0, 0, PASSES - rare, table, 0, 2 + 14 * rare, firstLeads, visits, 0, visits.end, y);
            case MOVE_LANES ->
                () -> VectorLaneRoutines.VECTOR.move(1, 0, 1, x, 0, full * PASSES, x, 0, table, 0, 2 + 14 * rare);
            case TILE -> () -> block.tile(x, offsets, 1, 4 * full + 10 * rare * PASSES, everyShape, y);
            case TILE_DOUBLE ->
                () -> block.tile(x, zeros, 1, full * PASSES, table, (Lanes.MANY_REGISTERS ? 8 : 3) * LANES / 2, sums);
            case ABS_DOT -> () -> block.absDot(x, zeros, 0, Routines.BLOCK_ROWS, length() / 2, x, 0);
            case COMBINE -> () -> block.combine(zeros, 0, x, 0, PASSES, table, full * 7 * LANES / 2, sums);
            case TOP_TWO -> () -> block.topTwo(x, 0, length() / 2, 255);
            case TILE_DOTS ->
                () -> VectorKernelRoutines.VECTOR.tileDots(columns, x, zeros, y, full + 8 * rare * LANES, 0);
            case GROUP_DOTS ->
                () -> VectorKernelRoutines.VECTOR.groupDots(columns, x, zeros, y, full + 4 * rare * LANES, 0);
            case GAUSSIAN -> () -> VectorKernelRoutines.VECTOR.gaussian(1f, 1f, x, y, 0, length() / 3);
        };
    }

    private int length() {
        return full * PASSES * LANES - rare;
    }
}
