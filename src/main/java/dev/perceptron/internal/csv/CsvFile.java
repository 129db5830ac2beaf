package dev.perceptron.internal.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Column;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.csv.CsvScanner.Kind;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.io.Input;
import dev.perceptron.internal.io.Messages;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Reads a table to train on. Its cells are scanned into a store first, because the label column, the identifiers and
 * the text values follow from the whole file, which may be sorted by class.
 */
public final class CsvFile {
    /** With fewer rows than this, text that never repeats proves nothing. */
    private static final int SIZEABLE = 20;

    private static final int MANY_VALUES = 10;

    private final CsvHead head;
    private final Reading reading;
    private final CsvRoles roles;
    private final CsvScanner scanner;

    private CsvFile(CsvHead head, Reading reading) throws BadFileException {
        this.head = head;
        this.reading = reading;
        roles = new CsvRoles(head, reading);
        Kind[] kinds = new Kind[head.width];
        for (int column = 0; column < kinds.length; column++) {
            int balance = CsvHead.balance(head.sample, column);
            kinds[column] = roles.dropped[column]
                    ? Kind.SKIPPED
                    : balance > 0 ? Kind.NUMBER : balance < 0 ? Kind.TEXT : Kind.UNDECIDED;
        }
        List<Integer> text = new ArrayList<>();
        for (String name : reading.hints.text()) {
            int column = roles.resolve("`text`", name);
            text.add(column);
            kinds[column] = roles.dropped[column] ? Kind.SKIPPED : Kind.TEXT;
        }
        if (roles.label >= 0) {
            kinds[roles.label] = Kind.LABEL;
        }
        scanner = new CsvScanner(head, kinds, reading);
        for (int column : text) {
            scanner.settled[column] = true;
        }
    }

    public static Columns read(Input.Text text, Reading reading, Supplier<RowStore> scratch) throws IOException {
        CsvHead head = new CsvHead(text.head(), reading);
        if (reading.expected != null) {
            return new CsvMatch(head, reading, reading.expected).read(text.all());
        }
        if (head.width < 2) {
            throw reading.bad("found one column, and training needs a label and a feature; is it CSV, LIBSVM or IDX?");
        }
        try (RowStore cells = scratch.get()) {
            CsvFile file = new CsvFile(head, reading);
            file.scanner.scan(text.all(), cells::add);
            return file.encode(cells);
        }
    }

    private Columns encode(RowStore cells) throws IOException {
        dropWhatCannotBeLearned();
        int label = roles.label >= 0 ? roles.label : LabelSearch.find(head, roles.remaining(), cells, reading);
        List<Column> columns = new ArrayList<>();
        int[][] indicators = new int[head.width][];
        long features = 0;
        for (int c = 0; c < head.width; c++) {
            Role role = c == label
                    ? Role.LABEL
                    : roles.dropped[c] ? Role.DROPPED : scanner.kinds[c] == Kind.TEXT ? Role.TEXT : Role.NUMBER;
            List<String> values = role == Role.TEXT ? Labels.sorted(values(c)) : List.of();
            indicators[c] = role == Role.TEXT ? positions(values(c), values) : new int[0];
            columns.add(new Column(head.names.get(c), role, values));
            features += columns.get(c).features();
        }
        if (features == 0 || features > Limits.DENSE_COLUMNS) {
            throw reading.bad(
                    "its columns make " + features + " features, and the limits are 1 and " + Limits.DENSE_COLUMNS);
        }
        Columns.Table table = new Columns.Table(columns, head.hasHeader);
        int[] sources = new int[head.width];
        Arrays.setAll(sources, c -> c);
        TableEncoder encoder = new TableEncoder(table, sources, indicators);
        cells.drain(row -> {
            if (roles.label < 0) {
                row.label = labelOf(row.get(label), label);
            }
            if (row.label == Row.NO_LABEL) {
                reading.emit(row);
            } else {
                reading.emit(encoder.encode(row));
            }
        });
        reportText(columns);
        encoder.report(reading);
        reading.finish(head.describe() + ", label " + Messages.quote(head.names.get(label)), table);
        return table;
    }

    private int labelOf(float cell, int column) {
        if (Float.isNaN(cell)) {
            return Row.NO_LABEL;
        }
        // The search for the label has seen to it that the classes are few.
        return reading.labels.code(
                scanner.kinds[column] == Kind.TEXT ? values(column).get((int) cell) : Integer.toString((int) cell));
    }

    private void dropWhatCannotBeLearned() throws BadFileException {
        List<Integer> empty = new ArrayList<>();
        for (int c = 0; c < head.width; c++) {
            Vocabulary text = scanner.vocabularies[c];
            if (scanner.kinds[c] == Kind.UNDECIDED || (text != null && text.cells == 0)) {
                empty.add(c);
                roles.dropped[c] = true;
            } else if (text != null && !scanner.settled[c]) {
                if (2 * text.numericCells >= text.cells) {
                    throw strayWord(c, text.values);
                }
                refuseMeasurements(c, text.values);
                if (text.cells >= SIZEABLE && text.cells == text.values.size()) {
                    roles.identifiers.add(c);
                    roles.dropped[c] = true;
                }
            }
        }
        if (!roles.identifiers.isEmpty()) {
            reading.note("dropped as an identifier: " + head.list(roles.identifiers));
        }
        if (!empty.isEmpty()) {
            reading.note("dropped as empty: " + head.list(empty));
        }
    }

    /** Many different numbers are no categories, whether they carry a unit or are outnumbered by a word for "none". */
    private void refuseMeasurements(int column, List<String> values) throws BadFileException {
        if (values.size() < MANY_VALUES) {
            return;
        }
        Pattern withUnit = Pattern.compile("[-+]?\\d+([.,]\\d+)?\\h?[\\p{L}°]{0,4}");
        if (2 * values.stream().filter(withUnit.asMatchPredicate()).count() > values.size()) {
            throw strayWord(column, values);
        }
    }

    private BadFileException strayWord(int column, List<String> values) {
        String word = values.stream().filter(Cells::isWord).findFirst().orElse("");
        return reading.bad(
                scanner.place(scanner.firstWordLines[column], column) + Messages.quote(word)
                        + " is not a number, in a column that seems to hold numbers; correct it, or name the column in `text` or `ignore`");
    }

    private void reportText(List<Column> columns) {
        List<Integer> text = new ArrayList<>();
        for (int c = 0; c < columns.size(); c++) {
            if (columns.get(c).role() == Role.TEXT) {
                text.add(c);
            }
        }
        if (!text.isEmpty()) {
            reading.note("read as text, with one indicator per value: " + head.list(text));
        }
    }

    private List<String> values(int column) {
        return Objects.requireNonNull(scanner.vocabularies[column]).values;
    }

    private static int[] positions(List<String> byCode, List<String> sorted) {
        Map<String, Integer> positions = new HashMap<>();
        for (String value : sorted) {
            positions.put(value, positions.size());
        }
        int[] result = new int[byCode.size()];
        for (int code = 0; code < result.length; code++) {
            result[code] = Objects.requireNonNull(positions.get(byCode.get(code)));
        }
        return result;
    }
}
