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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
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

    /** Steps that convert a row's provisional codes, assigned in order of first appearance, to the final ones. */
    private final List<Consumer<float[]>> recodings = new ArrayList<>();

    private CsvFile(CsvHead head, ReadContext context) throws BadFileException {
        this.head = head;
        this.context = context;
        named = new NamedColumns(head, context);
        schema = Schema.guess(head, named, context);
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
            return new CsvMatch(head, context, context.expected).read(text);
        } else if (head.width < 2) {
            throw context.error(
                    "found one column, and training needs a label and a feature; is it CSV, LIBSVM, IDX or NumPy?");
        }
        CsvFile file = new CsvFile(head, context);
        new Chunks<>(context, () -> new TableParser(file.schema, context), file::merge)
                .read(text, head.firstLine, file::skipsTotals);
        return file.finish();
    }

    private void merge(TableParser chunk, long firstLine) throws BadFileException {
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
        Roles roles = Roles.of(head, named, profiles, context.rows, counts.gaps);
        countNumbersAsText(roles);
        List<Columns.Column> columns = new ArrayList<>();
        for (int c = 0; c < head.width; c++) {
            columns.add(describe(c, roles.byColumn().get(c)));
        }
        requireFeatures(columns, roles);
        int[] slots = IntStream.range(0, head.width)
                .filter(c -> columns.get(c).features() > 0)
                .map(c -> profiles.get(c).field.slot())
                .toArray();
        TableEncoder encoder = new TableEncoder(new Columns.Table(columns, head.isNamed()), slots, null);
        if (!recodings.isEmpty() || !encoder.isIdentity(schema.slots())) {
            context.sink.rewrite(
                    named.label >= 0 ? null : labelsFrom(roles.label()),
                    row -> {
                        for (Consumer<float[]> recoding : recodings) {
                            recoding.accept(row.toFloats(row.size()));
                        }
                        encoder.encode(row);
                    },
                    roles.columnsOf(Role.NUMBER).size() == slots.length ? slots.length : 0);
        }
        Columns.Column label = columns.get(roles.label());
        columns.set(
                roles.label(),
                new Columns.Column(
                        label.name(), Role.LABEL, Labels.sorted(context.labels.names()), label.spelling(), 0));
        Columns.Table table = new Columns.Table(
                columns, head.isNamed(), context.options.isFromRecords ? Columns.Dialect.UNKNOWN : dialect());
        report(roles, columns);
        context.finish(
                head.describe() + ", label " + Messages.quote(label.name()), table, head.optionName(roles.label()));
        return table;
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
    private void countNumbersAsText(Roles roles) throws BadFileException {
        List<ColumnProfile> mixed = new ArrayList<>();
        for (int c : roles.columnsOf(Role.TEXT)) {
            if (profiles.get(c).hasNumbers(context.rows - counts.gaps[c])) {
                mixed.add(profiles.get(c));
            }
        }
        if (mixed.isEmpty()) {
            return;
        }
        Set<ColumnProfile> inexact = new HashSet<>();
        context.sink.rows().forEach(row -> {
            for (ColumnProfile profile : mixed) {
                float cell = row.get(profile.field.slot());
                if (profile.isExact(cell) && profile.values().size() < Limits.TEXT_VALUES) {
                    profile.values().count(Integer.toString((int) cell));
                } else if (!Float.isNaN(cell)) {
                    inexact.add(profile);
                }
            }
        });
        Roles.refuse(head, mixed.stream().filter(inexact::contains).toList());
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
        } else if (role == Role.NUMBER && field.kind() == Schema.Kind.CODES) {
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

    private void requireFeatures(List<Columns.Column> columns, Roles roles) throws BadFileException {
        long features = 0;
        for (Columns.Column column : columns) {
            features += column.features();
        }
        if (features == 0) {
            List<String> reasons = roles.dropped(head);
            if (!context.options.ignored.isEmpty()) {
                reasons.add(0, "ignored: " + String.join(", ", context.options.ignored));
            }
            throw context.error("no feature is left; " + String.join("; ", reasons)
                    + "; `words`, `numbers` or `text` keeps a column");
        } else if (features > Limits.DENSE_COLUMNS) {
            throw context.error("its columns make " + features + " features, and the limit is " + Limits.DENSE_COLUMNS);
        }
    }

    private void report(Roles roles, List<Columns.Column> columns) {
        roles.dropped(head).forEach(context::note);
        for (int c : roles.columnsOf(Role.TEXT)) {
            context.noteMerges(
                    Messages.quote(head.names.get(c)),
                    profiles.get(c).values(),
                    "; `text " + head.optionName(c) + "` keeps them apart");
        }
        for (int c : roles.columnsOf(Role.WORDS)) {
            int terms = columns.get(c).features();
            note(
                    "read as free text, with " + (terms == Limits.TERMS ? "its commonest " : "") + terms
                            + " words and word pairs: ",
                    List.of(c),
                    "");
        }
        note("read as text, with one indicator per value: ", roles.columnsOf(Role.TEXT), "");
        note("read as times, with their position, weekday and any hour: ", roles.columnsOf(Role.TIME), "");
        List<Integer> zeroPadded = new ArrayList<>(), ids = new ArrayList<>();
        for (int c : roles.columnsOf(Role.NUMBER)) {
            if (counts.zeroPadded.get(c)) {
                zeroPadded.add(c);
            } else if (profiles.get(c).field.kind() != Schema.Kind.NUMBER && named.isRepeatingId(c)) {
                ids.add(c);
            }
        }
        note("read as numbers, which merges 07 with 7: ", zeroPadded, "; `text` keeps codes as they are written");
        note("read as quantities, though named like ids: ", ids, "; `text` gives each value an indicator");
        counts.report(roles.byColumn()::get, schema, context);
    }

    private void note(String before, List<Integer> columns, String after) {
        if (!columns.isEmpty()) {
            context.note(before + head.list(columns) + after);
        }
    }
}
