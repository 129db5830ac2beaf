package dev.perceptron.learn;

import dev.perceptron.rows.LinearPlanes;
import dev.perceptron.rows.Weights;
import java.util.List;

/** {@code w += Xᵀ(y - sign(Xw)) / n}: visits sum the step in the planes' late sums, and the epoch's end takes it. */
record BatchRule(boolean joint) implements RowRule<LinearPlanes> {
    @Override
    public int visit(LinearPlanes planes, int row, int label, float weight, long visits) {
        if (joint) {
            int predicted = planes.predict(row);
            if (predicted == label) {
                return 0;
            }
            planes.tally(row, label, weight);
            planes.tally(row, predicted, -weight);
            return 1;
        }
        planes.look(row);
        int mistakes = 0;
        for (int plane = 0; plane < planes.count(); plane++) {
            int y = label == (planes.count() == 1 ? 1 : plane) ? 1 : -1;
            int error = y - (planes.score(row, plane, 0) >= 0 ? 1 : -1);
            if (error != 0) {
                planes.tally(row, plane, (double) error * weight);
                mistakes++;
            }
        }
        return mistakes;
    }

    /** Returns how many chunks share an epoch. The data alone fixes that, so threads cannot change the sum. */
    static int chunks(int rows, Weights weights) {
        return Math.max(1, Math.min(Math.min(8, rows / 4096), (1 << 23) / weights.size()));
    }

    /** Adds the chunks' sums in order, and takes the step. */
    static void step(Weights weights, List<Weights> chunks, int rows) {
        Weights total = Mixing.sumOfLate(chunks);
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] = (float) (weights.values[i] + total.late[i] / rows) + 0f;
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            weights.bias[plane] += total.lateBias[plane] / rows;
        }
    }
}
