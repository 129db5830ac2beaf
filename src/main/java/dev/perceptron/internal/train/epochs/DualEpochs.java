package dev.perceptron.internal.train.epochs;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.Kernel;
import dev.perceptron.internal.model.score.KernelTile;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Mean;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.model.score.SupportVectors;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.rows.Shuffle;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.learn.KernelType;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Epochs in the dual form, for kernels. Each row keeps running scores, to which every update is added exactly once:
 * earlier updates of the epoch just before the row's visit, and later ones at the end of the epoch. That work is done
 * in parallel, on tiles of rows; only the visits themselves are sequential.
 */
public final class DualEpochs implements Epochs {
    private static final int TILES_PER_THREAD = 4;

    private final ModelSpec spec;
    private final Workers workers;
    private final DualTile.Shared shared;
    private final Examples examples;
    private final Shuffle.@Nullable Plan plan;
    private final DualTile[] tiles;
    private final int planes;
    private final double gamma;
    private final double kernelBound;
    private long visits;

    /** Takes unscaled rows labelled by class index, and a {@code plan} if they are to be shuffled. */
    public DualEpochs(ModelSpec spec, Examples examples, Shuffle.@Nullable Plan plan, Execution execution) {
        this.spec = spec;
        this.examples = examples;
        this.plan = plan;
        workers = execution.workers();
        Settings settings = spec.settings();
        SparseRows rows = SparseRows.copyOf(spec.forKernel(examples.rows()), workers);
        planes = spec.classes().planes();
        gamma = settings.isOn(Setting.GAMMA) || !settings.hasNonlinearKernel()
                ? settings.get(Setting.GAMMA)
                : automaticGamma(spec, rows, execution);
        Kernel kernel = spec.kernel(gamma, rows);
        kernelBound = kernel.bound();
        if (!Double.isFinite(kernelBound)) {
            throw new IllegalArgumentException(
                    "the kernel overflows; use `scale auto`, or a lower `gamma` or `degree`");
        }
        double[] running = new double[Capacity.of((long) rows() * planes)];
        UpdateLog log = new UpdateLog(
                planes,
                settings.hasNonlinearKernel() ? 0 : spec.scaling().updateScale().bias());
        double[] timeWeighted = new double[settings.isAveraged() ? running.length : 0];
        shared = new DualTile.Shared(rows, kernel, log, running, timeWeighted, execution.routines());
        int wanted = workers.threads() == 1 ? 1 : TILES_PER_THREAD * Math.min(16, workers.threads());
        tiles = new DualTile[KernelTile.threadsFittingHeap(Math.min(wanted, tileCount()), rows)];
        Arrays.setAll(tiles, i -> new DualTile(shared, planes));
    }

    /**
     * Returns the default gamma. For rbf it is {@code 1.5 / total variance}: the mean squared distance between two rows
     * is twice the total variance, so a typical exponent is -3. For poly it is {@code 1 / mean squared length}, so that
     * {@code gamma x·x} is typically 1.
     */
    private static double automaticGamma(ModelSpec spec, SparseRows rows, Execution execution) {
        ColumnStatistics statistics =
                new ColumnStatistics.Builder(rows.width(), execution).add(rows).build();
        boolean rbf = spec.settings().get(Setting.KERNEL) == KernelType.RBF;
        double total = rbf ? statistics.totalVariance() : statistics.meanSquaredLength();
        return total == 0 ? 1 : (rbf ? 1.5 : 1) * spec.scaling().updateScale().bias() / total;
    }

    private int tileCount() {
        return (rows() - 1) / TILE + 1;
    }

    @Override
    public int rows() {
        return examples.count();
    }

    @Override
    public long run(int epoch, @Nullable IntConsumer trace, DoubleConsumer progress) {
        int[] order = plan == null
                ? RowOrder.identity(rows())
                : new Shuffle(plan, spec.settings().get(Setting.SEED), epoch).order(0, rows());
        int[] applied = new int[tileCount()];
        long mistakes = 0;
        for (int round = 0; round < applied.length; round += tiles.length) {
            int first = round;
            int count = Math.min(tiles.length, applied.length - first);
            workers.forEach(count, count, i -> {
                tiles[i].load(order, (first + i) * TILE, 0);
                tiles[i].catchUp();
            });
            for (int i = 0; i < count; i++) {
                mistakes += visit(tiles[i], trace);
                applied[first + i] = tiles[i].unload();
            }
            progress.accept(workFraction(first + count));
        }
        // Second pass: give each tile the updates that were made after its visit.
        AtomicInteger taken = new AtomicInteger();
        workers.forEach(applied.length, tiles.length, () -> tiles[taken.getAndIncrement()], (tile, i) -> {
            if (applied[i] < shared.log().recent.size()) {
                tile.load(order, i * TILE, applied[i]);
                tile.catchUp();
                tile.unload();
            }
            progress.accept(1 - workFraction(applied.length - 1 - i));
        });
        shared.log().forgetRecent();
        return mistakes;
    }

    /**
     * Returns the fraction of an epoch's work that the first {@code tiles} tiles take in the first pass. It is
     * quadratic, since each tile applies the updates of all the tiles before it.
     */
    private double workFraction(double tiles) {
        return tiles * tiles / (2.0 * tileCount() * tileCount());
    }

    private int visit(DualTile tile, @Nullable IntConsumer trace) {
        tile.catchUp();
        Visits lanes = tile.visits(examples.labels(), visits);
        int mistakes = new LearningRule(LearningRule.Kind.of(spec, 0), tile, null, shared.routines())
                .run(lanes, examples.weights(), visits, trace);
        visits += lanes.end;
        return mistakes;
    }

    @Override
    public void idle() {
        visits += rows();
    }

    private Mean mean() {
        return shared.runningTimeWeighted().length == 0 ? Mean.NONE : new Mean(visits);
    }

    /**
     * Counts errors from the running scores. Rows within the rounding error of a tie are scored by the model itself.
     */
    @Override
    public int wrong(int limit) {
        double[] bias = shared.log().bias(mean());
        double errorBound = shared.log().errorBound(kernelBound);
        int[] close = new int[rows()];
        int closeCount = 0;
        int wrong = 0;
        for (int row = 0; row < rows(); row++) {
            if (wrong >= limit) {
                return wrong;
            }
            double lead = lead(row, bias);
            if (lead < -2 * errorBound) {
                wrong++;
            } else if (!(lead > 2 * errorBound)) {
                close[closeCount++] = row;
            }
        }
        if (closeCount > 0 && wrong < limit) {
            SupportVectors support = spec.supportVectors(snapshot(false));
            Scorer exact = support.scorer(shared.rows(), shared.routines());
            Visits doubtful = new Visits(close, examples.labels(), closeCount);
            for (int i = 0; i < closeCount; i++) {
                exact.moveTo(doubtful, i);
                if (exact.predict(spec.unit() * mean().factor()) != examples.labels()[close[i]]) {
                    wrong++;
                }
            }
        }
        return wrong;
    }

    /** Returns the score of a row's true class minus the best other score; with two classes, {@code y * score}. */
    private double lead(int row, double[] bias) {
        int label = examples.labels()[row];
        if (planes == 1) {
            return (2 * label - 1) * score(row, 0, bias);
        }
        double best = Double.NEGATIVE_INFINITY;
        for (int plane = 0; plane < planes; plane++) {
            best = plane == label ? best : Math.max(best, score(row, plane, bias));
        }
        return score(row, label, bias) - best;
    }

    private double score(int row, int plane, double[] bias) {
        int index = row * planes + plane;
        double[] timeWeighted = shared.runningTimeWeighted();
        return mean().of(shared.running()[index], timeWeighted.length == 0 ? 0 : timeWeighted[index]) + bias[plane];
    }

    @Override
    public Learned.Dual snapshot(boolean last) {
        return shared.log().support(shared.rows(), gamma, last ? Mean.NONE : mean());
    }

    @Override
    public String path() {
        return Epochs.path(shared.routines(), "kernel tiles", Math.min(tiles.length, workers.threads()));
    }
}
