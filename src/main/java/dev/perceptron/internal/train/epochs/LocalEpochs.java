package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Predictor;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Shuffle;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.learn.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Epochs on the rows of this machine, in memory or on disk. An epoch is cut into tasks in one of two ways:
 *
 * <ul>
 *   <li>By planes. Each task trains its planes on all the rows. Only one-versus-rest has more than one such task.
 *   <li>By rows, for shards and the batch rule. Each task starts from the same weights and visits a range of the rows,
 *       and the results are merged in a fixed order.
 * </ul>
 */
public final class LocalEpochs extends LinearEpochs {
    private final Windows windows;
    private final Shuffle.@Nullable Plan plan;
    private final Execution execution;
    private final boolean isCutByRows;
    private final List<EpochTask> tasks = new ArrayList<>();
    private final int threads;

    /**
     * Takes windows that are scaled and labelled by class index, and a {@code plan} if they are to be shuffled.
     * {@code valuesPerRow} is an estimate, used to choose the number of threads.
     */
    public LocalEpochs(
            ModelSpec spec,
            LinearState state,
            Windows windows,
            double valuesPerRow,
            Shuffle.@Nullable Plan plan,
            Execution execution) {
        super(spec, state, windows.rows().count());
        this.windows = windows;
        this.plan = plan;
        this.execution = execution;
        Settings settings = spec.settings();
        Weights weights = state.weights;
        int shards = settings.get(Setting.SHARDS);
        if (shards > rows()) {
            throw new IllegalArgumentException("`shards " + shards + "` is more than the " + rows() + " rows");
        }
        isCutByRows = settings.isBatch() || shards > 1;
        int usefulThreads = execution.workers().threadsFor(valuesPerRow * rows() * weights.planes);
        // The batch rule's row ranges depend only on the data, so the number of threads cannot change its sum.
        int rowRanges = settings.isBatch()
                ? Math.max(1, Math.min(Math.min(8, rows() / 4096), (1 << 23) / weights.size()))
                : shards;
        int count = isCutByRows
                ? rowRanges
                : settings.isJoint(weights.planes) ? 1 : Math.min(weights.planes, usefulThreads);
        threads = Math.min(usefulThreads, count);
        // A single task gets all the threads, so that it can hand work such as DeferredSums to another.
        Execution perTask = count == 1 && usefulThreads > 1 ? execution : execution.withThreads(1);
        UpdateScale scale = spec.scaling().updateScale();
        for (int i = 0; i < count; i++) {
            if (isCutByRows) {
                LinearState part = LinearState.startingAt(weights, settings.isBatch() || state.keepsMean());
                int from = Workers.share(rows(), i, count), to = Workers.share(rows(), i + 1, count);
                tasks.add(new EpochTask(part, LearningRule.Kind.of(spec, 0), scale, perTask, from, to));
            } else {
                int from = Workers.share(weights.planes, i, count), to = Workers.share(weights.planes, i + 1, count);
                LinearState part = count == 1 ? state : state.blank(to - from, weights.width);
                tasks.add(new EpochTask(part, LearningRule.Kind.of(spec, from), scale, perTask, 0, rows()));
            }
        }
        scatter();
    }

    @Override
    protected long visitRows(int epoch, @Nullable IntConsumer trace) {
        Shuffle shuffle =
                plan == null ? null : new Shuffle(plan, spec.settings().get(Setting.SEED), epoch);
        // A shard counts its visits from 0; ShardSums.mixInto accounts for those of earlier epochs.
        long firstVisit = isCutByRows ? 0 : state.visits;
        AtomicLong mistakes = new AtomicLong();
        Workers workers = execution.workers();
        windows.forEach(shuffle, execution, window -> {
            workers.forEach(
                    tasks.size(), threads, i -> mistakes.addAndGet(tasks.get(i).run(window, firstVisit, trace)));
        });
        if (isCutByRows && mistakes.get() > 0) {
            if (spec.settings().isBatch()) {
                takeBatchStep();
            } else {
                Cluster.mergeInTree(tasks.size(), i -> new ShardSums(state.weights, tasks.get(i), 0), ShardSums::plus)
                        .mixInto(state, state.visits);
            }
            scatter();
        }
        return mistakes.get();
    }

    /** {@code w += Xᵀ(y - sign(Xw)) / n}, where the tasks have summed the rows' terms. */
    private void takeBatchStep() {
        tasks.forEach(EpochTask::store);
        UpdateSums step = tasks.get(0).state.timeWeightedUpdates;
        tasks.subList(1, tasks.size()).forEach(task -> step.add(task.state.timeWeightedUpdates));
        Weights weights = state.weights;
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] = (float) (weights.values[i] + step.values[i] / rows()) + 0f;
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            weights.bias[plane] += step.bias[plane] / rows();
        }
    }

    @Override
    protected void gather() {
        if (isCutByRows) {
            return;
        }
        for (int i = 0; i < tasks.size(); i++) {
            LinearState part = tasks.get(i).state;
            tasks.get(i).store();
            if (tasks.size() > 1) {
                state.setPlanes(Workers.share(state.weights.planes, i, tasks.size()), part, 0, part.weights.planes);
            }
        }
    }

    @Override
    protected void scatter() {
        for (int i = 0; i < tasks.size(); i++) {
            LinearState part = tasks.get(i).state;
            if (isCutByRows) {
                part.weights.set(state.weights);
                part.timeWeightedUpdates.clear();
            } else if (tasks.size() > 1) {
                part.setPlanes(0, state, Workers.share(state.weights.planes, i, tasks.size()), part.weights.planes);
            }
            tasks.get(i).load();
        }
    }

    @Override
    protected int wrong(Weights weights, double unit, int limit) {
        int[] wrong = {0};
        windows.forEach(
                null,
                execution,
                window -> wrong[0] += Predictor.wrong(window.examples(), weights, unit, limit - wrong[0], execution));
        return wrong[0];
    }

    @Override
    public String path() {
        String layout = windows instanceof Windows.InMemory memory
                ? Setting.word(memory.examples().rows().layout()) + " layout"
                : "windows from disk";
        return Epochs.path(execution.routines(), layout, threads);
    }
}
