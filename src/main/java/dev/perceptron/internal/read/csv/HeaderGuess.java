package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.ReadContext;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Tells a header from a row of data. */
record HeaderGuess(ReadContext context) {
    /** In fewer lines, a value that does not recur may be a class all the same. */
    private static final int FEW_LINES = 8;

    static boolean isLabelName(String heading) {
        return Set.of("label", "class", "target").contains(heading.toLowerCase(Locale.ROOT));
    }

    boolean isHeader(Line line, List<Line> below) throws BadFileException {
        if (namesTheModelsColumns(line)) {
            return true;
        }
        int numbers = 0;
        int wordsOverNumbers = 0;
        int firstWordOverNumbers = 0;
        int wordsOverText = 0;
        int recurring = 0;
        boolean namesLabel = false;
        for (int column = line.cells().size() - 1; column >= 0; column--) {
            String cell = line.cell(column);
            if (Cells.isNumeric(cell)) {
                numbers++;
            } else if (!Cells.isGap(cell)) {
                boolean recurs = Line.contains(below, column, cell);
                recurring += recurs ? 1 : 0;
                namesLabel |= !recurs && (isLabelName(cell) || cell.equals(context.hints.label));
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
        if (namesLabel || wordsOverNumbers > numbers || countsFromZero(line, below) || isRunOfNumbers(line, below)) {
            return true;
        }
        if (wordsOverNumbers > 0) {
            throw context.bad(
                    "line " + line.number() + " has both words and numbers above columns of numbers, so it is a"
                            + " header or has a stray word in column " + (firstWordOverNumbers + 1)
                            + "; if it is a header, say `header yes`");
        }
        // Nothing but text: a row of data would share some value with the rows below.
        return numbers == 0 && recurring == 0 && wordsOverText > 0 && context.expected == null;
    }

    /** A line that a model does not know by its names is a header only if it has words above numbers, or the label's name in place of a class. */
    private boolean cannotBeRecord(Line line, Columns.Table model, boolean hasWordsOverNumbers) {
        for (int c = 0; c < model.columns().size(); c++) {
            Columns.Column column = model.columns().get(c);
            if (column.role() == Columns.Role.NUMBER
                    ? hasWordsOverNumbers
                    : column.role() == Columns.Role.LABEL
                            && line.cells().size() == model.columns().size()
                            && !column.values().contains(line.cell(c))
                            && (isLabelName(line.cell(c)) || line.cell(c).equals(context.hints.label))) {
                return true;
            }
        }
        return hasWordsOverNumbers
                && line.cells().size() > 1
                && model.columns().stream()
                        .noneMatch(column -> column.role() != Columns.Role.WORDS
                                && line.cells().stream().anyMatch(column.values()::contains));
    }

    boolean namesTheModelsColumns(Line line) {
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

    /** Years or wavelengths are headings if they run in order, beside a label that occurs nowhere else. */
    private boolean isRunOfNumbers(Line line, List<Line> below) {
        if (below.size() < FEW_LINES) {
            return false;
        }
        int width = line.cells().size();
        boolean hasWords = line.cells().stream().anyMatch(Cells::isWord);
        for (int label = 0; label < width; label++) {
            boolean couldBeLabel =
                    hasWords ? Cells.isWord(line.cell(label)) : width > 4 && (label == 0 || label == width - 1);
            if (couldBeLabel
                    && !Line.contains(below, label, line.cell(label))
                    && hasFewValues(below, label)
                    && runsInOrder(line, label)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasFewValues(List<Line> lines, int column) {
        return 2 * lines.stream().map(line -> line.cell(column)).distinct().count() <= lines.size();
    }

    private static boolean runsInOrder(Line line, int except) {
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

    /** pandas heads unnamed columns 0, 1, 2 and so on, after an empty cell if it writes its index. */
    private static boolean countsFromZero(Line line, List<Line> below) {
        int skipped = line.cell(0).isEmpty() ? 1 : 0;
        int count = line.cells().size() - skipped;
        int run = 0;
        while (run < count && line.cell(skipped + run).equals(Integer.toString(run))) {
            run++;
        }
        // The label column may come from a series of its own, and then is headed 0 again.
        if (run < 2
                || run < count - 1
                || (run < count && !line.cell(skipped + run).equals("0"))) {
            return false;
        }
        boolean fractions = false;
        for (int column = skipped; column < skipped + run; column++) {
            int own = column;
            fractions |= !below.isEmpty()
                    && below.stream().noneMatch(row -> row.cell(own).matches("-?\\d+"));
        }
        return fractions || run >= 8 || (skipped == 1 && !below.isEmpty() && !Line.contains(below, 0, ""));
    }

    /** Returns whether the line under a header is a second one: no number, words over numbers, and no value that recurs. For a model, those must be its own numbers. */
    boolean isSecondHeader(Line header, Line line, List<Line> below) {
        int wordsOverNumbers = 0;
        for (int column = 0; column < line.cells().size(); column++) {
            String cell = line.cell(column);
            if (Cells.isNumeric(cell) || (Cells.isWord(cell) && Line.contains(below, column, cell))) {
                return false;
            }
            wordsOverNumbers +=
                    Cells.isWord(cell) && Line.holdsNumbers(below, column) && mayNeedNumbers(header.cell(column), cell)
                            ? 1
                            : 0;
        }
        return wordsOverNumbers > 0 && below.size() > 1;
    }

    private boolean mayNeedNumbers(String heading, String other) {
        return !(context.expected instanceof Columns.Table table)
                || table.columns().stream()
                        .anyMatch(column -> column.role() == Columns.Role.NUMBER
                                && (!table.hasHeader()
                                        || column.name().equalsIgnoreCase(heading)
                                        || column.name().equalsIgnoreCase(other)));
    }

    /** Returns how likely a header line is to hold the names: those differ from each other, and are no mere codes. */
    int worthAsNames(Line line) {
        boolean isKnown = namesTheModelsColumns(line)
                || line.cells().stream().anyMatch(cell -> isLabelName(cell) || cell.equals(context.hints.label));
        long names = line.cells().stream()
                .filter(cell -> !cell.matches("|[A-Za-z_]{0,3}\\d+|[(\\[].*"))
                .distinct()
                .count();
        return (isKnown ? Integer.MAX_VALUE / 2 : 0) + (int) names;
    }
}
