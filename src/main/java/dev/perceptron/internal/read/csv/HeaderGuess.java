package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.ReadContext;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Heuristics that decide whether a line is a header or a row of data. */
record HeaderGuess(ReadContext context) {
    /** With fewer lines than this, even a class may occur only once, so a unique value is no sign of a header. */
    private static final int FEW_LINES = 8;

    static boolean isLabelName(String heading) {
        return Set.of("label", "class", "target").contains(heading.toLowerCase(Locale.ROOT));
    }

    private boolean namesLabel(String cell) {
        return isLabelName(cell) || cell.equals(context.options.label);
    }

    boolean isHeader(Line line, List<Line> below) throws BadFileException {
        if (namesModelColumns(line)) {
            return true;
        }
        int numbers = 0;
        int wordsOverNumbers = 0;
        int firstWordOverNumbers = 0;
        int wordsOverText = 0;
        boolean hasRecurring = false;
        boolean namesLabel = false;
        for (int column = line.cells().size() - 1; column >= 0; column--) {
            String cell = line.cell(column);
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (!Cells.isGap(cell)) {
                boolean recurs = Line.column(below, column).contains(cell);
                hasRecurring |= recurs;
                namesLabel |= !recurs && namesLabel(cell);
                if (Line.holdsNumbers(below, column)) {
                    wordsOverNumbers++;
                    firstWordOverNumbers = column;
                } else {
                    wordsOverText++;
                }
            }
        }
        if (context.expected instanceof Columns.Table model) {
            return countsFromZero(line, below) || cannotBeRecord(line, model, wordsOverNumbers > numbers);
        }
        if (namesLabel
                || wordsOverNumbers > numbers
                || countsFromZero(line, below)
                || hasNumericHeadings(line, below)) {
            return true;
        }
        if (wordsOverNumbers > 0) {
            throw context.error(
                    "line " + line.number() + " has both words and numbers above columns of numbers, so it is a"
                            + " header or has a stray word in column " + (firstWordOverNumbers + 1)
                            + "; if it is a header, say `header yes`");
        }
        // If the line is all text, it is a header unless one of its values recurs in the column below.
        return numbers == 0 && !hasRecurring && wordsOverText > 0 && context.expected == null;
    }

    /**
     * Returns whether a line that does not name the model's columns is still a header. It is if it has a name such as
     * "label" where a class should be. It also is if it has words above numeric columns, and either the model has a
     * numeric column or the line has several cells and none is a value that the model knows.
     */
    private boolean cannotBeRecord(Line line, Columns.Table model, boolean hasWordsOverNumbers) {
        for (int c = 0; c < model.columns().size(); c++) {
            Columns.Column column = model.columns().get(c);
            if (column.role() == Columns.Role.NUMBER
                    ? hasWordsOverNumbers
                    : column.role() == Columns.Role.LABEL
                            && line.cells().size() == model.columns().size()
                            && !column.values().contains(line.cell(c))
                            && namesLabel(line.cell(c))) {
                return true;
            }
        }
        return hasWordsOverNumbers
                && line.cells().size() > 1
                && model.columns().stream()
                        .noneMatch(column -> column.role() != Columns.Role.WORDS
                                && line.cells().stream().anyMatch(column.values()::contains));
    }

    /** Returns whether a line has the column names of the model's training file, or enough of them. */
    boolean namesModelColumns(Line line) {
        if (!(context.expected instanceof Columns.Table table && table.hasHeader())) {
            return false;
        }
        Set<String> cells = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        line.cells().forEach(cell -> cells.add(cell.startsWith("# ") ? cell.substring(2) : cell));
        int features = 0, found = 0, foundWords = 0;
        for (Columns.Column column : table.columns()) {
            if (column.features() > 0) {
                String name = column.name();
                boolean isFound = cells.contains(name)
                        || (name.endsWith(")") && cells.contains(name.replaceFirst(" \\(\\d+\\)$", "")));
                features++;
                found += isFound ? 1 : 0;
                foundWords += isFound && Cells.isWord(name) ? 1 : 0;
            }
        }
        boolean isSameLine = line.cells()
                .equals(table.columns().stream().map(Columns.Column::name).toList());
        return 2 * foundWords > features || (found == features && features > 3) || isSameLine;
    }

    /**
     * Returns whether a line is a header of numbers, such as years or wavelengths. They must be strictly monotonic,
     * apart from one cell that heads a column of few values and does not occur in it.
     */
    private boolean hasNumericHeadings(Line line, List<Line> below) {
        if (below.size() < FEW_LINES) {
            return false;
        }
        int width = line.cells().size();
        boolean hasWords = line.cells().stream().anyMatch(Cells::isWord);
        for (int label = 0; label < width; label++) {
            boolean couldBeLabel =
                    hasWords ? Cells.isWord(line.cell(label)) : width > 4 && (label == 0 || label == width - 1);
            if (couldBeLabel && headsClasses(line.cell(label), Line.column(below, label)) && isMonotonic(line, label)) {
                return true;
            }
        }
        return false;
    }

    private static boolean headsClasses(String heading, List<String> cells) {
        return !cells.contains(heading) && 2 * new HashSet<>(cells).size() <= cells.size();
    }

    private static boolean isMonotonic(Line line, int except) {
        double[] numbers = IntStream.range(0, line.cells().size())
                .filter(column -> column != except)
                .mapToDouble(column -> Cells.value(line.cell(column)))
                .filter(value -> !Double.isNaN(value))
                .toArray();
        boolean inOrder = numbers.length >= 2;
        for (int i = 1; i < numbers.length; i++) {
            inOrder &= (numbers[i] - numbers[i - 1]) * (numbers[1] - numbers[0]) > 0;
        }
        return inOrder;
    }

    /**
     * Returns whether a line is pandas' default header: 0, 1, 2 and so on, after an empty cell if there is an index.
     */
    private static boolean countsFromZero(Line line, List<Line> below) {
        int skipped = line.cell(0).isEmpty() ? 1 : 0;
        int count = line.cells().size() - skipped;
        int matched = 0;
        while (matched < count && line.cell(skipped + matched).equals(Integer.toString(matched))) {
            matched++;
        }
        // The last heading may be 0 again, if the label was appended from a separate Series.
        if (matched < 2
                || matched < count - 1
                || (matched < count && !line.cell(skipped + matched).equals("0"))) {
            return false;
        }
        boolean fractions = false;
        for (int column = skipped; column < skipped + matched; column++) {
            fractions |=
                    !below.isEmpty() && Line.column(below, column).stream().noneMatch(cell -> cell.matches("-?\\d+"));
        }
        return fractions
                || matched >= 8
                || (skipped == 1 && !below.isEmpty() && !Line.column(below, 0).contains(""));
    }

    /**
     * Returns whether the line below a header is a second header, such as a row of units. It must have no number, no
     * word that recurs below, and a word above a numeric column. For a model, that column must be numeric in the model
     * too.
     */
    boolean isSecondHeader(Line header, Line line, List<Line> below) {
        int wordsOverNumbers = 0;
        for (int column = 0; column < line.cells().size(); column++) {
            String cell = line.cell(column);
            if (Cells.isNumeric(cell)
                    || (Cells.isWord(cell) && Line.column(below, column).contains(cell))) {
                return false;
            }
            if (Cells.isWord(cell) && Line.holdsNumbers(below, column) && mayNeedNumbers(header.cell(column), cell)) {
                wordsOverNumbers++;
            }
        }
        return wordsOverNumbers > 0 && below.size() > 1;
    }

    private boolean mayNeedNumbers(String heading, String secondHeading) {
        return !(context.expected instanceof Columns.Table table)
                || table.columns().stream()
                        .anyMatch(column -> column.role() == Columns.Role.NUMBER
                                && (!table.hasHeader()
                                        || column.name().equalsIgnoreCase(heading)
                                        || column.name().equalsIgnoreCase(secondHeading)));
    }

    /**
     * Scores how likely a header line is to hold the column names. A known name wins outright. Otherwise the score is
     * the number of distinct cells, not counting codes such as "V12" and units in brackets.
     */
    int nameScore(Line line) {
        boolean hasKnownName = namesModelColumns(line) || line.cells().stream().anyMatch(this::namesLabel);
        long names = line.cells().stream()
                .filter(cell -> !cell.matches("|[A-Za-z_]{0,3}\\d+|[(\\[].*"))
                .distinct()
                .count();
        return (hasKnownName ? Integer.MAX_VALUE / 2 : 0) + (int) names;
    }
}
