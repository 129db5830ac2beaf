package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.RowView;
import org.jspecify.annotations.Nullable;

/** Learns a {@link Scaling} from rows. {@link RunningScaling} takes it on from there. */
public final class ScalingFit {
    /** Under this width, an array per column costs too little to be worth renumbering. */
    static final int WIDE = 1 << 16;

    /**
     * A Gaussian kernel finds distances from squared lengths, in float. A column whose squared mean is this many times
     * the usual variance would drown them, so it is centred under any scale, which moves no distance.
     */
    private static final double SWAMPS = 1e4;

    /** In fewer rows, all may have unit length by chance. */
    private static final int ENOUGH = 32;

    /** Four printed digits leave a squared length this close to 1. */
    private static final double NEARLY_UNIT = 0.01;

    private final RowPasses rows;

    /** The statistics under the scaling that these rows have, once they were needed. */
    private @Nullable ColumnStatistics gathered;

    /** Prepares to learn from some rows. */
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
        ColumnStatistics raw = gathered(scaling);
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
                centres[column] = centre(mean, raw.variance(column));
            }
        }
        Scaling moved = new Scaling(plain.rawWidth, plain.scale, plain.kept, plain.words, fills, centres, new float[0]);
        return auto ? moved.with(centres, inverseDivisors(moved, raw)) : moved;
    }

    /** Only a mean more than three standard deviations from 0 is subtracted, so that sparse data stays sparse. */
    static float centre(double mean, double variance) {
        return mean * mean > 9 * variance ? (float) mean : 0;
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

    private ColumnStatistics gathered(Scaling scaling) {
        gathered = gathered == null ? statistics(scaling) : gathered;
        return gathered;
    }

    /** Returns what a model of these rows keeps of them. Its fingerprint also covers a hash of their {@code labels}. */
    public TrainingStatistics seen(Scaling scaling, int labels) {
        ColumnStatistics raw = gathered(scaling);
        float[] counts = new float[scaling.inverses.length], means = new float[counts.length];
        for (int column = 0; column < counts.length; column++) {
            counts[column] = scaling.words.covers(column)
                    ? 0
                    : (float) (raw.nonZero(column) + (raw.mean(column) == 0 ? 0 : raw.rows() - raw.present(column)));
            means[column] = TrainingStatistics.kept(raw.mean(column), counts[column], raw.rows());
        }
        return new TrainingStatistics(
                raw.rows(), counts, means, meanSquaredLength(scaling), fingerprint(scaling, labels));
    }

    public int fingerprint(Scaling scaling, int labels) {
        ColumnStatistics raw = gathered(scaling);
        int hash = 31 * labels + raw.rows();
        for (int column = 0; column < scaling.width(); column++) {
            hash = 31 * (hash + (int) raw.nonZero(column)) + Float.hashCode((float) raw.mean(column));
        }
        return Math.max(1, hash & Integer.MAX_VALUE);
    }
}
