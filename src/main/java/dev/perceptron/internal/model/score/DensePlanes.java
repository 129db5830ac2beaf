package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.FloatRows;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.BlockRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import org.jspecify.annotations.Nullable;

/** Planes over dense rows, estimated in float on a plane-major copy of the weights. Each kind fills a block with rows in its own way. */
abstract sealed class DensePlanes implements Planes {
    final PlaneMajorWeights weights;
    final Routines routines;
    final BlockLoader loader;
    final Block block;

    private DensePlanes(RowSource rows, PlaneMajorWeights weights, int blockRows) {
        this.weights = weights;
        routines = weights.routines;
        loader = new BlockLoader(
                rows,
                blockRows,
                routines,
                weights.planes > 1 ? (double) rows.count() * weights.planes * weights.stride : 0);
        block = loader.block;
    }

    /** Returns the current row's place in the block. */
    int place() {
        return 0;
    }

    @Override
    public final int planes() {
        return weights.planes;
    }

    @Override
    public double errorBound() {
        return weights.bound.get();
    }

    @Override
    public final void tighten() {
        weights.bound.tighten();
    }

    @Override
    public final double definedScore(int plane) {
        return weights.definedScore(block, place(), plane);
    }

    @Override
    public void add(int plane, float amount) {
        weights.add(block, place(), plane, amount);
    }

    @Override
    public final void store() {
        weights.store();
    }

    @Override
    public final void load() {
        weights.load();
    }

    /** One plane. One routine runs over the rows until it meets one that may be a mistake. */
    static final class OnePlane extends DensePlanes {
        private final DenseRows rows;

        /** Whether the rows are packed and their columns share a divisor, so that an update can unpack a row as it goes. */
        private final boolean addsPacked;

        private int row;

        /** The rows that the last call passed over, which stands for the work of the next. */
        private int passed;

        OnePlane(DenseRows rows, PlaneMajorWeights weights, UpdateScale scale) {
            super(rows, weights, 1);
            this.rows = rows;
            addsPacked = rows instanceof ByteRows && scale.inverses() == null;
        }

        @Override
        public int estimate(Visits visits, int from, double[] scores) {
            visits.bias = (float) weights.bias[0];
            visits.clearance = (float) ((visits.margin + errorBound()) * (1 + 0x1p-22)); // rounded up
            int visit = rows.skipClear(
                    routines, (passed + 1L) * rows.stride, weights.values, weights.start(0), visits, from);
            passed = visit - from;
            if (visit < visits.end) {
                row = visits.order[visit];
                scores[0] = visits.estimate + weights.bias[0];
            }
            return visit;
        }

        @Override
        int place() {
            loader.load(row);
            return 0;
        }

        @Override
        public void add(int plane, float amount) {
            if (addsPacked) {
                ((ByteRows) rows).addTo(routines, row, amount, weights.values, weights.start(0));
                weights.moved(0, amount);
            } else {
                super.add(plane, amount);
            }
        }
    }

    /** One row at a time against all planes. */
    static final class RowByRow extends DensePlanes {
        RowByRow(RowSource rows, PlaneMajorWeights weights) {
            super(rows, weights, 1);
        }

        @Override
        public int estimate(Visits visits, int visit, double[] scores) {
            loader.load(visits.order[visit]);
            routines.block(Routine.ROW_DOTS, (long) weights.planes * weights.stride)
                    .oneRow(
                            block,
                            weights.values,
                            weights.start(0),
                            weights.stride,
                            weights.planes,
                            weights.bias,
                            scores);
            return visit;
        }
    }

    /**
     * Several rows at once, which share each load of a weight. When a plane moves, its estimates for the rest of the block are made again, so
     * training stays exactly the online rule.
     */
    static final class Blocks extends DensePlanes {
        private final RowSource rows;
        private final int blockRows;

        /** The bound of the current block, where the rows' peaks are not known. */
        private double blockBound;

        private @Nullable Visits visits;
        private int firstVisit;
        private int place;

        Blocks(RowSource rows, PlaneMajorWeights weights) {
            super(rows, weights, Block.ROWS);
            this.rows = rows;
            // Long rows of few planes come four at a time, which keeps them in the first-level cache from one group of
            // planes to the next.
            blockRows = weights.planes > 1 && weights.planes <= 16 && weights.stride > 256 ? Block.SHARING : Block.ROWS;
            block.dots = new float[blockRows * weights.planes];
            block.planeStep = 1;
            block.rowStep = weights.planes;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public int estimate(Visits next, int visit, double[] scores) {
            if (next != visits || visit <= firstVisit + place || visit >= firstVisit + block.count) {
                visits = next;
                firstVisit = visit;
                loader.load(next.order, visit, Math.min(blockRows, next.end - visit));
                estimate(0, 0, weights.planes);
                blockBound = weights.knowsPeaks ? 0 : measureBound();
            }
            place = visit - firstVisit;
            System.arraycopy(weights.bias, 0, scores, 0, weights.planes);
            routines.dense(Routine.AXPY_DOUBLE, weights.planes)
                    .axpy(1.0, block.dots, place * weights.planes, scores, 0, weights.planes);
            return visit;
        }

        private void estimate(int firstRow, int firstPlane, int planes) {
            routines.block(Routine.BLOCK_DOTS, (long) block.count * planes * weights.stride)
                    .dots(
                            block,
                            firstRow,
                            weights.values,
                            weights.start(firstPlane),
                            weights.stride,
                            planes,
                            firstPlane);
        }

        /** The block is in the cache now, so this costs no second read from memory. It also shows a value that is not finite. */
        private double measureBound() {
            BlockRoutines loops = routines.block(Routine.ABS_DOTS, (long) block.count * weights.stride);
            float absDot = 0;
            for (int row = 0; row < block.count; row += Block.SHARING) {
                absDot = Math.max(absDot, loops.absDots(block, row, weights.values, weights.largest()));
            }
            if (!Float.isFinite(absDot) && rows instanceof FloatRows floats) {
                floats.check();
            }
            return RoundingBound.of(absDot + weights.largestBias, weights.stride);
        }

        @Override
        int place() {
            return place;
        }

        @Override
        public double errorBound() {
            return weights.knowsPeaks ? super.errorBound() : blockBound;
        }

        @Override
        public void add(int plane, float amount) {
            super.add(plane, amount);
            if (place + 1 < block.count) {
                estimate(place + 1, plane, 1);
            }
        }
    }
}
