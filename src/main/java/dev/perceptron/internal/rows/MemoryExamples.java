package dev.perceptron.internal.rows;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.front.Front;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows in memory; {@code labels} and {@code weights} have an element for each row, or none at all. */
@SuppressWarnings("ArrayRecordComponent")
public record MemoryExamples(
        LayoutCache layouts,
        Columns columns,
        int[] labels,
        List<String> labelNames,
        float[] weights,
        List<String> notes)
        implements Examples {
    public static final Front<MemoryExamples> FRONT = new Front<>();

    @Override
    public int size() {
        return layouts.given.count();
    }

    /** Returns the rows in the best layout that exists already. */
    public Rows rows() {
        return layouts.atHand();
    }

    public int labelCode(int row) {
        return labelNames.isEmpty() ? Row.NO_LABEL : labels[row];
    }

    public float weight(int row) {
        return weights.length == 0 ? 1 : weights[row];
    }

    /** Returns a row's weight, or refuses it. */
    public static float checkedWeight(float weight) {
        if (!(weight >= 0 && Float.isFinite(weight))) {
            throw new IllegalArgumentException("a row's weight must be finite and at least 0, not " + weight);
        }
        return weight;
    }

    /** Returns the rows that training learns from: those with a label and a weight above 0. */
    public int[] usableRows() {
        int[] rows = new int[size()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            if (labelCode(row) >= 0 && weight(row) > 0) {
                rows[count++] = row;
            }
        }
        if (count == 0) {
            throw noUsableRows();
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    public static IllegalArgumentException noUsableRows() {
        return new IllegalArgumentException("training needs rows with a label and a weight above 0");
    }

    /** Returns the labels that some of the rows have. */
    public List<String> labelsOf(int[] rows) {
        boolean[] seen = new boolean[labelNames.size()];
        List<String> found = new ArrayList<>();
        for (int i = 0; i < rows.length && found.size() < seen.length; i++) {
            if (!seen[labels[rows[i]]]) {
                seen[labels[rows[i]]] = true;
                found.add(labelNames.get(labels[rows[i]]));
            }
        }
        return found;
    }
}
