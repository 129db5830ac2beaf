package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.RowView;
import org.jspecify.annotations.Nullable;

/** Learns a {@link Scaling} from training rows. {@link RunningScaling} updates it if the model learns more later. */
public final class ScalingFit {
    /** Unused columns are dropped only above this width. Below it, per-column arrays are too small to matter. */
    static final int WIDE = 1 << 16;

    /**
     * For a Gaussian kernel, a column may be centred under any scale if its squared mean is more than this many times
     * the average variance of the columns. The kernel computes ‖x − y‖² as ‖x‖² + ‖y‖² − 2x·y in float, so such a
     * column would lose the distance in rounding. Centring does not change distances.
     */
    private static final double LARGE_MEAN_RATIO = 1e4;

    /** The fewest rows that are tested for unit length. Fewer could all have it by chance. */
    private static final int MIN_UNIT_ROWS = 32;

    /** The tolerance on a squared length of 1. It allows for values that were printed with four digits. */
    private static final double UNIT_TOLERANCE = 0.01;

    private final RowPasses rows;

    /** The column statistics of the rows after {@link Scaling#selected}. Computed on first use. */
    private @Nullable ColumnStatistics cachedStatistics;

    public ScalingFit(RowPasses rows) {
        this.rows = rows;
    }

    /** Learns from the training rows; with {@code dropsUnused}, very wide data keeps only the columns in use. */
    public Scaling learn(Columns columns, Scale scale, boolean isGaussian, boolean dropsUnused) {
        boolean isTable = columns instanceof Columns.Table;
        int rawWidth = columns.width();
        ColumnSet used = dropsUnused && rawWidth > WIDE && !isTable
                ? rows.<ColumnSet>run(part -> ColumnSet.usedBy(part, rawWidth, rawWidth / 4), ColumnSet::plus)
                : null;
        ColumnSet kept = used != null && used.size() > 0 && used.size() < rawWidth / 4 ? used : null;
        float[] none = {};
        Scaling plain = new Scaling(rawWidth, scale, kept, WordWeights.learn(columns, rows), none, none, none);
        if (!scale.isAuto() && !isTable && !isGaussian) {
            return plain;
        }
        ColumnStatistics raw = statistics(plain);
        return learn(plain, raw, isTable, isGaussian, scale.isAuto() && !haveUnitLength(plain, raw));
    }

    /**
     * Returns whether every non-empty row has unit length. Such rows, like TF-IDF vectors and embeddings, were scaled
     * on purpose, so automatic scaling leaves them alone.
     */
    private boolean haveUnitLength(Scaling plain, ColumnStatistics raw) {
        // The pass is skipped unless the mean squared length is from 0.5 to 1, which allows half the rows to be empty.
        if (raw.rows() < MIN_UNIT_ROWS || Math.abs(raw.meanSquaredLength() - 0.75) > 0.25 + UNIT_TOLERANCE) {
            return false;
        }
        return rows.<Boolean>run(part -> haveUnitLength(part, plain), Boolean::logicalAnd);
    }

    private static boolean haveUnitLength(RowPasses.Part part, Scaling plain) {
        boolean[] all = {true};
        part.forEach(rows -> {
            RowView view = new RowView(plain.selected(rows));
            for (int row = 0; row < rows.count(); row++) {
                if (!all[0]) {
                    return;
                }
                view.moveTo(row);
                double squares = 0;
                for (int i = view.firstValue; i < view.firstValue + view.size; i++) {
                    squares += (double) view.values[i] * view.values[i];
                }
                all[0] = squares == 0 || Math.abs(squares - 1) <= UNIT_TOLERANCE;
            }
        });
        return all[0];
    }

    /**
     * Returns the mean squared length of the rows after scaling. The scaling may have been learned from these rows, or
     * come from a model that is being resumed on them.
     */
    public double meanSquaredLength(Scaling scaling) {
        ColumnStatistics raw = statistics(scaling);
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
        float[] inverses = new float[auto ? width : 0];
        double largeMeanSquared = isGaussian ? LARGE_MEAN_RATIO * raw.totalVariance() / width : 0;
        for (int column = 0; column < width; column++) {
            boolean isTerm = plain.words.covers(column);
            double mean = raw.mean(column);
            if (isTable && !isTerm) {
                fills[column] = (float) mean;
            }
            if (auto && isTerm) {
                inverses[column] = 1;
            } else if (auto && raw.variance(column) > 0) {
                centres[column] = centre(mean, raw.variance(column));
                inverses[column] = reciprocal(divisor(raw, column, centres[column]));
            } else if (!auto && !isTerm && isGaussian && mean * mean > largeMeanSquared) {
                centres[column] = centre(mean, raw.variance(column));
            }
        }
        return new Scaling(plain.rawWidth, plain.scale, plain.kept, plain.words, fills, centres, inverses);
    }

    /**
     * Returns a column's centre: the mean if that is more than three standard deviations from 0, and otherwise 0, so
     * that sparse data stays sparse.
     */
    static float centre(double mean, double variance) {
        return mean * mean > 9 * variance ? (float) mean : 0;
    }

    /**
     * Returns a column's divisor: its standard deviation if it is centred, and otherwise the root mean square of its
     * non-zero values, including filled gaps.
     */
    private static double divisor(ColumnStatistics raw, int column, float centre) {
        int filled = centre == 0 ? nonZeroFills(raw, column) : 0;
        double squares = raw.squaresAround(column, centre) + filled * raw.mean(column) * raw.mean(column);
        return Math.sqrt(squares / (centre == 0 ? raw.nonZero(column) + filled : raw.present(column)));
    }

    /** Returns how many of a column's gaps are filled with a value other than 0. */
    private static int nonZeroFills(ColumnStatistics raw, int column) {
        return raw.mean(column) == 0 ? 0 : raw.rows() - raw.present(column);
    }

    /** Returns 1 / divisor, capped at 1e34 so that a weight can take many updates without overflowing a float. */
    static float reciprocal(double divisor) {
        return (float) Math.min(1e34, 1 / divisor);
    }

    private ColumnStatistics statistics(Scaling scaling) {
        if (cachedStatistics == null) {
            cachedStatistics =
                    rows.run(part -> part.statistics(scaling.width(), scaling::selected), ColumnStatistics::plus);
        }
        return cachedStatistics;
    }

    /** Returns the statistics that a model stores about these rows. {@code labelHash} goes into the fingerprint. */
    public TrainingStatistics seen(Scaling scaling, int labelHash) {
        ColumnStatistics raw = statistics(scaling);
        float[] counts = new float[scaling.inverses.length], means = new float[counts.length];
        for (int column = 0; column < counts.length; column++) {
            counts[column] =
                    scaling.words.covers(column) ? 0 : (float) (raw.nonZero(column) + nonZeroFills(raw, column));
            means[column] = TrainingStatistics.storedMean(raw.mean(column), counts[column], raw.rows());
        }
        return new TrainingStatistics(
                raw.rows(), counts, means, meanSquaredLength(scaling), fingerprint(scaling, labelHash));
    }

    /** Returns a positive hash of the rows' statistics and labels, by which the same data can be recognised later. */
    public int fingerprint(Scaling scaling, int labelHash) {
        ColumnStatistics raw = statistics(scaling);
        int hash = 31 * labelHash + raw.rows();
        for (int column = 0; column < scaling.width(); column++) {
            hash = 31 * (hash + (int) raw.nonZero(column)) + Float.hashCode((float) raw.mean(column));
        }
        return Math.max(1, hash & Integer.MAX_VALUE);
    }
}
