package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.ColumnEncoder;
import dev.perceptron.internal.features.Dates;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.TextTable;
import dev.perceptron.internal.features.VocabularyGrowth;
import dev.perceptron.internal.read.ChunkParser;
import dev.perceptron.internal.read.LineFault;
import dev.perceptron.internal.read.LocalTexts;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A parser for chunks of a table. For a trained model it produces rows of features. For a new model it produces rows of
 * coded cells (see {@link ColumnEncoder}), whose codes are indices into this parser's {@link #texts} until the chunk is
 * merged.
 */
final class TableParser extends ChunkParser {
    /** The distinct strings of each column, or null for a column that has had none. */
    final @Nullable LocalTexts[] texts;

    /** The line of each row, counted from 0. */
    int[] rowLines = new int[64];

    CellCounts counts;

    /** The values and terms in this chunk that the model lacks. Null unless the file has labels to train on. */
    @Nullable
    VocabularyGrowth additions;

    private final Schema schema;
    private final CsvHead head;
    private final Schema.Field[] fields;
    private final Records records;

    /**
     * The coded cells. This is the same object as {@link #rows}, unless a model's encoder expands them to sparse rows.
     */
    private final RowBlock coded;

    private final Row row = new Row();
    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final int labelColumn;
    private char[] text = {};

    /** Created when the first multi-line cell is found. */
    private @Nullable StrayQuotes strayQuotes;

    TableParser(Schema schema) {
        super(
                schema.head().context,
                schema.encoder() != null && !schema.encoder().isIdentity(schema.slots()));
        this.schema = schema;
        head = schema.head();
        fields = schema.fields().toArray(new Schema.Field[0]);
        int[] plainSlots = new int[fields.length];
        int label = -1;
        for (int column = 0; column < fields.length; column++) {
            Schema.Field field = fields[column];
            plainSlots[column] = field.role() == Role.NUMBER
                            && schema.decimalMark() == '.'
                            && field.origin() == 0
                            && !schema.kept().contains(column)
                    ? field.slot()
                    : -1;
            if (field.role() == Role.LABEL) {
                label = column;
            }
        }
        labelColumn = label;
        records = new Records(head.dialect.delimiter(), head.dialect.hasQuotes(), plainSlots, schema.slots());
        coded = rows.isSparse ? new RowBlock(false) : rows;
        texts = new LocalTexts[fields.length];
        counts = new CellCounts(0);
    }

    @Override
    protected void parse(boolean endsFile) throws LineFault {
        counts = new CellCounts(fields.length);
        coded.clear();
        additions = labelColumn >= 0 && rows.isSparse && context.expected instanceof Columns.Table table
                ? new VocabularyGrowth(table, false)
                : null;
        long cachedTexts = 0;
        for (LocalTexts column : texts) {
            if (column != null) {
                cachedTexts += column.table.size();
            }
        }
        if (cachedTexts > LocalTexts.MAX_CACHED) {
            Arrays.fill(texts, null);
        }
        if (text.length < length) {
            text = new char[bytes.length];
        }
        CharBuffer decoded = CharBuffer.wrap(text);
        boolean isValidUtf8 = !decoder.reset()
                .decode(ByteBuffer.wrap(bytes, 0, length), decoded, true)
                .isError();
        int end = decoded.position();
        while (end > 0 && text[end - 1] != '\n' && text[end - 1] != '\r') {
            end--;
        }
        QuoteScan scan = head.dialect.prepare(text, end, endsFile && isValidUtf8);
        records.start(text, scan.end);
        while (records.next()) {
            if (scan.hasQuotedLines && context.options.quotes == null) {
                if (strayQuotes == null) {
                    strayQuotes = new StrayQuotes(head);
                }
                strayQuotes.check(records);
            }
            if (!records.isBlank || isRecordThoughBlank()) {
                addRow();
            }
        }
        lines = records.line;
        String incomplete = new String(text, scan.end, end - scan.end);
        if (scan.fault != null) {
            throw new LineFault(lines, ": " + scan.fault);
        } else if (!isValidUtf8) {
            throw encodingFault(lines + (int) incomplete.lines().count());
        }
        consumedBytes = length - incomplete.getBytes(StandardCharsets.UTF_8).length;
    }

    /**
     * Returns whether a blank record still becomes a row, and otherwise counts it as skipped unless it is just an empty
     * line. In prediction, a record with enough cells gets an output even if they are all empty. In a one-column file,
     * that includes empty lines.
     */
    private boolean isRecordThoughBlank() {
        boolean isRecord = context.expected != null
                && !context.needsLabels
                && labelColumn < 0
                && (records.cells >= fields.length || head.fullWidth == 1);
        if (!isRecord && (records.cells > 1 || records.isQuoted)) {
            counts.countEmptyRow(records.line);
        }
        return isRecord;
    }

    private void addRow() throws LineFault {
        int label = Row.NO_LABEL;
        boolean hasSurplus = false;
        for (int i = 0; i < records.deferred; i++) {
            int column = records.columns[i], from = records.starts[i], to = records.starts[i + 1];
            if (column == labelColumn && !Cells.isGap(records.text, from, to, fields[column].spelling())) {
                label = labels.table.add(records.text, from, to);
            } else if (column >= fields.length && from < to) {
                counts.spilled++;
                hasSurplus |= column >= head.filledWidth;
            }
        }
        checkShape(hasSurplus);
        if (labelColumn >= 0 && !acceptLabel(label)) {
            return;
        }
        if (!schema.kept().isEmpty()) {
            counts.kept.add(keptCells());
        }
        if (context.options.onUnseen != null && schema.encoder() != null) {
            counts.unseenByRow.add(unseenValues(schema.encoder()));
        }
        int start = coded.end;
        // An empty line in a one-column file is one missing cell.
        if (records.cells == 0) {
            records.numbers[0] = Float.NaN;
            coded.hasGaps = true;
            counts.gaps[0]++;
        }
        coded.append(records.numbers, records.numbers.length);
        for (int i = 0; i < records.deferred && records.columns[i] < fields.length; i++) {
            int slot = fields[records.columns[i]].slot();
            if (slot >= 0) {
                float cell = code(records.columns[i], records.starts[i], records.starts[i + 1]);
                coded.values[start + slot] = cell;
            }
        }
        rowLines = rows.count() < rowLines.length ? rowLines : Arrays.copyOf(rowLines, 2 * rowLines.length);
        rowLines[rows.count()] = records.line;
        coded.endRow(label, 1);
        if (rows.isSparse) {
            coded.read(0, row);
            coded.clear();
            Objects.requireNonNull(schema.encoder()).encode(row);
            rows.add(row);
        }
    }

    private void checkShape(boolean hasSurplus) throws LineFault {
        Delimiter delimiter = head.dialect.delimiter();
        if (delimiter == Delimiter.FAST_TEXT
                && (records.cells < 2 || records.cell(records.deferred - 1).contains(Dialect.LABEL_PREFIX))) {
            throw new LineFault(
                    records.line,
                    records.cells < 2
                            ? " does not start with " + Dialect.LABEL_PREFIX + ", as the first line does"
                            : " has several labels, and a row has one class");
        } else if (hasSurplus || Math.max(1, records.cells) < fields.length) {
            throw new LineFault(
                    records.line,
                    " has " + Messages.count(records.cells, "cell") + ", and the table " + fields.length
                            + (delimiter == Delimiter.SPACES ? CsvHead.TAB_REMEDY : ""));
        }
    }

    private List<String> unseenValues(TableEncoder encoder) {
        Set<String> found = new LinkedHashSet<>();
        for (int i = 0; i < records.deferred; i++) {
            int column = records.columns[i];
            if (column < fields.length && fields[column].slot() >= 0) {
                encoder.column(fields[column].slot()).addUnseen(records.cell(i), found);
            }
        }
        return List.copyOf(found);
    }

    private List<String> keptCells() {
        List<String> cells = new ArrayList<>();
        for (int column : schema.kept()) {
            int i = Arrays.binarySearch(records.columns, 0, records.deferred, column);
            cells.add(i < 0 ? "" : records.cell(i));
        }
        return cells;
    }

    /** Returns the coded cell for a deferred cell, which is {@code records.text} from {@code from} to {@code to}. */
    private float code(int column, int from, int to) throws LineFault {
        Schema.Field field = fields[column];
        char[] cell = records.text;
        if (Cells.isGap(cell, from, to, field.spelling())) {
            counts.gaps[column]++;
            coded.hasGaps = true;
            return Float.NaN;
        } else if (field.role() == Role.NUMBER) {
            return number(column, from, to);
        }
        try {
            if (schema.encoder() != null) {
                ColumnEncoder encoder = schema.encoder().column(field.slot());
                float code = encoder.code(cell, from, to, coded, additions);
                counts.unseen += field.role() == Role.TEXT && encoder.lacks(code) ? 1 : 0;
                return code;
            } else if (field.role() == Role.TIME) {
                float next = ColumnEncoder.next(coded);
                boolean isPresent = Dates.append(cell, from, to, context.options.dates, coded);
                counts.gaps[column] += isPresent ? 0 : 1;
                return isPresent ? next : Float.NaN;
            }
        } catch (IllegalArgumentException invalid) {
            throw error(column, new String(cell, from, to - from), String.valueOf(invalid.getMessage()));
        }
        TextTable table = textsOf(column);
        return field.role() == Role.WORDS
                ? ColumnEncoder.appendWords(cell, from, to, field.spelling(), table::add, coded)
                : ColumnEncoder.cellOf(table.add(cell, from, to));
    }

    private TextTable textsOf(int column) {
        LocalTexts columnTexts = texts[column];
        if (columnTexts == null) {
            columnTexts = new LocalTexts();
            texts[column] = columnTexts;
        }
        return columnTexts.table;
    }

    /**
     * Parses a deferred cell of a numeric column. A number with the wrong decimal mark is an error. So is a word,
     * except in a provisional column, where it is coded as text.
     */
    private float number(int column, int from, int to) throws LineFault {
        char[] cell = records.text;
        int mark = to - 1;
        while (mark > from && cell[mark] != ',' && cell[mark] != '.') {
            mark--;
        }
        char found = cell[mark];
        boolean hasMark = found == ',' || found == '.';
        cell[mark] = hasMark ? '.' : found;
        float value = (float) (Numbers.parse(cell, from, to) - fields[column].origin());
        cell[mark] = found;
        if (hasMark && !Float.isNaN(value)) {
            counts.countMark(found, records.line);
            value = schema.decimalMark() == DecimalMark.UNKNOWN || schema.decimalMark() == found ? value : Float.NaN;
        } else if (!Float.isNaN(value) && Records.hasLeadingZero(cell, from, to)) {
            counts.zeroPadded.set(column);
        }
        if (Float.isFinite(value)) {
            return value;
        }
        String word = new String(cell, from, to - from);
        boolean isNumeric = Cells.isNumeric(word);
        if (!fields[column].isProvisional() || isNumeric || word.equals(head.headings.get(column))) {
            throw error(
                    column,
                    word,
                    Numbers.errorSuffix(word, value)
                            + (isNumeric && Float.isNaN(value) && !Numbers.isInfinity(word)
                                    ? " that can be read: write plain digits with one kind of decimal mark and no currency sign or thousands separator"
                                    : "; correct it"));
        }
        return ColumnEncoder.cellOf(textsOf(column).add(cell, from, to));
    }

    private LineFault error(int column, String cell, String errorSuffix) {
        return new LineFault(
                records.line,
                cell.equals(head.headings.get(column))
                        ? " repeats the header; remove it"
                        : head.place(column)
                                + Messages.quote(cell)
                                + errorSuffix
                                + (context.expected != null
                                        ? ""
                                        : (errorSuffix.contains(";") || errorSuffix.contains(":") ? "" : "; correct it")
                                                + ", or name the column in `text` or `ignore`"));
    }
}
