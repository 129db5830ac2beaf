package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Magnitude;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Scaling} that is updated row by row, for online learning and resumed training. For each column it keeps the
 * count, sum and sum of squares of the centred values, and derives the centre and divisor from those by the rules of
 * {@link ScalingFit}. New columns are numbered after the existing ones, in order of appearance.
 */
public final class RunningScaling {
    /**
     * The outlier threshold. In the statistics, a value is clipped to this many divisors from the centre. A row that is
     * more than this many times the usual length has its update scaled down by {@link #damping}.
     */
    private static final double OUTLIER_RATIO = 10;

    /** No value is clipped until its column has had more than this many values. */
    private static final int FEW_VALUES = 8;

    // Updating the statistics with a long dense row takes longer than learning from it. So after SAMPLED_FROM rows, if
    // the mean squared length is over both LONG_ROW and a sixteenth of the width, only one row in 8 to 15 is counted,
    // weighted by the number of rows that it represents. The interval is random, so that it cannot coincide with a
    // period in the data.
    private static final int LONG_ROW = 64;
    private static final int SAMPLED_FROM = 1000;

    // Offsets of a column's four statistics. They are adjacent, so that an entry of a sparse row touches one cache
    // line. REFRESH_AT is the count at which the column's centre and divisor are next recomputed.
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int SQUARES = 2;
    private static final int REFRESH_AT = 3;
    private static final int STRIDE = 4;

    /** Is told when a column's scale changes, so that it can adjust the weights. */
    public interface Listener {
        /** The column's weights are to be multiplied by {@code shrink}, and its centre has moved by {@code shift}. */
        void rescaled(int column, double shrink, double shift);
    }

    /** A snapshot for a model. {@code targets} maps each column in use here to its column in the snapshot. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Snapshot(Columns columns, Scaling scaling, TrainingStatistics seen, int[] targets) {}

    private final Columns columns;
    private final Scaling initial;
    private final Listener listener;
    private final @Nullable VocabularyGrowth additions;

    /** Numbers the sparse indices that the initial scaling has no column for. An index is stored as two chars. */
    private final TextTable indices = new TextTable();

    private final char[] key = new char[2];
    private final IntUnaryOperator numbering = this::columnOf;

    /**
     * The columns whose centre must move. That waits for {@link #moveCentres}, because the row being learned has had the old
     * centre subtracted.
     */
    private final BitSet pendingCentres = new BitSet();

    private final BitSet lastWasOutlier = new BitSet();

    /** The scaling of the renumbered columns. It may be wider than {@link #used}, to leave room for new ones. */
    private Scaling current;

    private float[] centres;
    private double[] stats;
    private int used;
    private long rows;
    private double squaredLength;

    // The number of rows that the row being counted represents, and its squared length so far.
    private int sampleWeight;
    private double length;

    /** The rows since the last that was counted. */
    private int uncounted;

    /** Resumes from a scaling and its statistics. For a table, {@code additions} supplies the new features. */
    public RunningScaling(
            Columns columns,
            Scaling initial,
            TrainingStatistics seen,
            @Nullable VocabularyGrowth additions,
            Listener listener) {
        this.columns = columns;
        this.initial = initial;
        this.additions = additions;
        this.listener = listener;
        used = initial.width();
        rows = seen.rows();
        squaredLength = seen.squaredLength();
        current = initial;
        centres = initial.centres;
        stats = new double[0];
        makeRoom(used);
        for (int column = 0; column < stats.length / STRIDE; column++) {
            restore(column, seen);
        }
    }

    /**
     * Rebuilds a column's sums from a model's statistics. If the model stored no counts, the column is assumed to have
     * been non-zero in every row.
     */
    private void restore(int column, TrainingStatistics seen) {
        double inverse = initial.inverse(column), centre = initial.centre(column);
        boolean hasCounts = seen.counts().length > 0;
        double mean = hasCounts ? seen.means()[column] : initial.fills.length > 0 ? initial.fills[column] : centre;
        double count;
        if (initial.words.covers(column)) {
            count = initial.words.documentFrequency(column, (double) rows);
        } else if (hasCounts && centre == 0) {
            count = seen.counts()[column];
        } else {
            count = centre != 0 || inverse != 0 || mean != 0 ? (double) rows : 0;
        }
        stats[STRIDE * column + COUNT] = count;
        stats[STRIDE * column + REFRESH_AT] = count + 1;
        stats[STRIDE * column + SUM] = (double) rows * (mean - centre);
        stats[STRIDE * column + SQUARES] = count * (inverse == 0 ? mean * mean : 1 / (inverse * inverse));
    }

    private void makeRoom(int width) {
        Scaling wider = current.moved(width, null, current.words.widened(width), current.width(), column -> column);
        centres = Arrays.copyOf(centres, wider.inverses.length);
        current = wider.with(centres, wider.inverses);
        stats = Arrays.copyOf(
                stats, wider.inverses.length > 0 || wider.words.exist() ? Capacity.of((long) STRIDE * width) : 0);
    }

    /**
     * Returns the scaling that {@link #apply} used last. A new object replaces it when the arrays grow, or when a
     * column starts or stops being centred.
     */
    public Scaling current() {
        return current;
    }

    /** Allocates a column for each addition and each new sparse index. */
    public void grow() {
        int width = additions != null ? additions.width() : initial.width() + indices.size();
        if (width > current.width()) {
            makeRoom(Capacity.grown(width));
        }
        for (; used < width; used++) {
            if (additions != null) {
                current.words.join(used, additions.firstFeatureOfColumn(used));
            }
            if (current.words.covers(used) && current.inverses.length > 0) {
                current.inverses[used] = 1;
            }
        }
    }

    /** Returns the column of a raw index, numbering it if it is new; -1 if the data cannot have that index. */
    private int columnOf(int index) {
        if (index < initial.rawWidth && (initial.kept == null || initial.kept.contains(index))) {
            return initial.column(index);
        }
        key[0] = (char) (index >>> 16);
        key[1] = (char) index;
        return index < initial.rawWidth || columns instanceof Columns.Indexed
                ? initial.width() + indices.add(key, 0, 2)
                : -1;
    }

    /**
     * Scales a raw row in place and, if {@code isNew}, adds it to the statistics. Returns the {@link #damping} factor
     * for its update. Call {@link #moveCentres} once the row has been learned.
     */
    public float apply(Row row, boolean isNew) {
        if (additions == null
                && (initial.kept != null
                        || (row.isSparse()
                                ? row.size() > 0 && row.columns()[row.size() - 1] >= initial.rawWidth
                                : row.size() > initial.rawWidth))) {
            row.renumber(numbering);
        }
        grow();
        if (current.words.exist()) {
            // A term that no earlier row had gets the IDF of a term in one row.
            for (int i = row.toSparse() - 1; i >= 0; i--) {
                int column = row.columns()[i];
                if (current.words.idf[column] == 0 && current.words.covers(column)) {
                    current.words.idf[column] = WordWeights.idf(rows + 1.0, 1);
                }
            }
        }
        current.apply(row);
        if (!isNew) {
            return 1;
        } else if (!initial.scale.isAuto() && !initial.words.exist()) {
            rows++;
            return 1;
        }
        float[] values = row.isSparse() ? row.values() : row.toFloats(row.size());
        int[] rowColumns = row.isSparse() ? row.columns() : null;
        boolean isSampled =
                initial.scale.isAuto() && rows >= SAMPLED_FROM && squaredLength > Math.max(LONG_ROW, used / 16.0);
        if (isSampled && ++uncounted < 8 + (RowOrder.random(0, rows) & 7)) {
            return rowColumns == null && isClearlyUndamped(values, row.size())
                    ? 1
                    : damping(squaredLength(values, rowColumns, row.size()), squaredLength);
        }
        sampleWeight = Math.max(1, uncounted);
        uncounted = 0;
        rows += sampleWeight;
        double rowSquaredLength = stats.length == 0
                ? squaredLength(values, rowColumns, row.size())
                : count(values, rowColumns, row.size());
        float damping = damping(rowSquaredLength, squaredLength);
        squaredLength += sampleWeight
                * (Math.min(rowSquaredLength, OUTLIER_RATIO * OUTLIER_RATIO * (squaredLength + 1)) - squaredLength)
                / (double) rows;
        return initial.scale.isAuto() ? damping : 1;
    }

    /**
     * Returns true if a dense row would need no damping even at twice its estimated squared length. The estimate uses
     * four accumulators, so that the additions do not wait for each other.
     */
    private boolean isClearlyUndamped(float[] values, int size) {
        float[] inverses = current.inverses;
        float a = 0, b = 0, c = 0, d = 0;
        int quarter = Math.min(size, inverses.length) / 4;
        for (int i = 0; i < 4 * quarter; i += 4) {
            float p = values[i] * inverses[i],
                    q = values[i + 1] * inverses[i + 1],
                    r = values[i + 2] * inverses[i + 2],
                    s = values[i + 3] * inverses[i + 3];
            a += p * p;
            b += q * q;
            c += r * r;
            d += s * s;
        }
        for (int i = 4 * quarter; i < size; i++) {
            a += values[i] * current.inverse(i) * values[i] * current.inverse(i);
        }
        return damping(2 * (a + b + c + d), squaredLength) == 1;
    }

    private float squaredLength(float[] values, int @Nullable [] rowColumns, int size) {
        float sum = 0;
        float[] inverses = current.inverses;
        for (int i = 0; i < size; i++) {
            float scaled =
                    inverses.length == 0 ? values[i] : values[i] * inverses[rowColumns == null ? i : rowColumns[i]];
            sum += scaled * scaled;
        }
        return sum;
    }

    /**
     * Returns the factor, at most 1, by which to multiply a scaled row's update: 100 (m + 1) / ‖x‖², where m is
     * {@code meanSquaredLength}, the mean of ‖x‖². The 1 accounts for the bias.
     */
    public static float damping(double squaredLength, double meanSquaredLength) {
        double limit = OUTLIER_RATIO * OUTLIER_RATIO * (meanSquaredLength + 1);
        return squaredLength <= limit ? 1 : (float) (limit / squaredLength);
    }

    /** Adds a row's values to the statistics, and returns the row's squared length after scaling. */
    private double count(float[] values, int @Nullable [] rowColumns, int size) {
        length = 0;
        for (int i = countFast(values, rowColumns, 0, size); i < size; i = countFast(values, rowColumns, i + 1, size)) {
            int column = rowColumns == null ? i : rowColumns[i];
            countSlow(column, values[i]);
            double scaled = (double) values[i] * current.inverse(column);
            length += scaled * scaled;
        }
        return length;
    }

    /**
     * The fast path of {@link #count}. Adds values to the statistics, starting at {@code from}, until one is an outlier
     * or its column is due for a refresh. Returns that value's index, having added it only to the count, or else
     * {@code size}. The slow cases are left out because a loop without calls is twice as fast.
     */
    private int countFast(float[] values, int @Nullable [] rowColumns, int from, int size) {
        double[] allStats = stats;
        float[] inverses = current.inverses;
        double sum = length;
        int i = from;
        for (; i < size; i++) {
            int column = rowColumns == null ? i : rowColumns[i], base = STRIDE * column;
            float value = values[i],
                    scaled = inverses.length == 0 ? value : value * inverses[column],
                    square = scaled * scaled;
            // Counts the value unless it is 0. A branch on zeros would be unpredictable.
            allStats[base + COUNT] += sampleWeight & (-Magnitude.of(value) >> 31);
            if ((allStats[base + COUNT] >= allStats[base + REFRESH_AT]
                            || square > (float) (OUTLIER_RATIO * OUTLIER_RATIO))
                    && value != 0) {
                break;
            }
            double weighted = (double) sampleWeight * value;
            allStats[base + SUM] += weighted;
            allStats[base + SQUARES] += weighted * value;
            sum += square;
        }
        length = sum;
        return i;
    }

    /** The slow path of {@link #count}: clips the value, adds it to the sums, and refreshes the column's scale. */
    private void countSlow(int column, double value) {
        int base = STRIDE * column;
        double earlier = stats[base + COUNT] - sampleWeight, inverse = current.inverse(column);
        boolean isConstant =
                inverse == 0 && earlier + sampleWeight == (double) rows && stats[base + SUM] == earlier * value;
        double limit = earlier <= FEW_VALUES || inverse == 0 ? Double.MAX_VALUE : OUTLIER_RATIO / inverse,
                clipped = Math.max(-limit, Math.min(limit, value));
        // The first two values may themselves have been outliers. If their root mean square is over OUTLIER_RATIO times
        // this value, the sums are scaled down to that limit.
        double excess =
                earlier <= 2 ? stats[base + SQUARES] / (earlier * OUTLIER_RATIO * OUTLIER_RATIO * value * value) : 0;
        if (excess > 1) {
            stats[base + SUM] /= Math.sqrt(excess);
            stats[base + SQUARES] /= excess;
        }
        stats[base + SUM] += sampleWeight * clipped;
        stats[base + SQUARES] += sampleWeight * clipped * clipped;
        // Consecutive outliers in a column that is rarely non-zero suggest that its earlier values were unusually
        // small.
        boolean isOutlier = clipped != value;
        boolean wasTooSmall = isOutlier && lastWasOutlier.get(column) && 8 * earlier <= (double) rows;
        lastWasOutlier.set(column, isOutlier);
        if (!isConstant) {
            refresh(column, false, wasTooSmall);
        }
        if (isOutlier) {
            stats[base + REFRESH_AT] = 0;
        }
    }

    /**
     * Recomputes a column's centre and divisor, or a term's IDF. If the centre must move and {@code mayMove} is false,
     * this is put off until {@link #moveCentres}. If {@code wasTooSmall}, the weights shrink as the divisor grows.
     */
    private void refresh(int column, boolean mayMove, boolean wasTooSmall) {
        int base = STRIDE * column;
        double count = stats[base + COUNT], rowCount = (double) rows;
        stats[base + REFRESH_AT] = count <= FEW_VALUES ? count + 1 : 1.125 * count;
        if (current.words.covers(column)) {
            current.words.idf[column] = WordWeights.idf(rowCount, count);
            return;
        } else if (current.inverses.length == 0) {
            return;
        }
        double old = current.inverses[column], mean = stats[base + SUM] / rowCount;
        float centre = ScalingFit.centre(centres[column] + mean, stats[base + SQUARES] / rowCount - mean * mean);
        double shift = (double) centre - centres[column];
        if (shift != 0 && !mayMove) {
            pendingCentres.set(column);
            return;
        }
        stats[base + SQUARES] += shift * (rowCount * shift - 2 * stats[base + SUM]);
        stats[base + SUM] -= rowCount * shift;
        boolean togglesCentring = (centre == 0) != (centres[column] == 0);
        stats[base + COUNT] = centre != 0 || togglesCentring ? rowCount : count;
        centres[column] = centre;
        float inverse = stats[base + SQUARES] > 0
                ? ScalingFit.reciprocal(Math.sqrt(stats[base + SQUARES] / stats[base + COUNT]))
                : (float) old;
        current.inverses[column] = inverse;
        if (togglesCentring) {
            current = current.with(centres, current.inverses);
        }
        // A divisor that came from a few small values made the steps too large, so the weights shrink by the square of
        // its growth (Ross, Mineiro and Langford, 2013). In all other cases they are unchanged.
        listener.rescaled(
                column,
                (wasTooSmall || count <= FEW_VALUES + sampleWeight) && inverse < old
                        ? inverse / old * (inverse / old)
                        : 1,
                shift);
    }

    /** Moves the centres whose change was put off while a row was being learned. */
    public void moveCentres() {
        for (int column = pendingCentres.nextSetBit(0); column >= 0; column = pendingCentres.nextSetBit(column + 1)) {
            refresh(column, true, false);
        }
        pendingCentres.clear();
    }

    /** Recomputes every column's scale from its statistics. */
    public void refreshAll() {
        for (int column = 0; column < Math.min(used, stats.length / STRIDE); column++) {
            if (stats[STRIDE * column + COUNT] > 0 && current.inverse(column) != 0) {
                refresh(column, true, false);
            }
        }
    }

    /** Returns a snapshot in which the new columns have their final places in raw column order. */
    public Snapshot snapshot() {
        int[] targets = new int[used];
        Arrays.setAll(
                targets,
                column -> column < initial.width()
                        ? initial.rawColumn(column)
                        : additions != null ? column : indexOf(indices.get(column - initial.width())));
        int rawWidth = Math.max(initial.rawWidth, Arrays.stream(targets).max().orElse(0) + 1);
        Columns grown = additions != null
                ? additions.grown(targets)
                : rawWidth > initial.rawWidth && columns instanceof Columns.Indexed indexed
                        ? new Columns.Indexed(rawWidth, indexed.weightedLabels())
                        : columns;
        ColumnSet kept = initial.kept != null || (rawWidth > ScalingFit.WIDE && used < rawWidth / 4)
                ? ColumnSet.of(targets, rawWidth)
                : null;
        if (kept != null) {
            Arrays.setAll(targets, column -> kept.number(targets[column]));
        }
        int width = kept == null ? rawWidth : used;
        float[] idf = new float[current.words.exist() ? width : 0],
                counts = new float[current.inverses.length > 0 ? width : 0],
                means = new float[counts.length];
        for (int column = 0; column < used; column++) {
            if (idf.length > 0) {
                idf[targets[column]] = current.words.idf[column];
            }
            if (counts.length > 0 && !current.words.covers(column)) {
                counts[targets[column]] = (float) stats[STRIDE * column + COUNT];
                means[targets[column]] = TrainingStatistics.storedMean(
                        centres[column] + stats[STRIDE * column + SUM] / (double) Math.max(1, rows),
                        stats[STRIDE * column + COUNT],
                        rows);
            }
        }
        return new Snapshot(
                grown,
                current.moved(rawWidth, kept, new WordWeights(grown, idf), used, column -> targets[column]),
                new TrainingStatistics(rows, counts, means, squaredLength, 0),
                targets);
    }

    private static int indexOf(String key) {
        return (key.charAt(0) << 16) | key.charAt(1);
    }
}
