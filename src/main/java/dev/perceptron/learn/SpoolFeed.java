package dev.perceptron.learn;

import dev.perceptron.data.SpooledData;
import dev.perceptron.rows.Layout;
import dev.perceptron.rows.RowSource;
import dev.perceptron.rows.Rows;
import dev.perceptron.rows.Spool;
import dev.perceptron.rows.Tape;
import java.util.function.Consumer;

/**
 * Rows on disk, one window of them in memory at a time.
 *
 * <p>To shuffle, the file is cut into equal strata, and each window takes one random slice from every stratum and is
 * shuffled in turn. So each window is a fair sample of the whole file, even if that is sorted by class.
 */
final class SpoolFeed implements Feed {
    /** Small enough to stay in the last-level cache between loading and training. */
    private static final int WINDOW_BYTES = 6 << 20;

    private static final int STRATA = 512;

    /** Below this share of non-zero values, a window is sized for those alone. */
    private static final double THIN = 0.15;

    /** Each row's share of the tape's index, the targets and the order. */
    private static final int BOOKKEEPING_BYTES = 24;

    private final Spool spool;
    private final Scaling scaling;
    private final int[] classOf;
    private final float[] classWeights;
    private final Layout layout;

    /** Whether the first rows fit bytes; {@link #layout} is then for the windows that do not. */
    private final boolean packs;

    private final int windowRows;
    private final Tape tape = new Tape();

    SpoolFeed(SpooledData data, Setup setup) {
        spool = data.spool();
        scaling = setup.scaling();
        classOf = setup.classes().byCode(data);
        int[] rowsPerClass = new int[setup.classes().size()];
        boolean balances = setup.options().isOn(Option.CLASS_WEIGHT);
        if (balances) {
            spool.forEach(row -> rowsPerClass[classOf[row.label]]++);
        }
        classWeights = balances ? Targets.balanced(rowsPerClass) : new float[0];

        Layout asked = setup.options().layout();
        spool.load(0, spool.endOfRun(0, 1024, WINDOW_BYTES / 8), tape);
        layout = asked == Layout.AUTO ? Layout.floatsOrSparse(window()) : asked;
        packs = asked == Layout.AUTO && asked.arrange(window()).layout() == Layout.BYTES;
        // The shuffled order follows from the size of a window, so the choice of layout must not change that.
        double rowBytes = (double) spool.bytes() / spool.count();
        double nonZeros = Layout.nonZerosPerRow(window());
        double laidOut = nonZeros / Math.max(1, scaling.width()) < THIN ? 8 * nonZeros : 4.0 * scaling.width();
        windowRows = (int) Math.max(1, WINDOW_BYTES / (Math.max(rowBytes, laidOut) + BOOKKEEPING_BYTES));
    }

    @Override
    public int count() {
        return spool.count();
    }

    @Override
    public Layout layout() {
        return packs ? Layout.BYTES : layout;
    }

    @Override
    public double stored() {
        return (double) count() / windowRows * WINDOW_BYTES / Float.BYTES;
    }

    @Override
    public void inOrder(Consumer<Block> action) {
        for (int first = 0; first < count(); first += tape.count()) {
            tape.clear();
            spool.load(first, spool.endOfRun(first, windowRows, 2L * WINDOW_BYTES), tape);
            action.accept(block(RowOrder.identity(tape.count()), first));
        }
    }

    @Override
    public void shuffled(long key, Consumer<Block> action) {
        int windows = (count() - 1) / windowRows + 1;
        int strata = windows == 1 ? 1 : Math.min(STRATA, windowRows);
        long slices = (long) windows * strata;
        int first = 0;
        for (int window = 0; window < windows; window++) {
            tape.clear();
            for (int stratum = 0; stratum < strata; stratum++) {
                long slice = (long) stratum * windows + (window + RowOrder.below(windows, ~key, stratum)) % windows;
                spool.load((int) (slice * count() / slices), (int) ((slice + 1) * count() / slices), tape);
            }
            int[] rows = RowOrder.identity(tape.count());
            action.accept(block(RowOrder.shuffled(rows, RowOrder.random(key, window)), first));
            first += rows.length;
        }
    }

    private RowSource window() {
        return tape.rows(scaling.width()).map(scaling.width(), scaling::apply);
    }

    private Block block(int[] order, int first) {
        int[] labels = new int[order.length];
        float[] weights = new float[classWeights.length == 0 ? 0 : order.length];
        for (int row = 0; row < labels.length; row++) {
            labels[row] = classOf[tape.label(row)];
        }
        for (int row = 0; row < weights.length; row++) {
            weights[row] = classWeights[labels[row]];
        }
        Rows rows = packs ? layout.unlessBytes(window()) : layout.arrange(window());
        return new Block(rows, new Targets(labels, weights), order, first, new int[0]);
    }
}
