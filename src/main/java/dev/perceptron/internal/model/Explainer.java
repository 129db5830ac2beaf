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
 * Explains a linear model's prediction, by splitting the score difference between the predicted class and the runner-up
 * among the row's columns and terms. Thread-safe.
 *
 * <p>A feature contributes {@code weight difference * (value - typical value)}. The typical value is the training mean
 * for features that are mostly non-zero, and 0 for others. If all were measured from 0, a column with a large mean
 * would dominate every explanation.
 */
public final class Explainer {
    private static final Comparator<Contribution> LARGEST_FIRST =
            (a, b) -> Double.compare(Math.abs(b.amount()), Math.abs(a.amount()));

    private record Buffers(Row row, RowBlock cells) {}

    private final Pool<Buffers> pool = new Pool<>(() -> new Buffers(new Row(), new RowBlock(false)));
    private final RowPredictor predictor;
    private final ModelSpec spec;
    private final Scaling scaling;
    private final Weights weights;
    private final double unit;

    /** The typical value of each feature, minus its centre. */
    private final float[] typical;

    /** The features whose {@link #typical} value is not 0, in ascending order. */
    private final int[] nonZeroTypical;

    /**
     * For each feature, the first feature of its group. A group is reported as one contribution: a text or time column
     * is one group, and any other feature is alone. Empty if the model was not trained on a table.
     */
    private final int[] groups;

    /** The column of each text or time group, at the index of the group's first feature. */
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
        nonZeroTypical = IntStream.range(0, typical.length)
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

    /** Explains a record of raw values, keyed by column name. */
    public Explanation explain(Map<String, ?> record) {
        TableEncoder encoder = predictor.encoder();
        Buffers buffers = pool.borrow();
        encoder.encode(record, buffers.cells, buffers.row, null);
        return explain(buffers, encoder.unseen(record));
    }

    /** Explains row 0 of the unscaled {@code rows}. */
    public Explanation explain(Rows rows) {
        Buffers buffers = pool.borrow();
        rows.read(0, buffers.row);
        return explain(buffers, List.of());
    }

    private Explanation explain(Buffers buffers, List<String> unseen) {
        double[] scores = new double[weights.planes];
        int predicted = predictor.predict(buffers.row, scores);
        int rival = runnerUp(scores, predicted);
        IntToDoubleFunction weightDifference =
                column -> difference(predicted, rival, plane -> weights.values[column * weights.planes + plane]);
        scaling.apply(buffers.row);
        List<Contribution> contributions = contributions(buffers.row, weightDifference);
        pool.giveBack(buffers);
        contributions.sort(LARGEST_FIRST);
        double base = difference(predicted, rival, plane -> weights.bias[plane]);
        for (int column : nonZeroTypical) {
            base += weightDifference.applyAsDouble(column) * typical[column];
        }
        return new Explanation(spec.classes().name(predicted), spec.classes().name(rival), base, contributions, unseen);
    }

    private static int runnerUp(double[] scores, int predicted) {
        int best = predicted == 0 ? 1 : 0;
        for (int c = 1; c < scores.length; c++) {
            if (c != predicted && scores[c] > scores[best]) {
                best = c;
            }
        }
        return best;
    }

    /** Returns a weight or bias of the predicted class minus that of its rival, in the model's units. */
    private double difference(int predicted, int rival, IntToDoubleFunction byPlane) {
        if (weights.planes == 1) {
            return unit * ((predicted - rival) * byPlane.applyAsDouble(0));
        }
        return unit * (byPlane.applyAsDouble(predicted) - byPlane.applyAsDouble(rival));
    }

    /** Merges the non-zero features of the scaled row and of the typical row, and sums the contributions by group. */
    private List<Contribution> contributions(Row row, IntToDoubleFunction weightDifference) {
        List<Contribution> contributions = new ArrayList<>();
        int entries = row.toSparse(), group = -1, active = -1;
        double sum = 0;
        int i = 0, j = 0;
        while (i < entries || j < nonZeroTypical.length) {
            int column = Math.min(
                    i < entries ? row.columns()[i] : Integer.MAX_VALUE,
                    j < nonZeroTypical.length ? nonZeroTypical[j] : Integer.MAX_VALUE);
            double value = i < entries && row.columns()[i] == column ? row.values()[i++] : 0;
            if (j < nonZeroTypical.length && nonZeroTypical[j] == column) {
                j++;
            }
            int feature = scaling.rawColumn(column), featureGroup = groups.length == 0 ? feature : groups[feature];
            if (featureGroup != group) {
                report(group, active, sum, contributions);
                group = featureGroup;
                active = -1;
                sum = 0;
            }
            sum += weightDifference.applyAsDouble(column) * (value - typical[column]);
            if (value + scaling.centre(column) > 0.5) {
                active = feature;
            }
        }
        report(group, active, sum, contributions);
        return contributions;
    }

    /**
     * Adds a group's contribution, unless it is 0. A text column is named by its {@code active} feature, which is the
     * row's value, or by the column alone if that is -1.
     */
    private void report(int group, int active, double amount, List<Contribution> into) {
        if (amount != 0) {
            Columns.Column owner = groups.length == 0 ? null : owners[group];
            String name = owner == null
                    ? spec.columns().name(group)
                    : active >= 0 && owner.role() == Columns.Role.TEXT
                            ? spec.columns().name(active)
                            : owner.name();
            into.add(new Contribution(name, amount));
        }
    }
}
