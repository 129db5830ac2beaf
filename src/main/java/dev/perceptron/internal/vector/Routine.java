package dev.perceptron.internal.vector;
import java.util.Arrays;

/** Each vector routine, with calls on dummy data that get it compiled. */
public enum Routine {
    DOT,
    AXPY,
    AXPY_DOUBLE,
    ADD_SCALED,
    ADD_SCALED_DOUBLE,
    SUMMARISE,
    SKIP_FLOATS,
    SKIP_PACKED,
    AXPY_PACKED,
    UNPACK,
    ROW_DOTS,
SKIP_LANES,
MOVE_LANES,
TILE,
    TILE_DOUBLE,
    ABS_DOT,
    COMBINE,
    TOP_TWO,
    TILE_DOTS,
    GROUP_DOTS,
    GAUSSIAN;

    /** HotSpot compiles a routine after 5,000 calls, so that takes ten rounds. */
    private static final int CALLS = 512;

    /** A vector operation that has run too seldom by then can stay boxed for good. */
    private static final int CALLS_PER_FULL_ONE = 128;

    /** The passes that a full call makes through its loop. */
    private static final int PASSES = 24;

    /**
     * Returns a round of calls, which allocates nothing once the routine is compiled. HotSpot counts calls, so most have nothing to do. It
     * assigns registers by how often each loop has run, so the others are as long as real ones. The rare ones take the remaining branches.
     */
    Runnable round() {
        // C2 may inline the routines into a loop that calls them. One loop for all would exceed its budget, and box the
        // last for good.
        return compareTo(SKIP_FLOATS) <= 0 ? denseRound() : otherRound();
    }

    private Runnable denseRound() {
        DenseRoutines dense = VectorDenseRoutines.VECTOR;
        float[] x = new float[PASSES * Routines.LINE];
        float[] y = new float[x.length];
        double[] sums = new double[x.length];
        ColumnSums figures = new ColumnSums(x.length);
        Visits visits = visits();
        return () -> {
            for (int call = 0; call < CALLS; call++) {
                int full = call % CALLS_PER_FULL_ONE == 0 ? 1 : 0;
                int rare = call == 0 ? 1 : 0;
                int length = full * PASSES * Lanes.LANES - rare;
                prepare(visits, call, full * 4 - rare);
                switch (this) {
                    case DOT -> dense.dot(x, 0, y, 0, length);

                    case AXPY -> dense.axpy(1f, x, 0, y, 0, length);
                    case AXPY_DOUBLE -> dense.axpy(1.0, x, 0, sums, 0, length / 2);
                    case ADD_SCALED -> dense.addScaled(1f, x, 0, x, 0, y, 0, length);
                    case ADD_SCALED_DOUBLE -> dense.addScaled(1.0, x, 0, x, 0, sums, 0, length / 2);
                    case SUMMARISE -> dense.summarise(x, 0, full * 8 * Lanes.LANES, figures);
                    default -> dense.skipClear(x, rare == 1 ? x.length / 3 + 1 : call % (2 * CALLS_PER_FULL_ONE) == 0 ? 5 * Routines.LINE : 20, y, 0, visits, 0);
                }
            }
        };
    }

    /** Returns three rows that are clearly right, and one without a label, as in prediction. */
    private static Visits visits() {
        Visits visits = new Visits(new int[] {0, 1, 2, 3}, new int[3], 0);
        visits.bias = 1;
        return visits;
    }

    /** The second call meets a mistake. A branch that no call here takes would send the routine back to the interpreter when a job takes it. */
    private static void prepare(Visits visits, int call, int end) {
        visits.end = call == 1 ? 1 : end;
        visits.positive = call == 1 ? 1 : 0;
visits.isJoint = call != 1;
    }

    private Runnable otherRound() {
        int lanes = Lanes.LANES;
        float[] x = new float[PASSES * Routines.LINE];
        float[] y = new float[8 * Routines.TILE];
        double[] sums = new double[y.length];
        float[] table = new float[8 * x.length];
        int[] zeros = new int[2 * x.length];
        int[] columns = new int[PASSES / 2];
        int[] starts = {0, 8 * lanes, 16 * lanes, 24 * lanes, 32 * lanes};
        Visits visits = visits();

        float[] leading = new float[2 * Routines.LINE];
Arrays.fill(leading, 1, leading.length, Float.NEGATIVE_INFINITY);
Table everyShape = new Table(table,  (Lanes.MANY_REGISTERS ? 6 : 3) * lanes, x, 1);
BlockRoutines block = VectorBlockRoutines.VECTOR;

        return () -> {
            for (int call = 0; call < CALLS; call++) {
                int full = call % CALLS_PER_FULL_ONE == 0 ? 1 : 0;
                int rare = call == 0 ? 1 : 0;
                int length = full * PASSES * lanes - rare;
                prepare(visits, call, full * 4 - rare);

                switch (this) {
                    case SKIP_PACKED -> VectorPackedRoutines.VECTOR.skipClear(zeros, starts, y, 0, visits, 0);
                    case AXPY_PACKED -> VectorPackedRoutines.VECTOR.axpy(1f, zeros, 0, starts[full], y, 0);
                    case UNPACK -> VectorPackedRoutines.VECTOR.unpack(zeros, 0, starts[full], y, 0);
                    case ROW_DOTS -> block.oneRow(x, 0, PASSES * lanes, x, 0, 0, 5 * full + 3 * rare, x, y, y);
                    case SKIP_LANES -> VectorLaneRoutines.VECTOR.skipClear(x, 0, 0, PASSES - rare, table, 0, 2 + rare * 14, leading, visits, 0, visits.end, y);
case MOVE_LANES -> VectorLaneRoutines.VECTOR.move(1, 0, 1, x, 0, full * PASSES, x, 0, table, 0, 2 + rare * 14);
case TILE ->
                        block.tile(x, zeros, 1, full * PASSES, everyShape, y);
                    case TILE_DOUBLE ->
                        block.tile(
                                x,
                                zeros,
                                1,
                                full * PASSES,
                                table,
                                (Lanes.MANY_REGISTERS ? 8 : 3) * Lanes.WIDE_LANES,
                                sums);
                    case ABS_DOT -> block.absDot(x, zeros, 0, Routines.BLOCK_ROWS, length / 2, x, 0);
                    case COMBINE -> block.combine(zeros, 0, x, 0, PASSES, table, full * 7 * lanes / 2, sums);
                    case TOP_TWO -> block.topTwo(x, 0, length / 2, 255);
                    case TILE_DOTS ->
                        VectorKernelRoutines.VECTOR.tileDots(columns, x, zeros, y, full + 8 * rare * lanes, 0);
                    case GROUP_DOTS ->
                        VectorKernelRoutines.VECTOR.groupDots(columns, x, zeros, y, full + 4 * rare * lanes, 0);
                    default -> VectorKernelRoutines.VECTOR.gaussian(1f, 1f, x, y, 0, length / 3);
                }
            }
        };
    }
}
