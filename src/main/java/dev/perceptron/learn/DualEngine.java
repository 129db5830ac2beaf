package dev.perceptron.learn;

import static dev.perceptron.simd.Routines.TILE;

import dev.perceptron.data.Dataset;
import dev.perceptron.rows.Capacity;
import dev.perceptron.rows.Planes;
import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.Tile;
import dev.perceptron.rows.Workers;
import dev.perceptron.simd.Routines;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The dual form. Every row keeps its scores, and meets each update exactly once: the updates made before its visit on
 * the way there, and the rest at the end of the epoch. Only the visits themselves are sequential.
 */
final class DualEngine implements Engine {
    private static final int TILES_PER_THREAD = 4;

    private final Setup setup;
    private final Workers workers;
    private final DualTile.Run run;
    private final Targets targets;
    private final RowRule<DualTile> rule;
    private final DualTile[] tiles;
    private final int[] all;
    private final int planes;
    private final double gamma;
    private final double largest;
    private DualTile visited;
    private long visits;

    DualEngine(Setup setup, Dataset data, int[] members, Workers workers, @Nullable IntConsumer trace) {
        this.setup = setup;
        this.workers = workers;
        Options options = setup.options();
        SparseRows rows = SparseRows.copyOf(setup.forKernel(data, members));
        all = RowOrder.identity(members.length);
        targets = Targets.of(data, members, all, all.length, setup);
        planes = setup.classes().planes();
        gamma = Kernel.gamma(options, rows);
        Kernel kernel = new Kernel(options, gamma, rows);
        largest = kernel.bound();
        if (!Double.isFinite(largest)) {
            throw new IllegalArgumentException(
                    "the kernel overflows; use --scale auto, or a lower --gamma or --degree");
        }
        double[] running = new double[Capacity.of((long) all.length * planes)];
        run = new DualTile.Run(
                rows,
                kernel,
                new UpdateLog(planes, options.kernel() == KernelType.LINEAR ? options.biasStep() : 0),
                running,
                new double[options.rule() == Rule.AVERAGED ? running.length : 0],
                options.backend().routines((rows.stored() + 20.0 * all.length) * all.length));
        int wanted = workers.threads() == 1 ? 1 : TILES_PER_THREAD * Math.min(16, workers.threads());
        tiles = new DualTile[Math.min(Math.min(wanted, tileCount()), Tile.affordable(rows))];
        Arrays.setAll(tiles, i -> new DualTile(run, planes));
        visited = tiles[0];
        RowRule<DualTile> plain = OnlineRule.of(options, planes, 0);
        rule = trace == null ? plain : Engine.traced(plain, lane -> trace.accept(visited.member(lane)));
    }

    private int tileCount() {
        return (all.length - 1) / TILE + 1;
    }

    @Override
    public int rows() {
        return all.length;
    }

    @Override
    public long epoch(int number) {
        Options options = setup.options();
        int[] order = options.shuffles() ? new Shuffle(all).draw(RowOrder.random(options.seed(), number)).order : all;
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
        }
        AtomicInteger next = new AtomicInteger();
        workers.run(Math.min(tiles.length, workers.threads()), thread -> {
            for (int i = next.getAndIncrement(); i < seen.length; i = next.getAndIncrement()) {
                Workers.checkInterrupt();
                if (seen[i] < run.log().recent.size()) {
                    tiles[thread].load(order, i * TILE, seen[i]);
                    tiles[thread].catchUp();
                    tiles[thread].store();
                }
            }
        });
        run.log().forgetRecent();
        return mistakes;
    }

    private int visit(DualTile tile) {
        visited = tile;
        tile.catchUp();
        int mistakes = 0;
        for (int lane = 0; lane < tile.size(); lane++) {
            int row = tile.member(lane);
            mistakes += rule.visit(tile, lane, targets.labels()[row], targets.weight(row), visits++);
        }
        return mistakes;
    }

    @Override
    public void idle() {
        visits += rows();
    }

    private Mean mean() {
        return run.runningLate().length == 0 ? Mean.NONE : new Mean(visits);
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
            Support support = new Support(setup.options(), run.log().support(run.rows(), gamma, mean()));
            Planes exact = support.bind(run.rows().select(Arrays.copyOf(close, closeCount)), run.routines());
            for (int i = 0; i < closeCount; i++) {
                wrong += exact.predict(i) == targets.labels()[close[i]] ? 0 : 1;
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
        return mean().of(run.running()[at], run.runningLate().length == 0 ? 0 : run.runningLate()[at]) + bias[plane];
    }

    @Override
    public Function<History, Model> snapshot(boolean last) {
        ModelState.Dual learned = run.log().support(run.rows(), gamma, last ? Mean.NONE : mean());
        return history -> new KernelModel(setup, history, learned);
    }

    @Override
    public String path() {
        Routines routines = run.routines();
        int used = Math.min(tiles.length, workers.threads());
        return routines.name() + ", kernel tiles, " + used + (used == 1 ? " thread" : " threads");
    }
}
