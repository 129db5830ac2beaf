package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Finds a table's label column from its values, when neither an option nor a heading identifies it. */
final class LabelSearch {
    static final int MAX_CLASSES = 1000;
    static final int FEW_CLASSES = 30;

    private LabelSearch() {}

    /**
     * Returns the one column that looks like a label, or a candidate headed "y". Throws if there is none or there are
     * several.
     *
     * @param columns the columns to consider; without a header, only the first and last of them
     * @param distinct gives a column's number of distinct values, or 0 if they cannot be classes
     */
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
            // A text column may have more values, if each occurs 5 times on average. Many distinct integers are more
            // likely to be counts than classes.
            if (size >= 2 && size <= MAX_CLASSES && (size <= few || (size <= rows / 5 && isText.test(column)))) {
                candidates.add(column);
            }
            hasFewWords |= size >= 2 && size <= FEW_CLASSES && isText.test(column);
        }
        // Without a header, prefer an end column with a few words to one with dozens of integers, such as ages.
        if (!head.hasHeader && hasFewWords) {
            candidates.removeIf(column -> !isText.test(column) && distinct.applyAsInt(column) > FEW_CLASSES);
        }
        if (head.hasHeader && candidates.contains(head.find("y"))) {
            return head.find("y");
        } else if (candidates.size() == 1) {
            return candidates.get(0);
        }
        String remedy = head.hasHeader ? "`label NAME`" : "`label first`, `label last` or `label NUMBER`";
        throw head.context.error(
                candidates.isEmpty()
                        ? "no column looks like the label (two or more classes, and only a few) among "
                                + head.list(considered) + "; name it with " + remedy
                        : "any of " + head.list(candidates) + " could be the label; choose with " + remedy);
    }
}
