package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.BlockLoader;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.vector.DenseRoutines;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Adds updates to sums in double, away from the learner's path. It notes each update, and replays them in batches and in order, which keeps
 * the bits. If the execution has another thread, that does the replaying.
 */
final class DeferredSums implements LearningRule.TotalsRow {
    /** The rows of a batch are still in the cache when it is replayed, and waking the other thread takes little beside it. */
    private static final int BATCH = 8192;

    private static final class Batch {
        final int[] rows;
        final int[] planes;
        final double[] amounts;
        int size;

        Batch(int room) {
            rows = new int[room];
            planes = new int[room];
            amounts = new double[room];
        }
    }

    private final Rows rows;
    private final UpdateSums sums;
    private final UpdateScale scale;
    private final Execution execution;
    private final RowView view;

    // Dense rows are added to a copy of the sums, plane after plane and by slot, so that an update is one routine.
    private final @Nullable BlockLoader loader;
    private final double[] bySlot;
    private final float[] inverses;

    private Batch filling;
    private @Nullable FutureTask<Batch> replaying;

    DeferredSums(Rows rows, UpdateSums sums, UpdateScale scale, Execution execution) {
        this.rows = rows;
        this.sums = sums;
        this.scale = scale;
        this.execution = execution;
        filling = new Batch(Math.min(BATCH, rows.count()));
        view = new RowView(rows);
        loader = rows instanceof DenseRows ? new BlockLoader(rows, 1, execution.routines(), 0) : null;
        inverses = new float[rows instanceof DenseRows dense ? dense.stride : 0];
        bySlot = new double[Capacity.of((long) sums.bias.length * inverses.length)];
        copy(true);
    }

    @Override
    public void add(int row, int plane, double amount) {
        Batch batch = filling;
        batch.rows[batch.size] = row;
        batch.planes[batch.size] = plane;
        batch.amounts[batch.size++] = amount;
        if (batch.size == batch.rows.length) {
            handOver();
        }
    }

    private void handOver() {
        Workers workers = execution.workers();
        Batch full = filling;
        // While the routine is being compiled, the compiler needs the other core more.
        if (workers.threads() == 1 || (loader != null && execution.routines().isWarmingUp(Routine.ADD_SCALED_DOUBLE))) {
            replay(full);
        } else {
            filling = replaying == null ? new Batch(full.size) : workers.join(replaying);
            replaying = workers.submit(() -> replay(full));
        }
    }

    private Batch replay(Batch batch) {
        for (int i = 0; i < batch.size; i++) {
            int plane = batch.planes[i];
            if (loader == null) {
                view.moveTo(batch.rows[i]);
                sums.add(view, plane, batch.amounts[i], scale, execution.routines());
            } else {
                loader.load(batch.rows[i]);
                int at = plane * inverses.length;
                int length = Routines.whole(loader.length);
                DenseRoutines dense = execution.routines().dense(Routine.ADD_SCALED_DOUBLE, length);
                dense.addScaled(batch.amounts[i], loader.values, loader.offsets[0], inverses, 0, bySlot, at, length);
                sums.bias[plane] += batch.amounts[i] * scale.bias();
            }
        }
        batch.size = 0;
        return batch;
    }

    /** Brings the sums up to date. */
    void store() {
        if (replaying != null) {
            execution.workers().join(replaying);
            replaying = null;
        }
        replay(filling);
        copy(false);
    }

    /** Takes the sums anew, after they were stored and then changed from outside. */
    void load() {
        copy(true);
    }

    private void copy(boolean isLoading) {
        if (!(rows instanceof DenseRows dense)) {
            return;
        }
        int planes = sums.bias.length;
        for (int column = 0; column < rows.width(); column++) {
            int slot = dense.slots[column];
            inverses[slot] = scale.inverse(column);
            for (int plane = 0; plane < planes; plane++) {
                if (isLoading) {
                    bySlot[plane * inverses.length + slot] = sums.values[column * planes + plane];
                } else {
                    sums.values[column * planes + plane] = bySlot[plane * inverses.length + slot];
                }
            }
        }
    }
}
