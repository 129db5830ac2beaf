package dev.perceptron.internal.dual;

import static dev.perceptron.internal.vector.Routines.TILE;

import dev.perceptron.internal.features.ColumnStatistics;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.score.Kernel;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.Mean;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.SupportVectors;
import dev.perceptron.internal.score.Tile;
import dev.perceptron.internal.train.Epochs;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.OnlineRule;
import dev.perceptron.internal.train.RowOrder;
import dev.perceptron.internal.train.RowRule;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.train.Shuffle;
import dev.perceptron.internal.train.Targets;
import dev.perceptron.internal.vector.Backends;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.internal.vector.WarmUp;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Rule;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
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
    private final Targets targets;
    private final RowRule<DualTile> rule;
    private final DualTile[] tiles;
    private final int[] all;
    private final int planes;
    private final int shuffleRun;
    private final double gamma;
    private final double largest;
    private final @Nullable IntConsumer trace;
    private long visits;

    public DualEpochs(
            ModelSpec spec, MemoryExamples data, int[] members, Workers workers, @Nullable IntConsumer trace) {
        this.spec = spec;
        this.workers = workers;
        Settings settings = spec.settings();
        SparseRows rows = SparseRows.copyOf(spec.forKernel(data).select(members), workers.threads());
        all = RowOrder.identity(members.length);
        targets = Targets.of(data, members, all, all.length, spec);
        planes = spec.classes().planes();
        shuffleRun = Shuffle.runFor(data.rows().select(members), spec.classes().size());
        gamma = settings.gamma() > 0 || !settings.isCurved() ? settings.gamma() : automaticGamma(spec, rows);
        Kernel kernel = spec.kernel(gamma, rows);
        largest = kernel.bound();
        if (!Double.isFinite(largest)) {
            throw new IllegalArgumentException(
                    "the kernel overflows; use `scale auto`, or a lower `gamma` or `degree`");
        }
        double[] running = new double[Capacity.of((long) all.length * planes)];
        run = new DualTile.Run(
                rows,
                kernel,
                new UpdateLog(
                        planes,
                        settings.isCurved() ? 0 : spec.scaling().updateScale().bias()),
                running,
                new double[settings.rule() == Rule.AVERAGED ? running.length : 0],
                Backends.routines(
                        settings.backend(), (rows.stored() + 20.0 * all.length) * all.length, Set.of(WarmUp.DUAL)));
        int wanted = workers.threads() == 1 ? 1 : TILES_PER_THREAD * Math.min(16, workers.threads());
        tiles = new DualTile[Tile.affordable(Math.min(wanted, tileCount()), rows)];
        Arrays.setAll(tiles, i -> new DualTile(run, planes));
        rule = OnlineRule.of(spec, 0);
        this.trace = trace;
    }

    /**
     * Returns the gamma that makes a typical exponent 3 (rbf: two rows lie twice the total variance apart), or a typical
     * row's product with itself 1 (poly).
     */
    private static double automaticGamma(ModelSpec spec, SparseRows rows) {
        ColumnStatistics statistics =
                ColumnStatistics.of(rows, rows.width(), spec.settings().threadLimit());
        boolean rbf = spec.settings().kernel() == KernelType.RBF;
        double total = rbf ? statistics.totalVariance() : statistics.meanSquaredLength();
        return total == 0 ? 1 : (rbf ? 1.5 : 1) * spec.scaling().updateScale().bias() / total;
    }

    private int tileCount() {
        return (all.length - 1) / TILE + 1;
    }

    @Override
    public int rows() {
        return all.length;
    }

    @Override
    public long run(int number) {
        int[] order = all.clone();
        if (spec.settings().shuffle()) {
            new Shuffle(rows(), shuffleRun, spec.settings().seed(), number).next(order, new int[0]);
        }
        int[] seen = new int[tileCount()];
        long mistakes = 0;
        for (int round = 0; round < seen.length; round += tiles.length) {
            int first = round;
            int count = Math.min(tiles.length, seen.length - first);
            workers.run(count, i -> {
                tiles[i].load(order, (first + i) * TILE, 0);
                tiles[i].catchUp();
            });
            for (int i = 0; i < count; i++) {
                mistakes += visit(tiles[i]);
                seen[first + i] = tiles[i].store();
            }
            workers.report(triangle(first + count));
        }
        AtomicInteger taken = new AtomicInteger();
        workers.run(seen.length, tiles.length, () -> tiles[taken.getAndIncrement()], (tile, i) -> {
            if (seen[i] < run.log().recent.size()) {
                tile.load(order, i * TILE, seen[i]);
                tile.catchUp();
                tile.store();
            }
            workers.report(1 - triangle(seen.length - 1 - i));
        });
        run.log().forgetRecent();
        return mistakes;
    }

    /** A tile meets the updates of the tiles before it, so the first tiles make up this share of an epoch's work. */
    private double triangle(double tiles) {
        return tiles * tiles / (2.0 * tileCount() * tileCount());
    }

    private int visit(DualTile tile) {
        tile.catchUp();
        Visits lanes = new Visits(all, targets.labels(), tile.size());
        int mistakes = 0;
        for (int lane = 0; lane < tile.size(); lane++) {
            tile.moveTo(lanes, lane);
            int row = tile.member();
            int made = rule.visit(tile, targets.labels()[row], targets.weight(row), visits++);
            mistakes += made;
            if (made > 0 && trace != null) {
                trace.accept(row);
            }
        }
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
            Visits doubtful = new Visits(close, targets.labels(), closeCount);
            for (int i = 0; i < closeCount; i++) {
                exact.moveTo(doubtful, i);
                wrong += exact.predict(spec.unit() * mean().factor()) == targets.labels()[close[i]] ? 0 : 1;
            }
        }
        return wrong;
    }

    /** Returns how far a row's own class is ahead. */
    private double lead(int row, double[] bias) {
        int label = targets.labels()[row];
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
