package dev.perceptron.internal.model;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.parallel.Pool;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.learn.Explanation;
import dev.perceptron.learn.Explanation.Contribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits the difference of two of a linear model's scores among a row's columns and terms. Each counts by how far it is from a typical training row, which has the
 * mean where most values are non-zero, and else 0. Measured from 0 throughout, a column with a large mean would lead every explanation. Safe to share.
 */
public final class Explainer {
    private static final Comparator<Contribution> LARGEST_FIRST =
            (one, other) -> Double.compare(Math.abs(other.amount()), Math.abs(one.amount()));

    private record Space(Row row, RowBlock cells) {}

    private final Pool<Space> pool = new Pool<>(() -> new Space(new Row(), new RowBlock(false)));
    private final RowPredictor predictor;
    private final ModelSpec spec;
    private final Scaling scaling;
    private final Weights weights;
    private final double unit;

    /** The typical row, less the centres, and the features in which that is not 0. */
    private final float[] typical;

    private final int[] shifted;

    /** For each feature, the first of those that are reported together with it: all of a column of text values or times. Empty without a table. */
    private final int[] groups;

    /** At the first feature of each such group, its column. */
    private final Columns.@Nullable Column[] owners;

    public Explainer(TrainedModel model, RowPredictor predictor) {
        this.predictor = predictor;
        spec = model.spec();
        scaling = spec.scaling();
        weights = ((Learned.Linear) model.learned()).weights();
        unit = model.unit();
        typical = new float[scaling.width()];
        float[] means = spec.seen().means().length > 0 ? spec.seen().means() : scaling.fills;
        for (int column = 0; column < means.length; column++) {
            typical[column] = means[column] - scaling.centre(column);
        }
        shifted = IntStream.range(0, typical.length)
                .filter(column -> typical[column] != 0)
                .toArray();
        List<Columns.Column> columns = spec.columns() instanceof Columns.Table table ? table.columns() : List.of();
        groups = RowOrder.identity(columns.isEmpty() ? 0 : spec.columns().width());
        owners = new Columns.Column[groups.length];
        int first = 0;
        for (Columns.Column column : columns) {
            if (column.role() == Columns.Role.TEXT || column.role() == Columns.Role.TIME) {
                Arrays.fill(groups, first, first + column.features(), first);
                owners[first] = column;
            }
            first += column.features();
        }
    }

    /** Explains raw values by column name. */
    public Explanation explain(Map<String, ?> record) {
        TableEncoder encoder = predictor.encoder();
        Space own = pool.borrow();
        encoder.encode(record, own.cells, own.row, null);
        return explain(own, encoder.unseen(record));
    }

    /** Explains the first of some raw rows. */
    public Explanation explain(Rows rows) {
        Space own = pool.borrow();
        rows.read(0, own.row);
        return explain(own, List.of());
    }

    private Explanation explain(Space own, List<String> unseen) {
        double[] scores = new double[weights.planes];
        int predicted = predictor.predict(own.row, scores), rival = predicted == 0 ? 1 : 0;
        for (int c = 0; c < scores.length; c++) {
            rival = scores.length > 1 && c != predicted && scores[c] > scores[rival] ? c : rival;
        }
        Difference difference = new Difference(predicted, rival);
        scaling.apply(own.row);
        List<Contribution> contributions = contributions(own.row, difference);
        pool.giveBack(own);
        contributions.sort(LARGEST_FIRST);
        double base = difference.of(plane -> weights.bias[plane]);
        for (int column : shifted) {
            base += difference.ofWeights(column) * typical[column];
        }
        return new Explanation(spec.classes().name(predicted), spec.classes().name(rival), base, contributions, unseen);
    }

    /** The predicted class less its rival. */
    private final class Difference {
        private final int predicted;
        private final int rival;

        Difference(int predicted, int rival) {
            this.predicted = predicted;
            this.rival = rival;
        }

        double of(IntToDoubleFunction byPlane) {
            return unit
                    * (weights.planes == 1
                            ? (predicted - rival) * byPlane.applyAsDouble(0)
                            : byPlane.applyAsDouble(predicted) - byPlane.applyAsDouble(rival));
        }

        double ofWeights(int column) {
            return of(plane -> weights.values[column * weights.planes + plane]);
        }
    }

    /** Walks the features in which the scaled row or the typical one is not 0, and sums each group. */
    private List<Contribution> contributions(Row row, Difference difference) {
        List<Contribution> found = new ArrayList<>();
        int entries = row.toSparse(), group = -1, held = -1;
        double sum = 0;
        for (int i = 0, j = 0; i < entries || j < shifted.length; ) {
            int column = Math.min(
                    i < entries ? row.columns()[i] : Integer.MAX_VALUE,
                    j < shifted.length ? shifted[j] : Integer.MAX_VALUE);
            double value = i < entries && row.columns()[i] == column ? row.values()[i++] : 0;
            j += j < shifted.length && shifted[j] == column ? 1 : 0;
            int feature = scaling.rawColumn(column), own = groups.length == 0 ? feature : groups[feature];
            if (own != group) {
                report(group, held, sum, found);
                group = own;
                held = -1;
                sum = 0;
            }
            sum += difference.ofWeights(column) * (value - typical[column]);
            held = value + scaling.centre(column) > 0.5 ? feature : held;
        }
        report(group, held, sum, found);
        return found;
    }

    /** A column of text values is named with the one that the row {@code held}, if it had a known one. */
    private void report(int group, int held, double amount, List<Contribution> into) {
        if (amount != 0) {
            Columns.Column owner = groups.length == 0 ? null : owners[group];
            String name = owner == null
                    ? spec.columns().name(group)
                    : held >= 0 && owner.role() == Columns.Role.TEXT
                            ? spec.columns().name(held)
                            : owner.name();
            into.add(new Contribution(name, amount));
        }
    }
}
