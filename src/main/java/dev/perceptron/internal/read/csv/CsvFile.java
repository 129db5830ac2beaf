package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.features.Words;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.rows.RowStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.ToIntFunction;

/**
 * Reads a table in three steps: a schema from its first rows, chunks parsed on all threads, and their merge. For training,
 * the coded cells are staged, because the label column and the text values follow from the whole file.
 */
public final class CsvFile {
    private static final int SAMPLED_FOR_WORDS = 200;
    private static final int SAMPLED_FOR_FLOATS = 16;

    private final CsvHead head;
    private final Reading reading;
    private final CsvRoles roles;
    private final Schema schema;
    private final TableMerge merge;
    private final RowStore staged;
    private final boolean[] isText;

    /** The latest row is held back, since the last one may be a spreadsheet's row of sums. */
    private final Row held = new Row();

    private CsvFile(CsvHead head, TextInput text, Reading reading) throws BadFileException {
        this.head = head;
        this.reading = reading;

        roles = new CsvRoles(head, reading);
        isText = new boolean[head.width];
        Schema.Kind[] kinds = new Schema.Kind[head.width];
        Columns.Spelling[] spellings = new Columns.Spelling[head.width];
        Arrays.setAll(
                kinds,
                column -> !hasCommonWords(column)
                        ? Schema.Kind.LIKELY_NUMBER
                        : isFreeText(column) ? Schema.Kind.WORDS : Schema.Kind.TEXT);
        for (String name : reading.hints.words) {
            kinds[roles.resolve("`words`", name)] = Schema.Kind.WORDS;
        }
        Arrays.fill(spellings, Columns.Spelling.ANY_CASE);
        for (String name : reading.hints.numbers) {
            kinds[roles.resolve("`numbers`", name)] = Schema.Kind.NUMBER;
        }
        for (String name : reading.hints.text) {
            kinds[roles.resolve("`text`", name)] = Schema.Kind.TEXT;
            spellings[roles.resolve("`text`", name)] = Columns.Spelling.AS_WRITTEN;
        }
        Arrays.setAll(
                kinds,
                column -> column == roles.label
                        ? Schema.Kind.LABEL
                        : roles.dropped[column] ? Schema.Kind.SKIPPED : kinds[column]);
        double[] origins = new double[head.width];
        Arrays.setAll(origins, column -> kinds[column].isNumber() ? originOf(column) : 0);
        schema = Schema.of(head, kinds, spellings, origins, reading);
        merge = new TableMerge(schema, reading);
        if (roles.label >= 0) {
            reading.labels = new Categories(spellings[roles.label]);
        }
        if (!text.headIsAll() && merge.vocabularies.isEmpty() && holdsMostlyRealNumbers() && text.expectedLines() > 0) {
            reading.destination.expectFloats(head.width, text.expectedLines());
        }
        staged = reading.destination.staging();
    }

    public static Columns read(TextInput text, Reading reading) throws IOException {
        CsvHead head = CsvHead.of(text, reading);
        if (reading.expected != null) {
            return new CsvMatch(head, reading, reading.expected).read(text);
        }
        if (head.width < 2) {
            throw reading.bad(
                    "found one column, and training needs a label and a feature; is it CSV, LIBSVM, IDX or NumPy?");
        }
        CsvFile file = new CsvFile(head, text, reading);
        try {
            file.merge.read(text, file::stage);
            return file.finish();
        } catch (IOException | RuntimeException | Error e) {
            file.staged.close();
            throw e;
        }
    }

    /** Returns whether most of the first cells are numbers that no byte holds. */
    private boolean holdsMostlyRealNumbers() {
        int lead = 0;
        for (Line line : head.sample.subList(0, Math.min(SAMPLED_FOR_FLOATS, head.sample.size()))) {
            for (int column = 0; column < head.width; column++) {
                double value = schema.kinds()[column].isNumber() ? Cells.value(line.cell(column)) : 0;
                lead += Double.isNaN(value) || value == ((int) value & 0xFF) ? -1 : 1;
            }
        }
        return lead > 0;
    }

    private boolean hasCommonWords(int column) {
        int words = 0;
        int numbers = 0;
        for (Line line : head.sample.subList(0, Math.min(SAMPLED_FOR_WORDS, head.sample.size()))) {
            String cell = line.cell(column);
            boolean isNumeric = Cells.isNumeric(cell);
            numbers += isNumeric ? 1 : 0;
            words += isNumeric || Cells.isGap(cell) ? 0 : 1;
        }
        return ColumnVerdict.wordsAreCommon(words, numbers);
    }

    private boolean isFreeText(int column) {
        List<String> cells = new ArrayList<>();
        for (Line line : head.sample) {
            cells.add(line.cell(column));
        }
        cells.removeIf(Cells::isGap);
        return Words.areFreeText(cells);
    }

    /** Leaves out the file's last row, which may be one of sums. */
    private double originOf(int column) {
        int rows = head.sample.size() - (head.isWhole && head.sample.size() > 2 ? 1 : 0);
        return Origins.choose(rows, row -> Cells.value(head.sample.get(row).cell(column)));
    }

    private void stage(Row row) {
        if (merge.rows > 1) {
            release();
        }
        held.copy(row);
    }

    private void release() {
        if (roles.label < 0 || reading.keeps(held)) {

            staged.add(held);
        }
    }

    private Columns finish() throws IOException {
        if (merge.rows > 0 && new Totals(schema, merge, reading).removed(held, staged)) {
            reading.note("skipped the last row, which holds the sums of the columns");
        } else if (merge.rows > 0) {
            release();
        }
        judgeColumns();
        List<Integer> candidates = roles.remaining();
        candidates.removeAll(merge.vocabularies.keySet());
        int label = roles.label >= 0 ? roles.label : LabelSearch.find(head, candidates, staged, isText, reading);
        List<Columns.Column> columns = new ArrayList<>();
        int[][] indicators = new int[head.width][0];
        for (int c = 0; c < head.width; c++) {
            columns.add(describe(c, label, indicators));
        }
        requireFeatures(columns);
        Columns.Table table = new Columns.Table(columns, head.hasHeader);
        int[] sources = RowOrder.identity(head.width);
        TableEncoder encoder = new TableEncoder(table, sources, indicators);
        reading.destination.addAll(staged, roles.label >= 0 ? null : labelsFrom(label), row -> {
            codeLateNumbers(row);
            encoder.encode(row);
        });
        report(columns);
        merge.noteGaps(table, sources);
        reading.finish(head.describe() + ", label " + Messages.quote(head.names.get(label)), table, head.handle(label));
        return table;
    }

    /** Returns what a column has turned out to be, and writes where its codes lead. */
    private Columns.Column describe(int c, int label, int[][] indicators) {
        Vocabulary terms = merge.vocabularies.get(c);
        Columns.Role role = c == label
                ? Columns.Role.LABEL
                : roles.dropped[c]
                        ? Columns.Role.DROPPED
                        : terms != null ? Columns.Role.WORDS : isText[c] ? Columns.Role.TEXT : Columns.Role.NUMBER;
        List<String> values = List.of();
        if (role == Columns.Role.TEXT) {
            List<String> byCode = merge.wordsOf(c).names();
            indicators[c] = positions(byCode, Labels.sorted(byCode));
            // Features are named in the file's own spelling, which is what other tools find in that file.
            List<String> written = merge.wordsOf(c).commonest();
            String[] inOrder = new String[written.size()];
            for (int code = 0; code < inOrder.length; code++) {
                inOrder[indicators[c][code]] = written.get(code);
            }
            values = List.of(inOrder);
        } else if (terms != null) {
            indicators[c] = new int[terms.size()];
            values = terms.commonest(indicators[c]);
        }
        return new Columns.Column(
                head.names.get(c),
                role,
                values,
                schema.spellings()[c],
                role == Columns.Role.NUMBER ? schema.origins()[c] : 0);
    }

    /** The columns that were staged as numbers, and turned out to be text. */
    private int[] lateText = {};

    private void judgeColumns() throws BadFileException {
        List<Integer> empty = new ArrayList<>();
        List<Integer> spoiled = new ArrayList<>();
        List<Integer> late = new ArrayList<>();
        for (int c = 0; c < head.width; c++) {
            if (!roles.dropped[c] && c != roles.label) {
                ColumnVerdict verdict = verdictOn(c);
                isText[c] = verdict == ColumnVerdict.TEXT;
                roles.dropped[c] = verdict == ColumnVerdict.EMPTY || verdict == ColumnVerdict.IDENTIFIER;
                switch (verdict) {
                    case EMPTY -> empty.add(c);
                    case IDENTIFIER -> roles.identifiers.add(c);
                    case SPOILED -> spoiled.add(c);
                    case TEXT -> late.addAll(numbersIn(c) > 0 ? List.of(c) : List.of());
                    case NUMBERS, WORDS -> {}
                }
            }
        }
        refuse(spoiled);
        if (!late.isEmpty()) {
            admitLateNumbers(late);
        }
        if (!roles.identifiers.isEmpty()) {
            reading.note("dropped as an identifier: " + head.list(roles.identifiers));
        }
        if (!empty.isEmpty()) {
            reading.note("dropped as empty: " + head.list(empty));
        }
    }

    private long numbersIn(int column) {
        return merge.rows - merge.gaps[column] - merge.wordCells[column];
    }

    private ColumnVerdict verdictOn(int column) {
        Categories values = merge.words[column];
        Vocabulary terms = merge.vocabularies.get(column);
        if (terms != null) {
            return terms.size() == 0 ? ColumnVerdict.EMPTY : ColumnVerdict.WORDS;
        } else if (values == null) {
            return ColumnVerdict.of(numbersIn(column), 0, List.of(), 0);
        } else if (values.spelling == Columns.Spelling.AS_WRITTEN) {
            return ColumnVerdict.TEXT;
        }
        ColumnVerdict verdict =
                ColumnVerdict.of(numbersIn(column), merge.wordCells[column], values.spellings(), values.size());
        return verdict == ColumnVerdict.TEXT && merge.forgotten.get(column) ? ColumnVerdict.IDENTIFIER : verdict;
    }

    private void refuse(List<Integer> spoiled) throws BadFileException {
        if (spoiled.isEmpty()) {
            return;
        }
        StringJoiner places = new StringJoiner("; ");
        for (int column : spoiled.subList(0, Math.min(20, spoiled.size()))) {
            List<Categories.Written> values = merge.wordsOf(column).spellings();
            Categories.Written word = values.stream()
                    .filter(value -> Cells.isWord(value.text))
                    .findFirst()
                    .orElse(values.get(0));
            places.add(head.place(word.line, column) + Messages.quote(word.text) + " is not a number");
        }
        throw reading.bad(places + (spoiled.size() > 20 ? "; ..." : "")
                + (spoiled.size() > 1 ? ", in columns that seem" : ", in a column that seems")
                + " to hold numbers; correct it, or name the column in `text` or `ignore`");
    }

    /** Only a small whole number has kept its value as a float; any other needs the column named beforehand. */
    private void admitLateNumbers(List<Integer> late) throws BadFileException {
        Set<Integer> inexact = new TreeSet<>();
        staged.forEach(row -> {
            for (int column : late) {
                float cell = row.get(column);
                if (Math.abs(cell) < 0x1p24
                        && cell == (int) cell
                        && schema.origins()[column] == 0
                        && merge.wordsOf(column).size() < Limits.TEXT_VALUES) {
                    merge.wordsOf(column).find(Integer.toString((int) cell), 0).count++;
                } else if (!Float.isNaN(cell)) {
                    inexact.add(column);
                }
            }
        });
        refuse(List.copyOf(inexact));
        lateText = late.stream().mapToInt(column -> column).toArray();
    }

    private void codeLateNumbers(Row row) {
        for (int column : lateText) {
            float[] cells = row.toFloats(row.size());
            cells[column] = Float.isNaN(cells[column])
                    ? cells[column]
                    : TableEncoder.cellOf(merge.wordsOf(column).find(Integer.toString((int) cells[column]), 0).code);
        }
    }

    /** Returns the way to each row's label, in a column that was found to hold few values. */
    private ToIntFunction<Row> labelsFrom(int column) {
        reading.unlabelled = merge.gaps[column];
        reading.rows = merge.rows - reading.unlabelled;
        reading.labels = merge.wordsOf(column);
        Map<Integer, Integer> codes = new HashMap<>();
        return row -> {
            float cell = row.get(column);
            return Float.isNaN(cell)
                    ? TableEncoder.codeOf(cell)
                    : codes.computeIfAbsent((int) cell, number -> reading.label(Integer.toString(number)));
        };
    }

    private void requireFeatures(List<Columns.Column> columns) throws BadFileException {
        long features = columns.stream().mapToLong(Columns.Column::features).sum();
        if (features == 0) {
            List<String> reasons = new ArrayList<>(
                    reading.hints.ignored.isEmpty()
                            ? List.of()
                            : List.of("ignored: " + String.join(", ", reading.hints.ignored)));
            reading.notes.stream()
                    .map(note -> note.substring(reading.name.length() + 2))
                    .filter(note -> note.startsWith("dropped"))
                    .forEach(reasons::add);
            throw reading.bad("no feature is left; " + String.join("; ", reasons)
                    + "; `words`, `numbers` or `text` keeps a column");
        } else if (features > Limits.DENSE_COLUMNS) {
            throw reading.bad("its columns make " + features + " features, and the limit is " + Limits.DENSE_COLUMNS);
        }
    }

    private void report(List<Columns.Column> columns) {
        List<Integer> text = new ArrayList<>();
        List<Integer> padded = new ArrayList<>();
        for (int c = 0; c < columns.size(); c++) {
            if (columns.get(c).role() == Columns.Role.TEXT) {
                text.add(c);
                reading.noteMerges(
                        Messages.quote(head.names.get(c)),
                        merge.wordsOf(c),
                        "; `text " + head.handle(c) + "` keeps them apart");
            } else if (columns.get(c).role() == Columns.Role.WORDS) {
                int terms = columns.get(c).features();
                reading.note("read as free text, with " + (terms == Limits.TERMS ? "its commonest " : "") + terms
                        + " words and word pairs: " + Messages.quote(head.names.get(c)));
            } else if (merge.withLeadingZeros.get(c) && !roles.dropped[c]) {
                padded.add(c);
            }
        }
        if (!text.isEmpty()) {
            reading.note("read as text, with one indicator per value: " + head.list(text));
        }
        if (!padded.isEmpty()) {
            reading.note("read as numbers, which merges 07 with 7: " + head.list(padded)
                    + "; `text` keeps codes as they are written");
        }
    }

    private static int[] positions(List<String> byCode, List<String> sorted) {
        Map<String, Integer> positions = new HashMap<>();
        for (String value : sorted) {
            positions.put(value, positions.size());
        }
        int[] result = new int[byCode.size()];
        Arrays.setAll(result, code -> Objects.requireNonNull(positions.get(byCode.get(code))));
        return result;
    }
}
