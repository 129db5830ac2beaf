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
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * Reads a table to train on. A schema is guessed from its first rows, and the chunks are parsed into coded cells, with a profile of each column. The
 * profiles decide the columns' roles, and only then do the cells become features.
 */
public final class CsvFile {
    private final CsvHead head;
    private final ReadContext context;
    private final NamedColumns named;
    private final Schema schema;
    private final List<ColumnProfile> profiles = new ArrayList<>();
    private final CellCounts tally;

    /** The steps that turn a row's codes, which were given as texts came, into those of the finished columns. */
    private final List<Consumer<float[]>> recodings = new ArrayList<>();

    private CsvFile(CsvHead head, ReadContext context) throws BadFileException {
        this.head = head;
        this.context = context;
        named = new NamedColumns(head, context);
        schema = Schema.guess(head, named, context);
        tally = new CellCounts(head.width);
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
            throw context.bad(
                    "found one column, and training needs a label and a feature; is it CSV, LIBSVM, IDX or NumPy?");
        }
        CsvFile file = new CsvFile(head, context);
        new Chunks<>(context, () -> new TableParser(file.schema, context), file::merge)
                .read(text, head.firstLine, file::skipsSums);
        return file.finish();
    }

    private void merge(TableParser chunk, long firstLine) throws BadFileException {
        tally.add(chunk.tally, firstLine, schema, context);
        for (ColumnProfile profile : profiles) {
            profile.add(chunk, firstLine);
        }
    }

    private boolean skipsSums(String lastLine) {
        boolean areSums = !context.hints.areRecords && TotalsRow.areIn(lastLine, schema, context.destination.rows());
        if (areSums) {
            context.note("skipped the last row, which holds the sums of the columns");
        }
        return areSums;
    }

    private Columns finish() throws IOException {
        context.requireRows();
        Roles roles = Roles.of(head, named, profiles, context.rows, tally.gaps);
        admitNumbersAsText(roles);
        List<Columns.Column> columns = new ArrayList<>();
        for (int c = 0; c < head.width; c++) {
            columns.add(describe(c, roles.byColumn().get(c)));
        }
        requireFeatures(columns, roles);
        int[] slots = new int[head.width];
        int used = 0;
        for (int c = 0; c < head.width; c++) {
            if (columns.get(c).features() > 0) {
                slots[used++] = profiles.get(c).field.slot();
            }
        }
        Columns.Table features = new Columns.Table(columns, head.isNamed());
        TableEncoder encoder = new TableEncoder(features, Arrays.copyOf(slots, used), null);
        if (!recodings.isEmpty() || !encoder.isIdentity(schema.slots())) {
            context.destination.rewrite(
                    named.label >= 0 ? null : labelsFrom(roles.label()),
                    row -> {
                        for (Consumer<float[]> recoding : recodings) {
                            recoding.accept(row.toFloats(row.size()));
                        }
                        encoder.encode(row);
                    },
                    roles.columnsOf(Role.NUMBER).size() == used ? used : 0);
        }
        Columns.Column label = columns.get(roles.label());
        columns.set(
                roles.label(),
                new Columns.Column(
                        label.name(), Role.LABEL, Labels.sorted(context.labels.names()), label.spelling(), 0));
        Columns.Table table = new Columns.Table(
                columns, head.isNamed(), context.hints.areRecords ? Columns.Dialect.UNKNOWN : dialect());
        report(roles, columns);
        context.finish(head.describe() + ", label " + Messages.quote(label.name()), table, head.handle(roles.label()));
        return table;
    }

    private Columns.Dialect dialect() {
        Dialect dialect = head.dialect;
        Charset encoding = context.hints.encoding;
        return new Columns.Dialect(
                dialect.delimiter() == Delimiter.FAST_TEXT ? "\t" : String.valueOf(dialect.delimiter().character),
                dialect.hasQuotes() ? context.hints.quotes : Boolean.FALSE,
                encoding == null || encoding.name().startsWith("UTF") ? "" : encoding.name());
    }

    /** Codes the numbers of columns that turned out to be text. One that a float has not kept exactly needs its column named beforehand. */
    private void admitNumbersAsText(Roles roles) throws BadFileException {
        List<ColumnProfile> late = new ArrayList<>();
        for (int c : roles.columnsOf(Role.TEXT)) {
            if (profiles.get(c).hasNumbers(context.rows - tally.gaps[c])) {
                late.add(profiles.get(c));
            }
        }
        if (late.isEmpty()) {
            return;
        }
        Set<ColumnProfile> inexact = new HashSet<>();
        context.destination.rows().forEach(row -> {
            for (ColumnProfile profile : late) {
                float cell = row.get(profile.field.slot());
                if (profile.isExact(cell) && profile.values().size() < Limits.TEXT_VALUES) {
                    profile.values().count(Integer.toString((int) cell));
                } else if (!Float.isNaN(cell)) {
                    inexact.add(profile);
                }
            }
        });
        Roles.refuse(head, late.stream().filter(inexact::contains).toList());
    }

    /** Returns what a column has turned out to be, and adds the step that recodes its cells. */
    private Columns.Column describe(int c, Role role) throws BadFileException {
        ColumnProfile profile = profiles.get(c);
        Schema.Field field = profile.field;
        int slot = field.slot();
        List<String> values = List.of();
        Columns.Times times = null;
        if (role == Role.TEXT) {
            values = inOrder(profile.values(), slot);
        } else if (role == Role.WORDS && profile.terms != null) {
            Vocabulary terms = profile.terms;
            values = terms.commonest();
            recodings.add(cells -> recodeTerms(terms, cells, cells[slot]));
        } else if (role == Role.TIME && profile.times != null) {
            values = Dates.indicators(profile.times.hasHours);
            times = profile.times.settled(context.hints.dates, head, c);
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

    /** Returns a text column's values in the order of their features, each in the file's own spelling, which is what other tools find in that file. */
    private List<String> inOrder(Categories values, int slot) {
        List<String> written = values.commonest(), sorted = new ArrayList<>();
        Map<String, Integer> codes = new HashMap<>();
        values.names().forEach(name -> codes.put(name, codes.size()));
        int[] places = new int[written.size()];
        for (String name : Labels.sorted(codes.keySet())) {
            int code = Objects.requireNonNull(codes.get(name));
            places[code] = sorted.size();
            sorted.add(written.get(code));
        }
        recodings.add(cells -> {
            int code = Float.isNaN(cells[slot])
                    ? ColumnEncoder.codeOf(cells[slot])
                    : values.find(Integer.toString((int) cells[slot]), 0).code;
            cells[slot] = ColumnEncoder.cellOf(code < 0 ? code : places[code]);
        });
        return sorted;
    }

    private static void recodeTerms(Vocabulary terms, float[] cells, float cell) {
        int start = (int) cell, end = Float.isNaN(cell) ? 0 : start + (int) cells[start];
        for (int at = start + ColumnEncoder.TEXT_HEADER; at < end; at++) {
            cells[at] = (float) terms.placeOf((int) cells[at], (int) cells[start + 1]);
        }
    }

    /** Returns the way to each row's label, in a column that was found to hold few values. */
    private ToIntFunction<Row> labelsFrom(int column) {
        int slot = profiles.get(column).field.slot();
        context.unlabelled = tally.gaps[column];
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
            if (!context.hints.ignored.isEmpty()) {
                reasons.add(0, "ignored: " + String.join(", ", context.hints.ignored));
            }
            throw context.bad("no feature is left; " + String.join("; ", reasons)
                    + "; `words`, `numbers` or `text` keeps a column");
        } else if (features > Limits.DENSE_COLUMNS) {
            throw context.bad("its columns make " + features + " features, and the limit is " + Limits.DENSE_COLUMNS);
        }
    }

    private void report(Roles roles, List<Columns.Column> columns) {
        roles.dropped(head).forEach(context::note);
        for (int c : roles.columnsOf(Role.TEXT)) {
            context.noteMerges(
                    Messages.quote(head.names.get(c)),
                    profiles.get(c).values(),
                    "; `text " + head.handle(c) + "` keeps them apart");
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
        List<Integer> padded = new ArrayList<>(), ids = new ArrayList<>();
        for (int c : roles.columnsOf(Role.NUMBER)) {
            if (tally.padded.get(c)) {
                padded.add(c);
            } else if (profiles.get(c).field.kind() != Schema.Kind.NUMBER && named.isRepeatingId(c)) {
                ids.add(c);
            }
        }
        note("read as numbers, which merges 07 with 7: ", padded, "; `text` keeps codes as they are written");
        note("read as quantities, though named like ids: ", ids, "; `text` gives each value an indicator");
        tally.report(roles.byColumn()::get, schema, context);
    }

    private void note(String before, List<Integer> columns, String after) {
        if (!columns.isEmpty()) {
            context.note(before + head.list(columns) + after);
        }
    }
}
