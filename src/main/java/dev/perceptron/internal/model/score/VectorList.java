package dev.perceptron.internal.model.score;

import dev.perceptron.internal.features.ColumnSet;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.vector.Routines;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sparse vectors that meet a kernel's tiles. Neighbours that share columns are also kept merged, to share each load. */
public final class VectorList {
    /** A {@link Routines#GROUP} of vectors, with their values side by side for each column that any of them uses. */
    @SuppressWarnings("ArrayRecordComponent")
    record Group(int[] columns, float[] values) {}

    /** One vector's non-zero values, and its squared length. */
    @SuppressWarnings("ArrayRecordComponent")
    record Vector(int[] columns, float[] values, float norm) {}

    /** A group repays its zeros while it has at most this many columns for each of a member's. */
    private static final double MOST_SPREAD = 3.5;

    private final List<Vector> vectors = new ArrayList<>();
    private final List<@Nullable Group> groups = new ArrayList<>();

    /** Appends a copy of a row. Copies lie side by side in memory, where the rows themselves are scattered. */
    public void add(SparseRows rows, int row) {
        int entries = rows.entries(row);
        float[] values = Arrays.copyOfRange(rows.values(), rows.firstValue(row), rows.firstValue(row) + entries);
        vectors.add(new Vector(
                Arrays.copyOfRange(rows.columns(), rows.firstColumn(row), rows.firstColumn(row) + entries),
                values,
                norm(values, 0, entries)));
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

    private static @Nullable Group merge(List<Vector> members, int width) {
        int[] all = members.stream()
                .flatMapToInt(member -> Arrays.stream(member.columns()))
                .toArray();
        if (width > 64L * all.length) {
            return null;
        }
        ColumnSet used = ColumnSet.of(all, width);
        if (used.size() > MOST_SPREAD * all.length / Routines.GROUP) {
            return null;
        }
        Group group = new Group(new int[used.size()], new float[Routines.GROUP * used.size()]);
        Arrays.setAll(group.columns(), used::member);
        for (int m = 0; m < members.size(); m++) {
            Vector member = members.get(m);
            for (int i = 0; i < member.columns().length; i++) {
                group.values()[used.number(member.columns()[i]) * Routines.GROUP + m] = member.values()[i];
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
