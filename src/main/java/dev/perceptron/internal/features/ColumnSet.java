package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowView;
import java.io.Serializable;
import java.util.Arrays;

/**
 * A set of columns that numbers its members from 0, in order. It is a bit set with a rank for each 64-bit word, which
 * takes 1.5 bits per possible column, plus a list of the members.
 */
public final class ColumnSet implements Serializable {
    private static final long serialVersionUID = 1;
    private final long[] bits;
    private final int[] ranks;
    private final int[] members;

    private ColumnSet(long[] bits) {
        this.bits = bits;
        ranks = new int[bits.length];
        int total = 0;
        for (int word = 0; word < bits.length; word++) {
            ranks[word] = total;
            total += Long.bitCount(bits[word]);
        }
        members = new int[total];
        for (int word = 0; word < bits.length; word++) {
            int next = ranks[word];
            for (long rest = bits[word]; rest != 0; rest &= rest - 1) {
                members[next++] = 64 * word + Long.numberOfTrailingZeros(rest);
            }
        }
    }

    /**
     * Returns the columns that are non-zero in any row of {@code part}. Stops early, with an incomplete set, once it
     * has found {@code enough} columns.
     */
    static ColumnSet usedBy(RowPasses.Part part, int width, int enough) {
        long[] bits = new long[width / 64 + 1];
        int[] found = {0};
        part.forEach(rows -> {
            RowView view = new RowView(rows);
            for (int row = 0; row < rows.count(); row++) {
                if (found[0] >= enough) {
                    return;
                }
                view.moveTo(row);
                for (int i = 0; i < view.size; i++) {
                    int column = view.columns[view.firstColumn + i];
                    if (column < width && view.values[view.firstValue + i] != 0) {
                        found[0] += (int) (~bits[column >>> 6] >>> column) & 1;
                        bits[column >>> 6] |= 1L << column;
                    }
                }
            }
        });
        return new ColumnSet(bits);
    }

    /** Returns the set of the given columns, each under {@code width}. */
    public static ColumnSet of(int[] columns, int width) {
        long[] bits = new long[width / 64 + 1];
        for (int column : columns) {
            bits[column >>> 6] |= 1L << column;
        }
        return new ColumnSet(bits);
    }

    /** Returns the number of columns in the set. */
    public int size() {
        return members.length;
    }

    /** Returns the column that has the given number. */
    public int member(int number) {
        return members[number];
    }

    public boolean contains(int column) {
        return ((bits[column >>> 6] >>> column) & 1) != 0;
    }

    /** Returns the number of a column in the set. */
    public int number(int column) {
        return ranks[column >>> 6] + Long.bitCount(bits[column >>> 6] & ((1L << column) - 1));
    }

    /** Returns the union with another set of the same width. */
    public ColumnSet plus(ColumnSet other) {
        long[] union = new long[bits.length];
        Arrays.setAll(union, word -> bits[word] | other.bits[word]);
        return new ColumnSet(union);
    }

    /** Drops a row's entries whose columns are not in the set, and replaces the other columns with their numbers. */
    public void renumber(Row row) {
        int entries = row.toSparse();
        int[] columns = row.columns();
        float[] values = row.values();
        int kept = 0;
        for (int i = 0; i < entries; i++) {
            int column = columns[i];
            columns[kept] = number(column);
            values[kept] = values[i];
            kept += (int) ((bits[column >>> 6] >>> column) & 1);
        }
        row.startSparse(kept);
    }
}
