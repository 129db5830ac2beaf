package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.ColumnEncoder;
import dev.perceptron.internal.features.Dates;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.Vocabulary;
import dev.perceptron.internal.read.Chunks;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The reader of a table for training a new model. It guesses a {@link Schema} from the first rows, parses the chunks
 * into coded cells, and builds a {@link ColumnProfile} for each column. After the last row, the profiles decide each
 * column's role, and the coded cells are converted to features. {@link CsvMatch} reads for an existing model.
 */
public final class CsvFile {
    private final CsvHead head;
    private final ReadContext context;
    private final NamedColumns named;
    private final Schema schema;
    private final List<ColumnProfile> profiles = new ArrayList<>();
    private final CellCounts counts;

    /** What each column turns out to hold. Filled after the last row. */
    private final List<ColumnVerdict> verdicts = new ArrayList<>();

    /** Steps that convert a row's provisional codes, assigned in order of first appearance, to the final ones. */
    private final List<Consumer<float[]>> recodings = new ArrayList<>();

    private CsvFile(CsvHead head) throws BadFileException {
        this.head = head;
        context = head.context;
        named = new NamedColumns(head);
        schema = Schema.guess(head, named);
        counts = new CellCounts(head.width);
        for (int column = 0; column < head.width; column++) {
            profiles.add(new ColumnProfile(schema, column, named.label < 0));
        }
        if (named.label >= 0) {
            context.labels = profiles.get(named.label).values();
        }
    }

    public static Columns read(TextInput text, ReadContext context) throws IOException {
        CsvHead head = CsvHead.of(text, context);
        if (context.expected != null) {
            return new CsvMatch(head, context.expected).read(text);
        } else if (head.width < 2) {
            throw context.error(
                    "found one column, and training needs a label and a feature; is it CSV, LIBSVM, IDX or NumPy?");
        }
        CsvFile file = new CsvFile(head);
        new Chunks<>(context, () -> new TableParser(file.schema), file::merge)
                .read(text, head.firstLine, file::skipsTotals);
        return file.finish();
    }

    private void merge(TableParser chunk, long firstLine) {
        counts.add(chunk.counts, firstLine, schema, context);
        for (ColumnProfile profile : profiles) {
            profile.add(chunk, firstLine);
        }
    }

    private boolean skipsTotals(String lastLine) {
        boolean isTotals = !context.options.isFromRecords && TotalsRow.matches(lastLine, schema, context.sink.rows());
        if (isTotals) {
            context.note("skipped the last row, which holds the sums of the columns");
        }
        return isTotals;
    }

    private Columns finish() throws IOException {
        context.requireRows();
        for (int c = 0; c < head.width; c++) {
            verdicts.add(profiles.get(c).verdict(context.rows - counts.gaps[c]));
        }
        refuseWordsIn(columnsOf(ColumnVerdict.CORRUPT_NUMBERS));
        int labelColumn = named.label >= 0 ? named.label : searchForLabel();
        verdicts.set(labelColumn, ColumnVerdict.LABEL);
        countNumbersAsText();
        List<Columns.Column> columns = new ArrayList<>();
        for (int c = 0; c < head.width; c++) {
            columns.add(describe(c, verdicts.get(c).role));
        }
        requireFeatures(columns);
        int[] slots = IntStream.range(0, head.width)
                .filter(c -> columns.get(c).features() > 0)
                .map(c -> profiles.get(c).field.slot())
                .toArray();
        TableEncoder encoder = new TableEncoder(new Columns.Table(columns, head.isNamed()), slots, null);
        if (!recodings.isEmpty() || !encoder.isIdentity(schema.slots())) {
            context.sink.rewrite(
                    named.label >= 0 ? null : labelsFrom(labelColumn),
                    row -> {
                        for (Consumer<float[]> recoding : recodings) {
                            recoding.accept(row.toFloats(row.size()));
                        }
                        encoder.encode(row);
                    },
                    columnsOf(ColumnVerdict.NUMBERS).size() == slots.length ? slots.length : 0);
        }
        Columns.Column label = columns.get(labelColumn);
        columns.set(
                labelColumn,
                new Columns.Column(
                        label.name(), Role.LABEL, Labels.sorted(context.labels.names()), label.spelling(), 0));
        Columns.Table table = new Columns.Table(
                columns, head.isNamed(), context.options.isFromRecords ? Columns.Dialect.UNKNOWN : dialect());
        report(columns);
        context.finish(
                head.describe() + ", label " + Messages.quote(label.name()), table, head.optionName(labelColumn));
        return table;
    }

    private List<Integer> columnsOf(ColumnVerdict verdict) {
        return CsvHead.columnsWhere(head.width, c -> verdicts.get(c) == verdict);
    }

    private int searchForLabel() throws BadFileException {
        List<Integer> candidates = named.remaining();
        candidates.removeIf(c -> verdicts.get(c) != ColumnVerdict.NUMBERS && verdicts.get(c) != ColumnVerdict.TEXT);
        return LabelSearch.find(
                head,
                candidates,
                context.rows,
                c -> profiles.get(c).classes(),
                c -> verdicts.get(c) == ColumnVerdict.TEXT);
    }

    /** Throws an error that lists these numeric columns with words in them, unless there are none. */
    private void refuseWordsIn(Collection<Integer> corrupt) throws BadFileException {
        if (!corrupt.isEmpty()) {
            throw context.error(corrupt.stream()
                            .limit(20)
                            .map(c -> profiles.get(c).firstWord())
                            .collect(Collectors.joining("; "))
                    + (corrupt.size() > 20 ? "; ..." : "")
                    + (corrupt.size() > 1 ? ", in columns that seem" : ", in a column that seems")
                    + " to hold numbers; correct it, or name the column in `text` or `ignore`");
        }
    }

    private Columns.Dialect dialect() {
        Dialect dialect = head.dialect;
        Charset encoding = context.options.encoding;
        return new Columns.Dialect(
                dialect.delimiter() == Delimiter.FAST_TEXT ? "\t" : String.valueOf(dialect.delimiter().character),
                dialect.hasQuotes() ? context.options.quotes : Boolean.FALSE,
                encoding == null || encoding.name().startsWith("UTF") ? "" : encoding.name());
    }

    /**
     * In columns that turned out to be text, adds the cells that were parsed as numbers to the text values. Only exact
     * integers can be turned back into text. Any other number is an error, which asks the user to name the column in
     * {@code text}.
     */
    private void countNumbersAsText() throws BadFileException {
        List<Integer> mixed = CsvHead.columnsWhere(
                head.width,
                c -> verdicts.get(c) == ColumnVerdict.TEXT
                        && profiles.get(c).hasNumbers(context.rows - counts.gaps[c]));
        if (mixed.isEmpty()) {
            return;
        }
        Set<Integer> inexact = new TreeSet<>();
        context.sink.rows().forEach(row -> {
            for (Integer column : mixed) {
                ColumnProfile profile = profiles.get(column);
                float cell = row.get(profile.field.slot());
                if (profile.isExact(cell) && profile.values().size() < Limits.TEXT_VALUES) {
                    profile.values().count(Integer.toString((int) cell));
                } else if (!Float.isNaN(cell)) {
                    inexact.add(column);
                }
            }
        });
        refuseWordsIn(inexact);
    }

    /** Returns the final description of column {@code c}, and registers the step that recodes its cells, if any. */
    private Columns.Column describe(int c, Role role) throws BadFileException {
        ColumnProfile profile = profiles.get(c);
        Schema.Field field = profile.field;
        int slot = field.slot();
        List<String> values = List.of();
        Columns.Times times = null;
        if (role == Role.TEXT) {
            values = sortValues(profile.values(), slot);
        } else if (role == Role.WORDS && profile.terms != null) {
            Vocabulary terms = profile.terms;
            values = terms.commonest();
            recodings.add(cells -> recodeTerms(terms, cells, cells[slot]));
        } else if (role == Role.TIME && profile.times != null) {
            values = Dates.indicators(profile.times.hasHours);
            times = profile.times.toTimes(context.options.dates, head, c);
        } else if (role == Role.NUMBER && field.holdsLargeCodes()) {
            double[] numbers = profile.values().names().stream()
                    .mapToDouble(name -> Cells.value(name) - field.origin())
                    .toArray();
            recodings.add(cells -> cells[slot] = ColumnEncoder.codeOf(cells[slot]) < 0
                    ? Float.NaN
                    : (float) numbers[ColumnEncoder.codeOf(cells[slot])]);
        }
        return new Columns.Column(
                head.names.get(c), role, values, field.spelling(), role == Role.NUMBER ? field.origin() : 0, times);
    }

    /**
     * Returns a text column's values in feature order, and registers the step that recodes its cells to match. Each
     * value keeps its commonest spelling in the file, so that other tools can match it against that file.
     */
    private List<String> sortValues(Categories values, int slot) {
        List<String> written = values.commonest(), sorted = new ArrayList<>();
        Map<String, Integer> codes = new HashMap<>();
        values.names().forEach(name -> codes.put(name, codes.size()));
        int[] ranks = new int[written.size()];
        for (String name : Labels.sorted(codes.keySet())) {
            int code = Objects.requireNonNull(codes.get(name));
            ranks[code] = sorted.size();
            sorted.add(written.get(code));
        }
        recodings.add(cells -> {
            int code = Float.isNaN(cells[slot])
                    ? ColumnEncoder.codeOf(cells[slot])
                    : values.find(Integer.toString((int) cells[slot]), 0).code;
            cells[slot] = ColumnEncoder.cellOf(code < 0 ? code : ranks[code]);
        });
        return sorted;
    }

    private static void recodeTerms(Vocabulary terms, float[] cells, float cell) {
        int start = (int) cell, end = Float.isNaN(cell) ? 0 : start + (int) cells[start];
        for (int i = start + ColumnEncoder.TEXT_HEADER; i < end; i++) {
            cells[i] = (float) terms.placeOf((int) cells[i], (int) cells[start + 1]);
        }
    }

    /** Makes a column the label after parsing, and returns a function that gives a coded row's label. */
    private ToIntFunction<Row> labelsFrom(int column) {
        int slot = profiles.get(column).field.slot();
        context.unlabelled = counts.gaps[column];
        context.rows -= context.unlabelled;
        context.labels = profiles.get(column).values();
        return row -> {
            float cell = row.get(slot);
            return Float.isNaN(cell) ? ColumnEncoder.codeOf(cell) : context.labels.label((int) cell);
        };
    }

    private void requireFeatures(List<Columns.Column> columns) throws BadFileException {
        long features = columns.stream().mapToLong(Columns.Column::features).sum();
        if (features == 0) {
            List<String> reasons = droppedNotes();
            if (!context.options.ignored.isEmpty()) {
                reasons.add(0, "ignored: " + String.join(", ", context.options.ignored));
            }
            throw context.error("no feature is left; " + String.join("; ", reasons)
                    + "; `words`, `numbers` or `text` keeps a column");
        } else if (features > Limits.DENSE_COLUMNS) {
            throw context.error("its columns make " + features + " features, and the limit is " + Limits.DENSE_COLUMNS);
        }
    }

    private List<String> droppedNotes() {
        List<Integer> identifiers = new ArrayList<>(named.identifiers), empty = columnsOf(ColumnVerdict.EMPTY);
        identifiers.addAll(columnsOf(ColumnVerdict.IDENTIFIER));
        List<String> notes = new ArrayList<>();
        if (!identifiers.isEmpty()) {
            notes.add("dropped as an identifier: " + head.list(identifiers));
        }
        if (!empty.isEmpty()) {
            notes.add("dropped as empty: " + head.list(empty));
        }
        return notes;
    }

    private void report(List<Columns.Column> columns) {
        droppedNotes().forEach(context::note);
        for (int c : columnsOf(ColumnVerdict.TEXT)) {
            context.noteMerges(
                    Messages.quote(head.names.get(c)),
                    profiles.get(c).values(),
                    "; `text " + head.optionName(c) + "` keeps them apart");
        }
        for (int c : columnsOf(ColumnVerdict.WORDS)) {
            int terms = columns.get(c).features();
            note(
                    "read as free text, with " + (terms == Limits.TERMS ? "its commonest " : "") + terms
                            + " words and word pairs: ",
                    List.of(c),
                    "");
        }
        note("read as text, with one indicator per value: ", columnsOf(ColumnVerdict.TEXT), "");
        note("read as times, with their position, weekday and any hour: ", columnsOf(ColumnVerdict.TIMES), "");
        List<Integer> zeroPadded = new ArrayList<>(), ids = new ArrayList<>();
        for (int c : columnsOf(ColumnVerdict.NUMBERS)) {
            if (counts.zeroPadded.get(c)) {
                zeroPadded.add(c);
            } else if (profiles.get(c).field.isProvisional() && named.isRepeatingId(c)) {
                ids.add(c);
            }
        }
        note("read as numbers, which merges 07 with 7: ", zeroPadded, "; `text` keeps codes as they are written");
        note("read as quantities, though named like ids: ", ids, "; `text` gives each value an indicator");
        counts.report(c -> verdicts.get(c).role, schema, context);
    }

    private void note(String before, List<Integer> columns, String after) {
        if (!columns.isEmpty()) {
            context.note(before + head.list(columns) + after);
        }
    }
}
