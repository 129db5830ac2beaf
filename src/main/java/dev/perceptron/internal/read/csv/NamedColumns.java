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

/** What the user's hints and the headings alone say of a table's columns: which go, and which is the label. */
final class NamedColumns {

    private static final Set<String> COUNTER_NAMES =
            Set.of("id", "index", "idx", "row", "rowid", "rownames", "rownum", "rownumber", "no", "nr", "key", "");

    /** In fewer rows, a column that counts up may do so by chance. */
    private static final int FEW_ROWS = 12;

    /** Whether each column is left out. */
    final boolean[] dropped;

    /** The columns left out as identifiers. */
    final List<Integer> identifiers = new ArrayList<>();

    /** The label column, or -1 if the values will have to tell. */
    final int label;

    private final CsvHead head;
    private final ReadContext context;

    NamedColumns(CsvHead head, ReadContext context) throws BadFileException {
        this.head = head;
        this.context = context;
        dropped = new boolean[head.width];
        for (String name : context.hints.ignored) {
            dropped[resolve("`ignore`", name)] = true;
        }
        String asked = context.hints.label;
        int named = asked == null || isEnd(asked) ? -1 : resolve("`label`", asked);
        if (named >= 0 && dropped[named]) {
            throw context.bad("`label` and `ignore` name the same column");
        }
        Set<Integer> kept = new HashSet<>(List.of(named));
        keep(kept, "`text`", context.hints.text);
        keep(kept, "`numbers`", context.hints.numbers);
        keep(kept, "`words`", context.hints.words);
        for (int column = 0; column < head.width; column++) {
            if (!dropped[column] && !kept.contains(column) && (isIdentifier(column) || (column == 0 && countsRows()))) {
                dropped[column] = true;
                identifiers.add(column);
            }
        }
        label = asked == null ? labelByHeading() : named >= 0 ? named : resolve("`label`", asked);
    }

    private void keep(Set<Integer> kept, String option, List<String> names) throws BadFileException {
        for (String name : names) {
            kept.add(resolveAmongAll(option, name));
        }
    }

    /** Like {@link #resolve}, but {@code first} may be a column that is left out. */
    int resolveAmongAll(String option, String name) throws BadFileException {
        return isEnd(name) && name.equals("first") ? 0 : resolve(option, name);
    }

    private boolean isEnd(String name) {
        return head.find(name) < 0 && (name.equals("first") || name.equals("last"));
    }

    /** Returns the columns that are still in play, without any that the sample shows empty at the start. */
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
        if (isEnd(name) && !remaining().isEmpty()) {
            List<Integer> remaining = remaining();
            column = remaining.get(name.equals("first") ? 0 : remaining.size() - 1);
        } else if (column < 0) {
            column = Numbers.whole(name, 7) - 1;
        }
        if (column < 0 || column >= head.width) {
            throw context.bad(option + " " + Messages.quote(name) + " is no column; there are "
                    + head.list(IntStream.range(0, head.width).boxed().toList()));
        }
        return column;
    }

    private int labelByHeading() throws BadFileException {
        List<Integer> named = new ArrayList<>();
        for (int column = 0; column < head.width; column++) {
            if (!dropped[column] && HeaderGuess.isLabelName(head.headings.get(column))) {
                named.add(column);
            }
        }
        if (named.size() > 1 && context.expected == null) {
            throw context.bad("any of " + head.list(named) + " could be the label; choose with `label NAME`");
        }
        return named.size() == 1 ? named.get(0) : -1;
    }

    /** A model knows which of its columns was a counter, so only training looks for one. */
    private boolean countsRows() {
        int rows = head.sample.size();
        double start =
                rows < FEW_ROWS ? Double.NaN : Cells.value(head.sample.get(0).cell(0));
        boolean counts = context.expected == null && (start == 0 || start == 1);
        for (int row = 1; row < rows && counts; row++) {
            counts = Cells.value(head.sample.get(row).cell(0)) == start + row;
        }
        return counts;
    }

    /** An index that pandas or R wrote, or a column named like an id that never repeats. Either leaks a sorted label. */
    private boolean isIdentifier(int column) {
        String heading = head.headings.get(column);
        if (!head.hasHeader || (heading.isEmpty() && column > 0)) {
            return false;
        }
        boolean isNamedSo =
                heading.startsWith("Unnamed: 0") || COUNTER_NAMES.contains(letters(heading)) || endsInId(heading);
        return isNamedSo && head.isDistinct(column) && isWholeOrText(column);
    }

    /** Returns whether a column of whole numbers is named like an id, though its values repeat. */
    boolean isRepeatingId(int column) {
        return (endsInId(head.headings.get(column))
                        || letters(head.headings.get(column)).equals("id"))
                && !head.isDistinct(column)
                && isWholeOrText(column);
    }

    private static String letters(String heading) {
        String lower = heading.toLowerCase(Locale.ROOT);
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < lower.length(); i++) {
            if (Character.isLetterOrDigit(lower.charAt(i))) {
                letters.append(lower.charAt(i));
            }
        }
        return letters.toString();
    }

    private static boolean endsInId(String heading) {
        int before = heading.length() - 3;
        return before >= 0
                && heading.regionMatches(true, before + 1, "id", 0, 2)
                && (!Character.isLetter(heading.charAt(before))
                        || (heading.charAt(before + 1) == 'I' && Character.isLowerCase(heading.charAt(before))));
    }

    private boolean isWholeOrText(int column) {
        return head.sample.stream().allMatch(line -> isWholeOrText(line.cell(column)));
    }

    private static boolean isWholeOrText(String cell) {
        double value = Cells.value(cell);
        return Double.isNaN(value) || value == Math.rint(value);
    }
}
