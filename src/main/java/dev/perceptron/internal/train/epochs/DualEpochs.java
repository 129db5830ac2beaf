package dev.perceptron.internal.train.epochs;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.score.Kernel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Mean;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.model.score.SupportVectors;
import dev.perceptron.internal.model.score.Tile;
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
 * The dual form. Every row keeps its scores, and meets each update exactly once: the updates made before its visit on
 * the way there, and the rest at the end of the epoch. Only the visits themselves are sequential.
 */
public final class DualEpochs implements Epochs {
    private static final int TILES_PER_THREAD = 4;

    private final ModelSpec spec;
    private final Workers workers;
    private final DualTile.Run run;
    private final Examples examples;
    private final Shuffle.@Nullable Plan plan;
    private final DualTile[] tiles;
    private final int planes;
    private final double gamma;
    private final double largest;
    private long visits;

    /** Takes raw rows that are labelled by class, and a {@code plan} if they are to be shuffled. */
    public DualEpochs(ModelSpec spec, Examples examples, Shuffle.@Nullable Plan plan, Execution execution) {
        this.spec = spec;
        this.examples = examples;
        this.plan = plan;
        workers = execution.workers();
        Settings settings = spec.settings();
        SparseRows rows = SparseRows.copyOf(spec.forKernel(examples.rows()), workers);
        planes = spec.classes().planes();
        gamma = settings.isOn(Setting.GAMMA) || !settings.isCurved()
                ? settings.get(Setting.GAMMA)
                : automaticGamma(spec, rows, execution);
        Kernel kernel = spec.kernel(gamma, rows);
        largest = kernel.bound();
        if (!Double.isFinite(largest)) {
            throw new IllegalArgumentException(
                    "the kernel overflows; use `scale auto`, or a lower `gamma` or `degree`");
        }
        double[] running = new double[Capacity.of((long) rows() * planes)];
        run = new DualTile.Run(
                rows,
                kernel,
                new UpdateLog(
                        planes,
                        settings.isCurved() ? 0 : spec.scaling().updateScale().bias()),
                running,
                new double[settings.isAveraged() ? running.length : 0],
                execution.routines());
        int wanted = workers.threads() == 1 ? 1 : TILES_PER_THREAD * Math.min(16, workers.threads());
        tiles = new DualTile[Tile.affordable(Math.min(wanted, tileCount()), rows)];
        Arrays.setAll(tiles, i -> new DualTile(run, planes));
    }

    /**
     * Returns the gamma that makes a typical exponent 3 (rbf: two rows lie twice the total variance apart), or a typical
     * row's product with itself 1 (poly).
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
    public long run(int number, @Nullable IntConsumer trace, DoubleConsumer progress) {
        int[] order = plan == null
                ? RowOrder.identity(rows())
                : new Shuffle(plan, spec.settings().get(Setting.SEED), number).order(0, rows());
        int[] seen = new int[tileCount()];
        long mistakes = 0;
        for (int round = 0; round < seen.length; round += tiles.length) {
            int first = round;
            int count = Math.min(tiles.length, seen.length - first);
            workers.forEach(count, count, i -> {
                tiles[i].load(order, (first + i) * TILE, 0);
                tiles[i].catchUp();
            });
            for (int i = 0; i < count; i++) {
                mistakes += visit(tiles[i], trace);
                seen[first + i] = tiles[i].unload();
            }
            progress.accept(triangle(first + count));
        }
        AtomicInteger taken = new AtomicInteger();
        workers.forEach(seen.length, tiles.length, () -> tiles[taken.getAndIncrement()], (tile, i) -> {
            if (seen[i] < run.log().recent.size()) {
                tile.load(order, i * TILE, seen[i]);
                tile.catchUp();
                tile.unload();
            }
            progress.accept(1 - triangle(seen.length - 1 - i));
        });
        run.log().forgetRecent();
        return mistakes;
    }

    /** A tile meets the updates of the tiles before it, so the first tiles make up this share of an epoch's work. */
    private double triangle(double tiles) {
        return tiles * tiles / (2.0 * tileCount() * tileCount());
    }

    private int visit(DualTile tile, @Nullable IntConsumer trace) {
        tile.catchUp();
        Visits lanes = tile.visits(examples.labels(), visits);
        int mistakes = new LearningRule(LearningRule.Kind.of(spec, 0), tile, null, run.routines())
                .run(lanes, examples.weights(), visits, trace);
        visits += lanes.end;
        return mistakes;
    }

    @Override
    public void idle() {
        visits += rows();
    }

    private Mean mean() {
        return run.runningTimeWeighted().length == 0 ? Mean.NONE : new Mean(visits);
    }

    /** Judges by the running scores, and asks the model only about the rows too close to call. */
    @Override
    public int wrong(int enough) {
        double[] bias = run.log().bias(mean());
        double drift = run.log().drift(largest);
        int[] close = new int[rows()];
        int closeCount = 0;
        int wrong = 0;
        for (int row = 0; row < rows() && wrong < enough; row++) {
            double lead = lead(row, bias);
            if (lead < -2 * drift) {
                wrong++;
            } else if (!(lead > 2 * drift)) {
                close[closeCount++] = row;
            }
        }
        if (closeCount > 0 && wrong < enough) {
            SupportVectors support = spec.supportVectors(snapshot(false));
            Scorer exact = support.scorer(run.rows(), run.routines());
            Visits doubtful = new Visits(close, examples.labels(), closeCount);
            for (int i = 0; i < closeCount; i++) {
                exact.moveTo(doubtful, i);
                wrong += exact.predict(spec.unit() * mean().factor()) == examples.labels()[close[i]] ? 0 : 1;
            }
        }
        return wrong;
    }

    /** Returns how far a row's own class is ahead. */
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
        int at = row * planes + plane;
        return mean().of(run.running()[at], run.runningTimeWeighted().length == 0 ? 0 : run.runningTimeWeighted()[at])
                + bias[plane];
    }

    @Override
    public Learned.Dual snapshot(boolean last) {
        return run.log().support(run.rows(), gamma, last ? Mean.NONE : mean());
    }

    @Override
    public String path() {
        return Epochs.path(run.routines(), "kernel tiles", Math.min(tiles.length, workers.threads()));
    }
}
