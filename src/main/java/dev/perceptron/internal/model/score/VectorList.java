package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.ColumnSet;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.KernelRoutines;
import dev.perceptron.internal.vector.Routines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of sparse vectors to multiply with a {@link KernelTile}. Each {@link Routines#GROUP} consecutive vectors are
 * also stored merged if their columns overlap enough, so that they share each load from the tile.
 */
public final class VectorList {
    /**
     * Merged vectors: the union of their columns, and at {@code values[i * GROUP + v]} the value of vector {@code v} in
     * {@code columns[i]}, which may be 0. {@code unionRatio} is the union's size over the vectors' mean length.
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Group(int[] columns, float[] values, double unionRatio) {}

    /** One vector's non-zero values, and its squared length. */
    @SuppressWarnings("ArrayRecordComponent")
    record Vector(int[] columns, float[] values, float norm) {}

    private final List<Vector> vectors = new ArrayList<>();
    private final List<@Nullable Group> groups = new ArrayList<>();

    /**
     * Appends a copy of a row. Copies are allocated close together in memory, whereas the original rows are scattered.
     */
    public void add(SparseRows rows, int row) {
        int entries = rows.entries(row);
        float[] values = Arrays.copyOfRange(rows.values(), rows.firstValue(row), rows.firstValue(row) + entries);
        int[] columns = Arrays.copyOfRange(rows.columns(), rows.firstColumn(row), rows.firstColumn(row) + entries);
        vectors.add(new Vector(columns, values, norm(values, 0, entries)));
        if (size() % Routines.GROUP == 0) {
            groups.add(merge(vectors.subList(size() - Routines.GROUP, size()), rows.width()));
        }
    }

    /** Returns the squared length of a row, summed as its dot product with itself would be. */
    static float norm(float[] values, int from, int count) {
        float sum = 0;
        for (int i = from; i < from + count; i++) {
            sum += values[i] * values[i];
        }
        return sum;
    }

    /** Returns the vectors as a group, or null if they are too sparse or share too few columns. */
    private static @Nullable Group merge(List<Vector> members, int width) {
        int[] allColumns = members.stream()
                .flatMapToInt(member -> Arrays.stream(member.columns()))
                .toArray();
        if (width > 64L * allColumns.length) {
            return null;
        }
        ColumnSet union = ColumnSet.of(allColumns, width);
        double unionRatio = (double) union.size() * Routines.GROUP / allColumns.length;
        if (unionRatio > KernelRoutines.MAX_UNION_RATIO) {
            return null;
        }
        Group group = new Group(new int[union.size()], new float[Routines.GROUP * union.size()], unionRatio);
        Arrays.setAll(group.columns(), union::member);
        for (int m = 0; m < members.size(); m++) {
            Vector member = members.get(m);
            for (int i = 0; i < member.columns().length; i++) {
                group.values()[union.number(member.columns()[i]) * Routines.GROUP + m] = member.values()[i];
            }
        }
        return group;
    }

    public int size() {
        return vectors.size();
    }

    Vector get(int index) {
        return vectors.get(index);
    }

    /** Returns the group that starts at a vector, if there is one. */
    @Nullable
    Group groupAt(int index) {
        return index % Routines.GROUP == 0 && index / Routines.GROUP < groups.size()
                ? groups.get(index / Routines.GROUP)
                : null;
    }

    public void clear() {
        vectors.clear();
        groups.clear();
    }
}
