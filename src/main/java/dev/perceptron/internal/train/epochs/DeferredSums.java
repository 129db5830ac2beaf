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
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates updates into double-precision {@link UpdateSums}, outside the training loop. Updates are recorded, and
 * replayed in batches in their original order, so the result is the same bit for bit. If the execution has a second
 * thread, the replay runs there.
 */
final class DeferredSums implements LearningRule.UpdateSink {
    /**
     * Updates per batch: few enough that their rows are still cached at the replay, and enough that waking the other
     * thread costs little in comparison.
     */
    private static final int BATCH = 8192;

    private static final class Batch {
        final int[] rows;
        final int[] planes;
        final double[] amounts;
        int size;

        Batch(int capacity) {
            rows = new int[capacity];
            planes = new int[capacity];
            amounts = new double[capacity];
        }
    }

    private final Rows rows;
    private final UpdateSums sums;
    private final UpdateScale scale;
    private final Execution execution;
    private final BooleanSupplier isCompiling;
    private final RowView view;

    // Dense rows are added to a copy of the sums at plane * stride + slot, which matches the order of a row's values,
    // so that an update is one call of a vector routine.
    private final @Nullable BlockLoader loader;
    private final double[] bySlot;
    private final float[] inverses;

    private Batch filling;
    private @Nullable FutureTask<Batch> replaying;

    /**
     * While {@code isCompiling} holds, dense rows are replayed on the calling thread, which leaves the other core to
     * the JIT compiler.
     */
    DeferredSums(Rows rows, UpdateSums sums, UpdateScale scale, Execution execution, BooleanSupplier isCompiling) {
        this.isCompiling = isCompiling;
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
            flush();
        }
    }

    private void flush() {
        Workers workers = execution.workers();
        if (workers.threads() == 1 || (loader != null && isCompiling.getAsBoolean())) {
            replayOnThisThread();
        } else {
            Batch full = filling;
            filling = replaying == null ? new Batch(full.size) : workers.join(replaying);
            replaying = workers.submit(() -> replay(full));
        }
    }

    /** Waits for the other thread, which writes to the same sums, and then replays the batch being filled. */
    private void replayOnThisThread() {
        if (replaying != null) {
            execution.workers().join(replaying);
            replaying = null;
        }
        replay(filling);
    }

    private Batch replay(Batch batch) {
        for (int i = 0; i < batch.size; i++) {
            int plane = batch.planes[i];
            if (loader == null) {
                view.moveTo(batch.rows[i]);
                sums.add(view, plane, batch.amounts[i], scale, execution.routines());
            } else {
                loader.load(batch.rows[i]);
                int offset = plane * inverses.length;
                int length = Routines.whole(loader.length);
                DenseRoutines dense = execution.routines().dense(Routine.ADD_SCALED_DOUBLE, length);
                dense.addScaled(
                        batch.amounts[i], loader.values, loader.offsets[0], inverses, 0, bySlot, offset, length);
                sums.bias[plane] += batch.amounts[i] * scale.bias();
            }
        }
        batch.size = 0;
        return batch;
    }

    /** Replays all pending updates, and writes the result to the sums. */
    void store() {
        replayOnThisThread();
        copy(false);
    }

    /** Reloads the sums, after other code has changed them. {@link #store} must have been called before that change. */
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
