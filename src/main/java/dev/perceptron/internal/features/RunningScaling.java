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
 * The scaling of a model that goes on learning. Each column keeps the count, sum and sum of squares of all its values, less its centre, and its centre and
 * divisor follow from those as they do in a fresh fit. New columns are numbered after the others, as they come.
 */
public final class RunningScaling {
    /** A value counts as at most so many divisors, and a row moves the weights by at most as much as one that is so many times the usual length. */
    private static final double WILD = 10;

    /** A divisor from up to so many values calls no other value wild. */
    private static final int FEW = 8;

    // Counting a long dense row takes longer than learning it. So after the first rows, one in 8 to 15 stands for all
    // of those.
    // The gap varies, so that it cannot fall in with a period in the data.
    private static final int LONG_ROW = 64;
    private static final int SAMPLED_FROM = 1000;

    // A column's figures lie together, to cost a sparse row one cache line. At the count that is due, its scale is
    // worked out anew.
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int SQUARES = 2;
    private static final int DUE = 3;
    private static final int FIGURES = 4;

    /** Keeps the weights in step. */
    public interface Listener {
        /** The column's weights are to be multiplied by {@code shrink}, and its centre has moved by {@code shift}. */
        void rescaled(int column, double shrink, double shift);
    }

    /** A copy for a model, with the place in it of each column that is in use. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Frozen(Columns columns, Scaling scaling, TrainingStatistics seen, int[] targets) {}

    private final Columns columns;
    private final Scaling first;
    private final Listener listener;
    private final @Nullable VocabularyGrowth additions;

    /** Numbers the indices of sparse rows that the first scaling has no place for, each as two chars. */
    private final TextTable indices = new TextTable();

    private final char[] key = new char[2];
    private final IntUnaryOperator numbering = this::number;

    /** The columns whose centre is to move, which has to wait until the row that it was subtracted from has been learned. */
    private final BitSet moving = new BitSet();

    private final BitSet lastWasWild = new BitSet();

    /** Over the numbered columns, and with room for more. */
    private Scaling current;

    private float[] centres;
    private double[] figures;
    private int used;
    private long rows;
    private double squaredLength;

    // The rows that the one being counted stands for, and its squared length so far.
    private int share;
    private double length;

    /** The rows since the last that was counted. */
    private int uncounted;

    /** A table's rows may have the features of some {@code additions}. */
    public RunningScaling(
            Columns columns,
            Scaling first,
            TrainingStatistics seen,
            @Nullable VocabularyGrowth additions,
            Listener listener) {
        this.columns = columns;
        this.first = first;
        this.additions = additions;
        this.listener = listener;
        used = first.width();
        rows = seen.rows();
        squaredLength = seen.squaredLength();
        current = first;
        centres = first.centres;
        figures = new double[0];
        makeRoom(used);
        for (int column = 0; column < figures.length / FIGURES; column++) {
            restore(column, seen);
        }
    }

    /** A model that kept no counts is taken to have had a value in every row. */
    private void restore(int column, TrainingStatistics seen) {
        double inverse = first.inverse(column), centre = first.centre(column);
        double mean =
                seen.counts().length > 0 ? seen.means()[column] : first.fills.length > 0 ? first.fills[column] : centre;
        double count = first.words.covers(column)
                ? first.words.having(column, (double) rows)
                : centre != 0
                        ? (double) rows
                        : seen.counts().length > 0
                                ? seen.counts()[column]
                                : inverse != 0 || mean != 0 ? (double) rows : 0;
        figures[FIGURES * column + COUNT] = count;
        figures[FIGURES * column + DUE] = count + 1;
        figures[FIGURES * column + SUM] = (double) rows * (mean - centre);
        figures[FIGURES * column + SQUARES] = count * (inverse == 0 ? mean * mean : 1 / (inverse * inverse));
    }

    private void makeRoom(int width) {
        Scaling wider = current.moved(width, null, current.words.widened(width), current.width(), column -> column);
        centres = Arrays.copyOf(centres, wider.inverses.length);
        current = wider.with(centres, wider.inverses);
        figures = Arrays.copyOf(
                figures, wider.inverses.length > 0 || wider.words.exist() ? Capacity.of((long) FIGURES * width) : 0);
    }

    /** Returns the scaling that {@link #apply} used last. It is another object whenever it has grown. */
    public Scaling current() {
        return current;
    }

    /** Gives each addition and each new index its column. */
    public void grow() {
        int width = additions != null ? additions.width() : first.width() + indices.size();
        if (width > current.width()) {
            makeRoom(Capacity.grown(width));
        }
        for (; used < width; used++) {
            if (additions != null) {
                current.words.join(used, additions.firstOfOwner(used));
            }
            if (current.words.covers(used) && current.inverses.length > 0) {
                current.inverses[used] = 1;
            }
        }
    }

    private int number(int index) {
        if (index < first.rawWidth && (first.kept == null || first.kept.contains(index))) {
            return first.column(index);
        }
        key[0] = (char) (index >>> 16);
        key[1] = (char) index;
        return index < first.rawWidth || columns instanceof Columns.Indexed
                ? first.width() + indices.add(key, 0, 2)
                : -1;
    }

    /**
     * Turns a raw row into what the weights meet, and counts it if it {@code isNew}. Returns what its update is to be multiplied by. {@link #settle} must
     * follow once the row has been learned.
     */
    public float apply(Row row, boolean isNew) {
        if (additions == null
                && (first.kept != null
                        || (row.isSparse()
                                ? row.size() > 0 && row.columns()[row.size() - 1] >= first.rawWidth
                                : row.size() > first.rawWidth))) {
            row.renumber(numbering);
        }
        grow();
        for (int i = current.words.exist() ? row.toSparse() - 1 : -1; i >= 0; i--) {
            int column = row.columns()[i];
            if (current.words.idf[column] == 0 && current.words.covers(column)) {
                current.words.idf[column] = WordWeights.idf(rows + 1.0, 1);
            }
        }
        current.apply(row);
        if (!isNew || !(first.scale.isAuto() || first.words.exist())) {
            rows += isNew ? 1 : 0;
            return 1;
        }
        float[] values = row.isSparse() ? row.values() : row.toFloats(row.size());
        int[] sparse = row.isSparse() ? row.columns() : null;
        boolean isSampled =
                first.scale.isAuto() && rows >= SAMPLED_FROM && squaredLength > Math.max(LONG_ROW, used / 16.0);
        if (isSampled && ++uncounted < 8 + (RowOrder.random(0, rows) & 7)) {
            return sparse == null && isClearlyTame(values, row.size())
                    ? 1
                    : damping(squaredLength(values, sparse, row.size()), squaredLength);
        }
        share = Math.max(1, uncounted);
        uncounted = 0;
        rows += share;
        double own =
                figures.length == 0 ? squaredLength(values, sparse, row.size()) : count(values, sparse, row.size());
        float damping = damping(own, squaredLength);
        squaredLength += share * (Math.min(own, WILD * WILD * (squaredLength + 1)) - squaredLength) / (double) rows;
        return first.scale.isAuto() ? damping : 1;
    }

    /** Estimates a dense row's squared length with four sums, since each addition has to wait for the one before it. */
    private boolean isClearlyTame(float[] values, int size) {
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

    private float squaredLength(float[] values, int @Nullable [] sparse, int size) {
        float sum = 0;
        float[] inverses = current.inverses;
        for (int i = 0; i < size; i++) {
            float scaled = inverses.length == 0 ? values[i] : values[i] * inverses[sparse == null ? i : sparse[i]];
            sum += scaled * scaled;
        }
        return sum;
    }

    /** Returns what the update by a scaled row of some squared length is multiplied by, where the mean is {@code usual}. The bias adds 1 to that. */
    public static float damping(double squaredLength, double usual) {
        double limit = WILD * WILD * (usual + 1);
        return squaredLength <= limit ? 1 : (float) (limit / squaredLength);
    }

    /** Counts a row's values, and returns its squared length once scaled. */
    private double count(float[] values, int @Nullable [] sparse, int size) {
        length = 0;
        for (int i = countOrdinary(values, sparse, 0, size); i < size; i = countOrdinary(values, sparse, i + 1, size)) {
            int column = sparse == null ? i : sparse[i];
            countWithCare(column, values[i]);
            double scaled = (double) values[i] * current.inverse(column);
            length += scaled * scaled;
        }
        return length;
    }

    /** Returns the first value from {@code from} on that is wild or due, which it has only added to the count. A loop without calls is twice as fast. */
    private int countOrdinary(float[] values, int @Nullable [] sparse, int from, int size) {
        double[] all = figures;
        float[] inverses = current.inverses;
        double sum = length;
        int i = from;
        for (; i < size; i++) {
            int column = sparse == null ? i : sparse[i], at = FIGURES * column;
            float value = values[i],
                    scaled = inverses.length == 0 ? value : value * inverses[column],
                    square = scaled * scaled;
            all[at + COUNT] += share
                    & (-Magnitude.of(value)
                            >> 31); // counts all but 0 without a branch that zeros would make unpredictable
            if ((all[at + COUNT] >= all[at + DUE] || square > (float) (WILD * WILD)) && value != 0) {
                break;
            }
            double weighted = (double) share * value;
            all[at + SUM] += weighted;
            all[at + SQUARES] += weighted * value;
            sum += square;
        }
        length = sum;
        return i;
    }

    private void countWithCare(int column, double value) {
        int at = FIGURES * column;
        double earlier = figures[at + COUNT] - share, inverse = current.inverse(column);
        boolean isConstant = inverse == 0 && earlier + share == (double) rows && figures[at + SUM] == earlier * value;
        double limit = earlier <= FEW || inverse == 0 ? Double.MAX_VALUE : WILD / inverse,
                counted = Math.max(-limit, Math.min(limit, value));
        // A column's first two values may be the wild ones.
        double excess = earlier <= 2 ? figures[at + SQUARES] / (earlier * WILD * WILD * value * value) : 0;
        figures[at + SUM] = figures[at + SUM] / (excess > 1 ? Math.sqrt(excess) : 1) + share * counted;
        figures[at + SQUARES] = figures[at + SQUARES] / (excess > 1 ? excess : 1) + share * counted * counted;
        // Wild values in a row, in a column that has had few, show that its earlier ones were unusually small.
        boolean isWild = counted != value;
        boolean wasTooSmall = isWild && lastWasWild.get(column) && 8 * earlier <= (double) rows;
        lastWasWild.set(column, isWild);
        if (!isConstant) {
            refresh(column, false, wasTooSmall);
        }
        figures[at + DUE] = isWild ? 0 : figures[at + DUE];
    }

    /** Works a column's scale out anew. If its divisor {@code wasTooSmall}, its weights shrink as that grows. */
    private void refresh(int column, boolean mayMove, boolean wasTooSmall) {
        int at = FIGURES * column;
        double count = figures[at + COUNT], all = (double) rows;
        figures[at + DUE] = count <= FEW ? count + 1 : 1.125 * count;
        if (current.words.covers(column)) {
            current.words.idf[column] = WordWeights.idf(all, count);
            return;
        } else if (current.inverses.length == 0) {
            return;
        }
        double old = current.inverses[column], mean = figures[at + SUM] / all;
        float centre = ScalingFit.centre(centres[column] + mean, figures[at + SQUARES] / all - mean * mean);
        double shift = (double) centre - centres[column];
        if (shift != 0 && !mayMove) {
            moving.set(column);
            return;
        }
        figures[at + SQUARES] += shift * (all * shift - 2 * figures[at + SUM]);
        figures[at + SUM] -= all * shift;
        boolean changesKind = (centre == 0) != (centres[column] == 0);
        figures[at + COUNT] = centre != 0 || changesKind ? all : count;
        centres[column] = centre;
        float inverse = figures[at + SQUARES] > 0
                ? ScalingFit.reciprocal(Math.sqrt(figures[at + SQUARES] / figures[at + COUNT]))
                : (float) old;
        current.inverses[column] = inverse;
        current = changesKind ? current.with(centres, current.inverses) : current;
        // A weight that a few small values made with giant steps shrinks with those (Ross, Mineiro and Langford, 2013).
        // Any other stays.
        listener.rescaled(
                column,
                (wasTooSmall || count <= FEW + share) && inverse < old ? inverse / old * (inverse / old) : 1,
                shift);
    }

    /** Moves the centres that are due. */
    public void settle() {
        for (int column = moving.nextSetBit(0); column >= 0; column = moving.nextSetBit(column + 1)) {
            refresh(column, true, false);
        }
        moving.clear();
    }

    /** Brings every column's scale up to date with its figures. */
    public void refreshAll() {
        for (int column = 0; column < Math.min(used, figures.length / FIGURES); column++) {
            if (figures[FIGURES * column + COUNT] > 0 && current.inverse(column) != 0) {
                refresh(column, true, false);
            }
        }
    }

    public Frozen frozen() {
        int[] targets = new int[used];
        Arrays.setAll(
                targets,
                column -> column < first.width()
                        ? first.rawColumn(column)
                        : additions != null ? column : indexOf(indices.get(column - first.width())));
        int rawWidth = Math.max(first.rawWidth, Arrays.stream(targets).max().orElse(0) + 1);
        Columns grown = additions != null
                ? additions.grown(targets)
                : rawWidth > first.rawWidth && columns instanceof Columns.Indexed indexed
                        ? new Columns.Indexed(rawWidth, indexed.weightedLabels())
                        : columns;
        ColumnSet kept = first.kept != null || (rawWidth > ScalingFit.WIDE && used < rawWidth / 4)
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
                counts[targets[column]] = (float) figures[FIGURES * column + COUNT];
                means[targets[column]] = TrainingStatistics.kept(
                        centres[column] + figures[FIGURES * column + SUM] / (double) Math.max(1, rows),
                        figures[FIGURES * column + COUNT],
                        rows);
            }
        }
        return new Frozen(
                grown,
                current.moved(rawWidth, kept, new WordWeights(grown, idf), used, column -> targets[column]),
                new TrainingStatistics(rows, counts, means, squaredLength, 0),
                targets);
    }

    private static int indexOf(String key) {
        return (key.charAt(0) << 16) | key.charAt(1);
    }
}
