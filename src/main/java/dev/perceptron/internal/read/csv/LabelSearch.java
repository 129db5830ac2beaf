package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Finds the label column of a table by its values, and only where there is no doubt. */
final class LabelSearch {
    static final int MOST_CLASSES = 1000;
    static final int FEW_CLASSES = 30;

    private LabelSearch() {}

    /** Picks among {@code columns}, of which the first and last count without a header. Each has some {@code distinct} values, or 0 if they cannot be classes. */
    static int find(CsvHead head, List<Integer> columns, long rows, IntUnaryOperator distinct, IntPredicate isText)
            throws BadFileException {
        List<Integer> considered = head.hasHeader || columns.size() < 2
                ? columns
                : List.of(columns.get(0), columns.get(columns.size() - 1));
        double few = Math.max(2, Math.min((double) rows / 2, Math.max(FEW_CLASSES, Math.sqrt((double) rows))));
        List<Integer> candidates = new ArrayList<>();
        boolean hasFewWords = false;
        for (int column : considered) {
            int size = distinct.applyAsInt(column);
            // Text that keeps recurring is a candidate even with many values; whole numbers are more often counts.
            if (size >= 2 && size <= MOST_CLASSES && (size <= few || (size <= rows / 5 && isText.test(column)))) {
                candidates.add(column);
            }
            hasFewWords |= size >= 2 && size <= FEW_CLASSES && isText.test(column);
        }
        // Of a table's two ends, one with a few words is likelier than one with dozens of numbers, such as ages.
        if (!head.hasHeader && hasFewWords) {
            candidates.removeIf(column -> !isText.test(column) && distinct.applyAsInt(column) > FEW_CLASSES);
        }
        if (head.hasHeader && candidates.contains(head.find("y"))) {
            return head.find("y");
        } else if (candidates.size() == 1) {
            return candidates.get(0);
        }
        String remedy = head.hasHeader ? "`label NAME`" : "`label first`, `label last` or `label NUMBER`";
        throw head.bad(
                candidates.isEmpty()
                        ? "no column looks like the label (two or more classes, and only a few) among "
                                + head.list(considered) + "; name it with " + remedy
                        : "any of " + head.list(candidates) + " could be the label; choose with " + remedy);
    }
}
