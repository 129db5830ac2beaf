package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.read.Chunks;
import dev.perceptron.internal.read.FileFault;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.Reading;
import dev.perceptron.internal.read.Spellings;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes parsed chunks in order, gives their texts the whole file's codes, and counts what each column holds. */
final class TableMerge {
    /** Text that has hardly repeated in this many cells is an identifier, and is no longer remembered. */
    private static final int SURELY_IDENTIFIER = 10_000;

    /** Each column's words; null while it has none. */
    final @Nullable Categories[] words;

    /** The terms of each column of free text. */
    final Map<Integer, Vocabulary> vocabularies = new TreeMap<>();

    final long[] wordCells;
    final long[] gaps;
    final BitSet forgotten = new BitSet();
    final BitSet withLeadingZeros = new BitSet();
    long rows;
    long unseen;

    private final Schema schema;
    private final Reading reading;
    private final long[] firstMarks = {Long.MAX_VALUE, Long.MAX_VALUE};
    private long emptyRows;
    private long firstEmptyLine;

    TableMerge(Schema schema, Reading reading) {
        this.schema = schema;
        this.reading = reading;
        words = new Categories[schema.kinds().length];
        wordCells = new long[words.length];
        gaps = new long[words.length];
        for (int column = 0; column < words.length; column++) {
            if (schema.kinds()[column] == Schema.Kind.WORDS) {
                vocabularies.put(column, new Vocabulary());
            }
        }
    }

    /** Hands each row of the file to {@code action}. */
    void read(TextInput text, Consumer<Row> action) throws IOException {
        new Chunks(text, schema.head().firstLine, schema.head().dialect.cutter(), reading)
                .read(() -> new TableParser(schema, reading), parsed -> merge(parsed, action));
        if (emptyRows > 0) {
            reading.note("skipped " + Messages.count(emptyRows, "row") + " of empty cells, from line " + firstEmptyLine
                    + "; NA in a cell makes a row count");
        }
        if (firstMarks[1] < Long.MAX_VALUE && schema.decimalMark() != '.') {
            reading.note("read commas in numbers as decimal marks");
        }
        if (!schema.head().dialect.hasQuotes() && reading.hints.quotes == null) {
            reading.note(
                    "read quotes as ordinary characters, since they do not pair up round whole cells; `quotes yes` says otherwise");
        }
    }

    private void merge(TableParser parsed, Consumer<Row> action) throws BadFileException {
        Arrays.setAll(firstMarks, mark -> Math.min(firstMarks[mark], parsed.firstMarks[mark]));
        long secondMark = Math.max(firstMarks[0], firstMarks[1]);
        if (schema.decimalMark() == DecimalMark.UNKNOWN && secondMark < Long.MAX_VALUE) {
            throw reading.bad(
                    "line " + secondMark + ": the file has both points and commas as decimal marks; write one kind");
        }
        firstEmptyLine = emptyRows == 0 ? parsed.firstEmptyLine() : firstEmptyLine;
        emptyRows += parsed.emptyRows();
        withLeadingZeros.or(parsed.withLeadingZeros);
        Arrays.setAll(gaps, column -> gaps[column] + parsed.gaps[column]);
        int[] columns = parsed.withWords.stream().toArray();
        parsed.rows.forEach(row -> {
            rows++;
            if (row.label != Row.NO_LABEL) {
                row.label = reading.code(parsed.spellings.get(row.label).countIn(reading.labels));
            }
            for (int i = 0; i < columns.length && !row.isBytes(); i++) {
                float[] cells = row.toFloats(row.size());
                int id = TableEncoder.codeOf(cells[columns[i]]);
                cells[columns[i]] =
                        id < 0 ? cells[columns[i]] : TableEncoder.cellOf(code(columns[i], parsed.spellings.get(id)));
            }
            if (!vocabularies.isEmpty()) {
                codeTerms(row.toFloats(row.size()), parsed.spellings);
            }
            if (!parsed.kept.isEmpty()) {
                reading.hints.onKept.accept(parsed.kept.remove());
            }
            action.accept(row);
        });
    }

    private void codeTerms(float[] cells, Spellings spellings) {
        vocabularies.forEach(
                (column, terms) -> terms.code(cells, (int) cells[column], id -> spellings.codeIn(terms, id)));
    }

    private int code(int column, Spellings.Entry entry) {
        wordCells[column]++;
        if (forgotten.get(column)) {
            return Categories.UNSEEN;
        }
        Categories values = wordsOf(column);
        int code = entry.countIn(values).code;
        unseen += code == Categories.UNSEEN ? 1 : 0;
        boolean isFull = values.size() > Limits.TEXT_VALUES;
        if (isFull || wordCells[column] == SURELY_IDENTIFIER) {
            boolean mayDrop = reading.expected == null && values.spelling != Columns.Spelling.AS_WRITTEN;
            forgotten.set(column, mayDrop && values.size() > (isFull ? 2 / 3.0 : 0.99) * (double) wordCells[column]);
            if (isFull && !forgotten.get(column)) {
                throw new FileFault(reading.bad(schema.head().place(entry.line, column) + "the column has more than "
                        + Limits.TEXT_VALUES + " different values, which is the limit; leave it out with `ignore`"));
            }
        }
        return code;
    }

    Categories wordsOf(int column) {
        Categories values = words[column];
        if (values == null) {
            values = new Categories(schema.spellings()[column]);
            words[column] = values;
        }
        return values;
    }

    /** Says what became of the gaps in the table's columns, each of which is cell {@code sources[c]}. */
    void noteGaps(Columns.Table table, int[] sources) {
        long numbers = 0;
        long texts = 0;
        for (int c = 0; c < sources.length; c++) {
            Columns.Role role = table.columns().get(c).role();
            numbers += role == Columns.Role.NUMBER ? gaps[sources[c]] : 0;
            texts += role == Columns.Role.TEXT ? gaps[sources[c]] : 0;
        }
        if (numbers > 0) {
            reading.note("filled " + Messages.count(numbers, "cell") + " with the training mean of the column");
        }
        if (texts > 0) {
            reading.note("set no indicator for " + Messages.count(texts, "empty text cell"));
        }
        if (unseen > 0) {
            reading.note(
                    "set no indicator for " + Messages.count(unseen, "text cell") + " with a value unseen in training");
        }
    }
}
