package dev.perceptron.internal.read.csv;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What the options and headings say about a table's columns before it is parsed: which are dropped, and which is the
 * label.
 */
final class NamedColumns {
    private static final Set<String> COUNTER_NAMES =
            Set.of("id", "index", "idx", "row", "rowid", "rownames", "rownum", "rownumber", "no", "nr", "key", "");

    /** With fewer rows than this, a column may count up by chance, so it is not taken for a row number. */
    private static final int FEW_ROWS = 12;

    /** Whether each column is left out. */
    final boolean[] dropped;

    /** The columns left out as identifiers. */
    final List<Integer> identifiers = new ArrayList<>();

    /** The label column, or -1 if {@link LabelSearch} has to find it from the values. */
    final int label;

    private final CsvHead head;
    private final ReadContext context;

    NamedColumns(CsvHead head) throws BadFileException {
        this.head = head;
        context = head.context;
        dropped = new boolean[head.width];
        for (String name : context.options.ignored) {
            dropped[resolve("`ignore`", name)] = true;
        }
        String requested = context.options.label;
        // "first" and "last" skip dropped columns, so they are resolved below, once the identifiers are known.
        int named = requested == null || isFirstOrLast(requested) ? -1 : resolve("`label`", requested);
        if (named >= 0 && dropped[named]) {
            throw context.error("`label` and `ignore` name the same column");
        }
        // The named label and the columns that are given a type are never dropped as identifiers.
        Set<Integer> kept = new HashSet<>(List.of(named));
        keep(kept, "`text`", context.options.text);
        keep(kept, "`numbers`", context.options.numbers);
        keep(kept, "`words`", context.options.words);
        for (int column = 0; column < head.width; column++) {
            if (!dropped[column] && !kept.contains(column) && (isIdentifier(column) || (column == 0 && countsRows()))) {
                dropped[column] = true;
                identifiers.add(column);
            }
        }
        label = requested == null ? labelByHeading() : named >= 0 ? named : resolve("`label`", requested);
    }

    private void keep(Set<Integer> kept, String option, List<String> names) throws BadFileException {
        for (String name : names) {
            kept.add(resolveAmongAll(option, name));
        }
    }

    /** Like {@link #resolve}, but {@code first} means column 0 even if that is dropped. */
    int resolveAmongAll(String option, String name) throws BadFileException {
        return isFirstOrLast(name) && name.equals("first") ? 0 : resolve(option, name);
    }

    private boolean isFirstOrLast(String name) {
        return head.find(name) < 0 && (name.equals("first") || name.equals("last"));
    }

    /** Returns the columns that are not dropped, skipping leading ones with no heading and no value in the sample. */
    List<Integer> remaining() {
        List<Integer> columns = new ArrayList<>();
        for (int column = 0; column < head.width; column++) {
            if (!dropped[column]
                    && !(columns.isEmpty() && head.headings.get(column).isEmpty() && head.isEmpty(column))) {
                columns.add(column);
            }
        }
        return columns;
    }

    /** Finds a column by its heading, as {@code first} or {@code last}, or by its number from 1. */
    int resolve(String option, String name) throws BadFileException {
        int column = head.find(name);
        if (isFirstOrLast(name) && !remaining().isEmpty()) {
            List<Integer> remaining = remaining();
            column = remaining.get(name.equals("first") ? 0 : remaining.size() - 1);
        } else if (column < 0) {
            column = Numbers.whole(name, 7) - 1;
        }
        if (column < 0 || column >= head.width) {
            throw context.error(option + " " + Messages.quote(name) + " is no column; there are "
                    + head.list(CsvHead.columnsWhere(head.width, any -> true)));
        }
        return column;
    }

    /** Returns the only column headed like a label, or -1. Several are an error, unless reading for a model. */
    private int labelByHeading() throws BadFileException {
        List<Integer> named =
                CsvHead.columnsWhere(head.width, c -> !dropped[c] && HeaderGuess.isLabelName(head.headings.get(c)));
        if (named.size() > 1 && context.expected == null) {
            throw context.error("any of " + head.list(named) + " could be the label; choose with `label NAME`");
        }
        return named.size() == 1 ? named.get(0) : -1;
    }

    /**
     * Returns whether the first column numbers the rows from 0 or 1. Always false for a trained model, which already
     * knows what to drop.
     */
    private boolean countsRows() {
        if (context.expected != null || head.sample.size() < FEW_ROWS) {
            return false;
        }
        double start = Cells.value(head.sample.get(0).cell(0));
        return (start == 0 || start == 1)
                && IntStream.range(1, head.sample.size())
                        .allMatch(row -> Cells.value(head.sample.get(row).cell(0)) == start + row);
    }

    /**
     * Returns whether a column is an index from pandas or R, or is named like an id, and never repeats in the sample.
     * Such a column is dropped because it would leak the label in a file that is sorted by class.
     */
    private boolean isIdentifier(int column) {
        String heading = head.headings.get(column);
        if (!head.hasHeader || (heading.isEmpty() && column > 0)) {
            return false;
        }
        boolean hasIdName =
                heading.startsWith("Unnamed: 0") || COUNTER_NAMES.contains(alphanumeric(heading)) || endsInId(heading);
        return hasIdName && head.isDistinct(column) && isWholeOrText(column);
    }

    /** Returns whether a column of whole numbers is named like an id, though its values repeat. */
    boolean isRepeatingId(int column) {
        return (endsInId(head.headings.get(column))
                        || alphanumeric(head.headings.get(column)).equals("id"))
                && !head.isDistinct(column)
                && isWholeOrText(column);
    }

    private static String alphanumeric(String heading) {
        String lower = heading.toLowerCase(Locale.ROOT);
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < lower.length(); i++) {
            if (Character.isLetterOrDigit(lower.charAt(i))) {
                letters.append(lower.charAt(i));
            }
        }
        return letters.toString();
    }

    /** Matches headings such as "user_id" and "userId", but not "valid". */
    private static boolean endsInId(String heading) {
        int before = heading.length() - 3;
        return before >= 0
                && heading.regionMatches(true, before + 1, "id", 0, 2)
                && (!Character.isLetter(heading.charAt(before))
                        || (heading.charAt(before + 1) == 'I' && Character.isLowerCase(heading.charAt(before))));
    }

    private boolean isWholeOrText(int column) {
        return head.sample.stream()
                .mapToDouble(line -> Cells.value(line.cell(column)))
                .allMatch(value -> Double.isNaN(value) || value == Math.rint(value));
    }
}
