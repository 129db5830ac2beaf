package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.RowView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Learns a {@link Scaling} from rows, and revises it when further rows show that it does not suit them. */
public final class ScalingFit {
    /** Under this width, an array per column costs too little to be worth renumbering. */
    private static final int WIDE = 1 << 16;

    /**
     * A Gaussian kernel finds distances from squared lengths, in float. A column whose squared mean is this many times
     * the usual variance would drown them, so it is centred under any scale, which moves no distance.
     */
    private static final double SWAMPS = 1e4;

    /** A divisor is revised when it is off by this factor. */
    private static final double TOLERANCE = 2;

    /** The same for a column that few rows use, whose first divisor came from very few values. */
    private static final double TOLERANCE_IF_RARE = 1.1;

    /** In that comparison, the divisor in use counts as much as this many new values. */
    private static final int TRUST = 8;

    /** From this many values on, a column's mean and its share of the rows mean something. */
    static final int ENOUGH = 32;

    /** Is told when a column gets another centre or divisor, to keep the weights in step. */
    public interface Listener {
        /** The column's weights are to be multiplied by {@code shrink}, and its centre has moved by {@code shift}. */
        void rescaled(int column, double shrink, double shift);

        /** A column that many rows use was rescaled, so what was learned from earlier data is a poor guide. */
        void outdated();
    }

    /** Four printed digits leave a squared length this close to 1. */
    private static final double NEARLY_UNIT = 0.01;

    private final RowPasses rows;

    /** The statistics that {@link #learn} needed, if any. */
    private @Nullable ColumnStatistics gathered;

    /** Prepares to learn from some rows. */
    public ScalingFit(RowPasses rows) {
        this.rows = rows;
    }

    private ColumnSet usedColumns(int width, int enough) {
        return rows.run(part -> ColumnSet.usedBy(part, width, enough), ColumnSet::plus);
    }

    /** Learns from the training rows; with {@code dropsUnused}, very wide data keeps only the columns in use. */
    public Scaling learn(Columns columns, Scale scale, boolean isGaussian, boolean dropsUnused) {
        boolean isTable = columns instanceof Columns.Table;
        int rawWidth = columns.width();
        ColumnSet used = dropsUnused && rawWidth > WIDE && !isTable ? usedColumns(rawWidth, rawWidth / 4) : null;
        ColumnSet kept = used != null && used.size() > 0 && used.size() < rawWidth / 4 ? used : null;
        float[] none = {};
        Scaling plain = new Scaling(rawWidth, scale, kept, WordWeights.learn(columns, rows), none, none, none);
        if (!scale.isAuto() && !isTable && !isGaussian) {
            return plain;
        }
        gathered = statistics(plain);
        return learn(plain, gathered, isTable, isGaussian, scale.isAuto() && !haveUnitLength(plain, gathered));
    }

    /** Such rows were scaled on purpose, as TF-IDF and embeddings are. Empty rows do not count. */
    private boolean haveUnitLength(Scaling plain, ColumnStatistics raw) {
        if (raw.rows() < ENOUGH || Math.abs(raw.meanSquaredLength() - 0.75) > 0.25 + NEARLY_UNIT) {
            return false;
        }
        return rows.<Boolean>run(part -> haveUnitLength(part, plain), Boolean::logicalAnd);
    }

    private static boolean haveUnitLength(RowPasses.Part part, Scaling plain) {
        boolean[] all = {true};
        part.forEach(rows -> {
            RowView view = new RowView(plain.selected(rows));
            for (int row = 0; row < rows.count() && all[0]; row++) {
                view.moveTo(row);
                double squares = 0;
                for (int i = view.firstValue; i < view.firstValue + view.size; i++) {
                    squares += (double) view.values[i] * view.values[i];
                }
                all[0] = squares == 0 || Math.abs(squares - 1) <= NEARLY_UNIT;
            }
        });
        return all[0];
    }

    /** Returns the mean of the rows' squared lengths under the scaling that was learned from them, or that they go on with. */
    public double meanSquaredLength(Scaling scaling) {
        ColumnStatistics raw = gathered == null ? statistics(scaling) : gathered;
        double total = 0;
        for (int column = 0; column < scaling.width(); column++) {
            double filled = scaling.fills.length == 0 ? 0 : scaling.fills[column] - scaling.centre(column);
            double inverse = scaling.inverse(column);
            total += inverse
                    * inverse
                    * (raw.squaresAround(column, scaling.centre(column))
                            + (raw.rows() - raw.present(column)) * filled * filled);
        }
        return total / raw.rows() / (scaling.divisor() * scaling.divisor());
    }

    private static Scaling learn(
            Scaling plain, ColumnStatistics raw, boolean isTable, boolean isGaussian, boolean auto) {
        int width = plain.width();
        float[] fills = new float[isTable ? width : 0];
        float[] centres = new float[auto || isGaussian ? width : 0];
        double swamping = isGaussian ? SWAMPS * raw.totalVariance() / width : 0;
        for (int column = 0; column < width; column++) {
            if (plain.words.covers(column)) {
                continue;
            }
            double mean = raw.mean(column);
            if (isTable) {
                fills[column] = (float) mean;
            }
            if (auto ? raw.variance(column) > 0 : isGaussian && mean * mean > swamping) {
                centres[column] = centre(raw, column);
            }
        }
        Scaling moved = new Scaling(plain.rawWidth, plain.scale, plain.kept, plain.words, fills, centres, new float[0]);
        return auto ? moved.with(centres, inverseDivisors(moved, raw)) : moved;
    }

    /** Only a mean more than three standard deviations from 0 is subtracted, so that sparse data stays sparse. */
    static float centre(ColumnStatistics raw, int column) {
        double mean = raw.mean(column);
        return mean * mean > 9 * raw.variance(column) ? (float) mean : 0;
    }

    /** Returns 1 over the root mean square of each column's values: all of them if it is centred, and else the non-zero ones once filled. */
    private static float[] inverseDivisors(Scaling moved, ColumnStatistics raw) {
        float[] inverses = new float[moved.width()];
        for (int column = 0; column < inverses.length; column++) {
            if (moved.words.covers(column)) {
                inverses[column] = 1;
            } else if (raw.variance(column) > 0) {
                float centre = moved.centre(column);
                int filled = centre == 0 && raw.mean(column) != 0 ? raw.rows() - raw.present(column) : 0;
                double squares = raw.squaresAround(column, centre) + filled * raw.mean(column) * raw.mean(column);
                double count = centre == 0 ? raw.nonZero(column) + filled : raw.present(column);
                inverses[column] = reciprocal(Math.sqrt(squares / count));
            }
        }
        return inverses;
    }

    /** Returns 1 over a divisor, small enough that a weight has room to grow. */
    static float reciprocal(double divisor) {
        return (float) Math.min(1e34, 1 / divisor);
    }

    private ColumnStatistics statistics(Scaling scaling) {
        return rows.run(part -> part.statistics(scaling.width(), scaling::selected), ColumnStatistics::plus);
    }

    /** Returns {@code old} with a place for every column that the rows use. */
    public Scaling widened(Scaling old) {
        if (old.kept == null) {
            return old;
        }
        ColumnSet all = old.kept.plus(usedColumns(old.rawWidth, old.rawWidth));
        return old.moved(old.rawWidth, all, old.width(), column -> all.number(old.rawColumn(column)));
    }

    /** Returns {@code old} for training on further rows: a column whose scale does not suit them gets theirs. */
    public Scaling revised(Scaling old, Listener listener) {
        if (old.inverses.length == 0) {
            return old;
        }
        ColumnStatistics raw = statistics(old);
        Scaling fresh = learn(old, raw, old.fills.length > 0, false, true);
        float[] centres = Arrays.copyOf(old.centres, old.width());
        float[] inverses = old.inverses.clone();
        for (int column = 0; column < inverses.length; column++) {
            float centre = fresh.centre(column);
            float inverse = fresh.inverses[column];
            if (inverse == 0 && inverses[column] > 0) {
                centre = centres[column];
                inverse = inverseAround(raw, column, centre);
            }
            if (revise(centres, inverses, column, centre, inverse, raw, listener) && isCommon(raw, column)) {
                listener.outdated();
            }
        }
        return old.with(centres, inverses);
    }

    /** Returns 1 over the typical size of a column's values, less {@code centre}; 0 if they have none. */
    static float inverseAround(ColumnStatistics raw, int column, float centre) {
        double squares = raw.squaresAround(column, centre);
        return squares > 0
                ? reciprocal(Math.sqrt(squares / (centre == 0 ? raw.nonZero(column) : raw.present(column))))
                : 0;
    }

    static boolean isCommon(ColumnStatistics raw, int column) {
        return raw.nonZero(column) >= Math.max(ENOUGH, raw.rows() / 10);
    }

    /**
     * Gives a column the proposed centre and inverse if, under its old ones, the values in {@code raw} come out far too
     * large (steps would be giant) or their spread far too small (steps would be tiny). Returns whether it did.
     */
    static boolean revise(
            float[] centres,
            float[] inverses,
            int column,
            float centre,
            float inverse,
            ColumnStatistics raw,
            Listener listener) {
        double old = inverses[column];
        double shift = (double) centre - centres[column];
        if (inverse == 0 || (inverse == old && shift == 0)) {
            return false;
        }
        float inverseNow = inverseAround(raw, column, centres[column]);
        double tolerance = raw.nonZero(column) < raw.rows() / 10.0 ? TOLERANCE_IF_RARE : TOLERANCE;
        boolean tooLarge = inverseNow > 0 && weighed(old / inverseNow, raw.nonZero(column)) > tolerance;
        boolean tooSmall = weighed(old / inverse, raw.nonZero(column)) < 1 / tolerance;
        if (old > 0 && !tooLarge && !tooSmall) {
            return false;
        }
        centres[column] = centre;
        inverses[column] = inverse;
        // A weight made by giant steps shrinks with them (Ross, Mineiro and Langford, 2013). Any other stays.
        listener.rescaled(column, inverse < old ? inverse / old * (inverse / old) : 1, shift);
        return true;
    }

    /** Returns the root mean square of {@code count} values of this size and {@link #TRUST} values of size 1. */
    private static double weighed(double size, double count) {
        return Math.sqrt((TRUST + count * size * size) / (TRUST + count));
    }
}
