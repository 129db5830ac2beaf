package dev.perceptron.internal.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.rows.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What separates the cells of a table, in the order of preference: a comma may also be a decimal mark. */
enum Delimiter {
    TAB('\t', "tabs"),
    SEMICOLON(';', "semicolons"),
    BAR('|', "bars"),
    COMMA(',', "commas"),
    SPACES(' ', "spaces");

    /** A record that is not blank, with its cells trimmed. */
    record Line(long number, List<String> cells) {
        String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        int filled() {
            int filled = 0;
            for (String cell : cells) {
                filled += cell.isEmpty() ? 0 : 1;
            }
            return filled;
        }
    }

    private static final int LINES_TO_JUDGE = 40;

    final char character;
    final String plural;

    Delimiter(char character, String plural) {
        this.character = character;
        this.plural = plural;
    }

    /** Returns the delimiter that most often cuts the first lines into the same number of cells. */
    static Delimiter of(String head) {
        Delimiter best = COMMA;
        int bestAgreement = 0;
        for (Delimiter delimiter : values()) {
            if (head.indexOf(delimiter.character) >= 0) {
                List<Line> lines = delimiter.lines(head, LINES_TO_JUDGE, Integer.MAX_VALUE);
                int width = usualWidth(lines);
                int agreement = 0;
                for (Line line : lines) {
                    agreement += width > 1 && line.cells().size() == width ? 1 : 0;
                }
                // Spaces and commas occur within cells too, so a later delimiter has to be clearly better.
                if (agreement > 1.5 * bestAgreement
                        || (delimiter == SPACES
                                && best == COMMA
                                && agreement > 0
                                && agreement >= bestAgreement
                                && commasAreDecimal(lines))) {
                    best = delimiter;
                    bestAgreement = agreement;
                }
            }
        }
        return best;
    }

    private static boolean commasAreDecimal(List<Line> lines) {
        return lines.stream()
                .flatMap(line -> line.cells().stream())
                .allMatch(cell -> !cell.contains(",") || Cells.isNumeric(cell));
    }

    /** Returns the commonest number of cells, the larger on a tie. */
    static int usualWidth(List<Line> lines) {
        Map<Integer, Integer> counts = new HashMap<>();
        int usual = 0;
        for (Line line : lines) {
            int width = line.cells().size();
            int count = counts.getOrDefault(width, 0) + 1;
            counts.put(width, count);
            int lead = count - counts.getOrDefault(usual, 0);
            usual = lead > 0 || (lead == 0 && width > usual) ? width : usual;
        }
        return usual;
    }

    CsvReader.CsvReaderBuilder parser() {
        return CsvReader.builder()
                .fieldSeparator(character)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(true)
                .maxBufferSize(Limits.LINE_LENGTH);
    }

    /** Parses up to {@code most} lines; past a few dozen, it stops at {@code mostCells} cells. */
    List<Line> lines(String head, int most, int mostCells) {
        List<Line> lines = new ArrayList<>();
        long cellCount = 0;
        List<String> row = new ArrayList<>();
        CellHandler handler = new CellHandler(this == SPACES) {
            @Override
            void cell(char[] text, int from, int to) {
                if (cells == 0) {
                    row.clear();
                }
                if (cells <= Limits.DENSE_COLUMNS) {
                    row.add(new String(text, from, to - from));
                }
            }
        };
        try {
            Iterator<Boolean> rows = parser().build(handler, head).iterator();
            while (lines.size() < most && (lines.size() < LINES_TO_JUDGE || cellCount < mostCells) && rows.hasNext()) {
                rows.next();
                lines.add(new Line(handler.line, List.copyOf(row)));
                cellCount += row.size();
            }
        } catch (CsvParseException wrongGuessOrCutShort) {
            // The lines so far are the sample; the full pass reports a real fault with its line.
        }
        return lines;
    }
}
