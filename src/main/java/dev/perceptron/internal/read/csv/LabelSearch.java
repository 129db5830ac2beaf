package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the label column of a table by its values, and only where there is no doubt. */
final class LabelSearch {
    private static final int MOST_CLASSES = 1000;

    /** Up to here a float holds every whole number. */
    private static final float LARGEST_CLASS = 0x1p24f - 1;

    private static final int FEW_CLASSES = 30;

    private LabelSearch() {}

    /** Picks among {@code columns}, of which the first and last count without a header; {@code rows} are coded cells. */
    static int find(CsvHead head, List<Integer> columns, RowSource rows, boolean[] isText, Reading reading)
            throws BadFileException {
        List<Integer> considered = head.hasHeader || columns.size() < 2
                ? columns
                : List.of(columns.get(0), columns.get(columns.size() - 1));
        List<Integer> candidates = likeClasses(considered, rows, isText, !head.hasHeader);
        if (head.hasHeader && candidates.contains(head.find("y"))) {
            return head.find("y");
        }
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        String remedy = head.hasHeader ? "`label NAME`" : "`label first`, `label last` or `label NUMBER`";
        throw reading.bad(
                candidates.isEmpty()
                        ? "no column looks like the label (two or more classes, and only a few) among "
                                + head.list(considered) + "; name it with " + remedy
                        : "any of " + head.list(candidates) + " could be the label; choose with " + remedy);
    }

    /** Returns the columns with at least two and few distinct values, all of them text or whole numbers. */
    private static List<Integer> likeClasses(List<Integer> columns, RowSource rows, boolean[] isText, boolean areEnds) {
        List<Distinct> open = new ArrayList<>();
        for (int column : columns) {
            open.add(new Distinct(column));
        }
        long[] count = {0};
        rows.forEach(row -> {
            count[0]++;
            strikeOut(open, row);
        });
        double few = Math.max(2, Math.min(count[0] / 2.0, Math.max(FEW_CLASSES, Math.sqrt((double) count[0]))));
        List<Integer> found = new ArrayList<>();
        for (Distinct distinct : open) {
            // Text that keeps recurring is a candidate even with many values; whole numbers are more often counts.
            boolean recurs = distinct.size <= count[0] / 5 && isText[distinct.column];
            if (distinct.size >= 2 && (distinct.size <= few || recurs)) {
                found.add(distinct.column);
            }
        }
        // Of a table's two ends, one with a few words is likelier than one with dozens of numbers, such as ages.
        if (areEnds && open.stream().anyMatch(end -> isText[end.column] && end.size >= 2 && end.size <= FEW_CLASSES)) {
            open.stream()
                    .filter(end -> !isText[end.column] && end.size > FEW_CLASSES)
                    .forEach(end -> found.remove(Integer.valueOf(end.column)));
        }
        return found;
    }

    private static void strikeOut(List<Distinct> open, Row row) {
        int kept = 0;
        for (int i = 0; i < open.size(); i++) {
            Distinct distinct = open.get(i);
            if (distinct.add(row.get(distinct.column))) {
                open.set(kept++, distinct);
            }
        }
        if (kept < open.size()) {
            open.subList(kept, open.size()).clear();
        }
    }

    /** A column's distinct values, sorted. */
    private static final class Distinct {
        final int column;
        int size;
        private int[] values = new int[4];

        Distinct(int column) {
            this.column = column;
        }

        /** Returns whether the column can still be the label. */
        boolean add(float cell) {
            // Codes count up from the lowest possible class, where numbers will hardly be.
            float value = TableEncoder.codeOf(cell) < 0 ? cell : -LARGEST_CLASS + TableEncoder.codeOf(cell);
            if (Float.isNaN(value)) {
                return true;
            }
            if (value != (float) (int) value || Math.abs(value) > LARGEST_CLASS) {
                return false;
            }
            int at = -Arrays.binarySearch(values, 0, size, (int) value) - 1;
            if (at >= 0) {
                values = size < values.length ? values : Arrays.copyOf(values, 2 * size);
                System.arraycopy(values, at, values, at + 1, size++ - at);
                values[at] = (int) value;
            }
            return size <= MOST_CLASSES;
        }
    }
}
