package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Mean;
import dev.perceptron.internal.model.score.VectorList;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.SparseRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The dual form's updates: a list of this epoch's, in order, and totals over all epochs for each row and plane. */
final class UpdateLog {
    /**
     * One update: {@code amount} times one of the {@link #vectors} was added to a plane. {@code timeWeighted} is the
     * amount times the number of earlier visits.
     */
    record Entry(int vector, int plane, double amount, double timeWeighted) {}

    final List<Entry> recent = new ArrayList<>();
    /** The rows of the recent updates. */
    final VectorList vectors = new VectorList();

    final double[] bias;
    private final double[] timeWeightedBias;
    private final double biasStep;
    private final int planes;

    /** By {@code row * planes + plane}: the sum of the amounts, and of the timeWeighted amounts. */
    private final TreeMap<Long, double[]> totals = new TreeMap<>();

    private int lastRow;
    private double totalAbsAmount;
    private long count;

    UpdateLog(int planes, double biasStep) {
        this.planes = planes;
        this.biasStep = biasStep;
        bias = new double[planes];
        timeWeightedBias = new double[planes];
    }

    void add(SparseRows rows, int row, int plane, double amount, long visits) {
        if (vectors.size() == 0 || row != lastRow) {
            vectors.add(rows, row);
            lastRow = row;
        }
        Entry entry = new Entry(vectors.size() - 1, plane, amount, amount * visits);
        recent.add(entry);
        double[] total = totals.computeIfAbsent((long) row * planes + plane, key -> new double[2]);
        total[0] += amount;
        total[1] += entry.timeWeighted();
        bias[plane] += amount * biasStep;
        timeWeightedBias[plane] += entry.timeWeighted() * biasStep;
        totalAbsAmount += Math.abs(amount);
        count++;
    }

    void forgetRecent() {
        recent.clear();
        vectors.clear();
    }

    /** Returns each plane's bias. */
    double[] bias(Mean mean) {
        double[] result = new double[planes];
        Arrays.setAll(result, plane -> mean.of(bias[plane], timeWeightedBias[plane]));
        return result;
    }

    /** Builds the model: the rows that have a non-zero coefficient (the support vectors), with their coefficients. */
    Learned.Dual support(SparseRows rows, double gamma, Mean mean) {
        int[] members = new int[totals.size()];
        int[] starts = new int[Capacity.of(totals.size() + 1L)];
        int[] columns = new int[totals.size()];
        float[] coefficients = new float[totals.size()];
        int vectors = 0;
        int entries = 0;
        for (Map.Entry<Long, double[]> total : totals.entrySet()) {
            float coefficient = (float) mean.of(total.getValue()[0], total.getValue()[1]);
            if (!Float.isFinite(coefficient)) {
                throw Weights.overflow();
            } else if (coefficient == 0) {
                continue;
            }
            int row = (int) (total.getKey() / planes);
            if (vectors == 0 || members[vectors - 1] != row) {
                members[vectors++] = row;
            }
            columns[entries] = (int) (total.getKey() % planes);
            coefficients[entries] = coefficient;
            starts[vectors] = ++entries;
        }
        return new Learned.Dual(
                gamma,
                SparseRows.copyOf(rows.select(Arrays.copyOf(members, vectors)), new Workers(1)),
                new SparseRows(planes, Arrays.copyOf(starts, vectors + 1), columns, coefficients),
                bias(mean),
                mean.factor());
    }

    /**
     * Bounds the difference between a running score and the model's score, if no kernel value exceeds
     * {@code kernelBound}. It covers rounding each coefficient to float, and the rounding of each addition in double.
     */
    double errorBound(double kernelBound) {
        return totalAbsAmount * (kernelBound + biasStep) * (0x1p-24 + count * 0x1p-50);
    }
}
