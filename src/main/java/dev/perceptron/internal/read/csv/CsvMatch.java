package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Column;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.features.TableEncoder;
import dev.perceptron.internal.features.VocabularyGrowth;
import dev.perceptron.internal.read.Chunks;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads a table for a trained model: its columns are matched by name, or else by position. */
final class CsvMatch {
    private final CsvHead head;
    private final ReadContext context;
    private final Columns expected;
    private final NamedColumns roles;
    private final Columns.Table table;

    /** The file's column for each of the table's, or -1. */
    private final int[] sources;

    private int label = -1;
    private int width;

    CsvMatch(CsvHead head, ReadContext context, Columns expected) throws BadFileException {
        this.head = head;
        this.context = context;
        this.expected = expected;
        if (!context.hints.text.isEmpty() || !context.hints.numbers.isEmpty() || !context.hints.words.isEmpty()) {
            throw context.bad("`text`, `numbers` and `words` are for training; the model knows its columns");
        }
        roles = new NamedColumns(head, context);
        width = head.width;
        table = expected instanceof Columns.Table own ? own : numbers(expected.width());
        sources = new int[table.columns().size()];
        Arrays.fill(sources, -1);
        if (context.hints.label != null) {
            label = roles.label;
        }
        if (!(expected instanceof Columns.Table)) {
            matchNumbers();
        } else if (head.dialect.delimiter() == Delimiter.FAST_TEXT) {
            label = 0;
            matchPositions();
        } else if (table.hasHeader() && head.hasHeader) {
            matchNames();
        } else {
            matchPositions();
        }
    }

    private Columns.Table numbers(int count) throws BadFileException {
        if (count > head.width) {
            throw context.bad("it has " + head.width + " columns, and the model " + count + " features");
        }
        List<Column> columns = new ArrayList<>();
        for (int feature = 0; feature < count; feature++) {
            columns.add(new Column(expected.name(feature), Role.NUMBER, List.of()));
        }
        return new Columns.Table(columns, false);
    }

    private void matchNames() throws BadFileException {
        Map<String, Integer> exact = new HashMap<>();
        for (int column = 0; column < head.width; column++) {
            exact.put(head.names.get(column), column);
        }
        for (int c = 0; c < sources.length; c++) {
            Column column = table.columns().get(c);
            Integer same = exact.get(column.name());
            int source = same != null ? same : head.find(column.name());
            // A name that differs in case will do, unless it is another column's own.
            if (same == null && source >= 0 && isInTable(head.names.get(source))) {
                source = -1;
            }
            width = column.features() > 0
                    ? Math.max(width, source + 1)
                    : width; // a model may have learned from a nameless column
            if (column.features() > 0 && source < 0) {
                throw context.bad("it has no column " + Messages.quote(column.name()) + ", which the model needs");
            }
            sources[c] = source;
            label = label < 0 && column.role() == Role.LABEL ? source : label;
        }
    }

    private boolean isInTable(String name) {
        return table.columns().stream().anyMatch(column -> column.name().equals(name));
    }

    /** The file may have all of the training file's columns, or lack its label, its dropped columns, or both. */
    private void matchPositions() throws BadFileException {
        List<List<Integer>> fitting = new ArrayList<>();
        List<Integer> offered = offered(head.width);
        for (int end = head.width; end <= head.fullWidth; end++) {
            for (int form = 0; form < 4; form++) {
                List<Integer> wanted = wanted(label < 0 && form % 2 == 0, form < 2);
                if (wanted.size() == offered(end).size() && fitting.stream().noneMatch(other -> agree(other, wanted))) {
                    offered = fitting.isEmpty() ? offered(end) : offered;
                    width = fitting.isEmpty() ? end : width;
                    fitting.add(wanted);
                }
            }
        }
        if (fitting.size() != 1) {
            throw context.bad(
                    "it has " + offered.size() + " columns, and the model was trained on " + sources.length
                            + (fitting.isEmpty()
                                    ? ""
                                    : ", so they could be matched in two ways; give the file all of those, or use `label` or `ignore`"));
        }
        boolean isNamed = label >= 0;
        for (int i = 0; i < offered.size(); i++) {
            int c = fitting.get(0).get(i);
            sources[c] = offered.get(i);
            label = table.columns().get(c).role() == Role.LABEL ? offered.get(i) : label;
        }
        List<String> classes = context.hints.predicted;
        if (classes != null && !isNamed && (label == 0 || label == head.width - 1)) {
            refuseLabelAtOtherEnd(Set.copyOf(classes));
        }
    }

    /** Every feature would be one column off, and no label is read that could show it. */
    private void refuseLabelAtOtherEnd(Set<String> classes) throws BadFileException {
        Set<String> opposite = sampledLabels(head.width - 1 - label);
        Set<String> strangers = sampledLabels(label);
        strangers.removeAll(classes);
        // A single unknown value in the label's place may just stand for "no label yet".
        if (opposite.size() > 1 && classes.containsAll(opposite) && strangers.size() > 1) {
            String trained = label == 0 ? "first" : "last";
            String found = label == 0 ? "last" : "first";
            throw context.bad("the label came " + trained + " in training, but here the " + found
                    + " column holds the model's classes; choose with `label " + found + "` or `label " + trained
                    + "`");
        }
    }

    private Set<String> sampledLabels(int column) {
        Set<String> labels = new HashSet<>();
        for (Line line : head.sample) {
            if (!Cells.isGap(line.cell(column))) {
                labels.add(Labels.canonical(line.cell(column)));
            }
        }
        return labels;
    }

    private int sampledClasses(int column) {
        Set<String> labels = sampledLabels(column);
        return labels.stream().anyMatch(name -> Labels.isNumber(name) && name.contains(".")) ? 0 : labels.size();
    }

    /** Returns whether two forms put every feature in the same place. */
    private boolean agree(List<Integer> first, List<Integer> second) {
        for (int i = 0; i < Math.max(first.size(), second.size()); i++) {
            if (featureAt(first, i) != featureAt(second, i)) {
                return false;
            }
        }
        return true;
    }

    private int featureAt(List<Integer> form, int i) {
        return i < form.size() && table.columns().get(form.get(i)).features() > 0 ? form.get(i) : -1;
    }

    private List<Integer> offered(int end) {
        List<Integer> columns = new ArrayList<>();
        for (int column = 0; column < end; column++) {
            if (column != label && !(column < head.width && roles.dropped[column])) {
                columns.add(column);
            }
        }
        return columns;
    }

    private List<Integer> wanted(boolean withLabel, boolean withDropped) {
        List<Integer> columns = new ArrayList<>();
        for (int c = 0; c < sources.length; c++) {
            Role role = table.columns().get(c).role();
            if (role == Role.LABEL ? withLabel : role != Role.DROPPED || withDropped) {
                columns.add(c);
            }
        }
        return columns;
    }

    /** For a model that never saw a table, every column but the label is a feature. */
    private void matchNumbers() throws BadFileException {
        label = roles.label;
        if (label < 0 && offered(width).size() == sources.length + 1) {
            label = LabelSearch.find(head, offered(width), head.sample.size(), this::sampledClasses, column -> false);
        } else if (label < 0 && expected instanceof Columns.Indexed) {
            throw context.bad(
                    "the model knows its features by index, from 0, and a table could hold a label among them;"
                            + " give LIBSVM, or a table with a label column");
        }
        List<Integer> offered = offered(width);
        if (offered.size() != sources.length) {
            throw context.bad("it has " + offered.size() + " features, and the model " + sources.length);
        }
        Arrays.setAll(sources, offered::get);
    }

    Columns read(TextInput text) throws IOException {
        List<Schema.Field> fields = new ArrayList<>(
                Collections.nCopies(width, new Schema.Field(Schema.Kind.SKIPPED, -1, Columns.Spelling.TIDIED, 0)));
        Role[] used = new Role[width];
        Arrays.fill(used, Role.DROPPED);
        Columns.Spelling labelSpelling = Columns.Spelling.TIDIED;
        for (int c = 0, slots = 0; c < sources.length; c++) {
            Column column = table.columns().get(c);
            if (column.features() > 0 && sources[c] == label) {
                throw context.bad(
                        "`label` names " + Messages.quote(column.name()) + ", which is a feature of the model");
            } else if (column.features() > 0) {
                used[sources[c]] = column.role();
                fields.set(
                        sources[c],
                        new Schema.Field(
                                column.role() == Role.NUMBER
                                        ? Schema.Kind.NUMBER
                                        : column.role() == Role.TEXT
                                                ? Schema.Kind.TEXT
                                                : column.role() == Role.WORDS ? Schema.Kind.WORDS : Schema.Kind.TIME,
                                slots++,
                                column.spelling(),
                                column.origin()));
            } else if (column.role() == Role.LABEL && column.spelling() == Columns.Spelling.AS_WRITTEN) {
                labelSpelling = column.spelling();
            }
        }
        if (label >= 0 && label < width && context.hints.wantsLabels()) {
            fields.set(label, new Schema.Field(Schema.Kind.LABEL, -1, labelSpelling, 0));
            context.labels = new Categories(labelSpelling);
        } else if (context.needsLabels) {
            throw context.bad("no row has a label");
        }
        Schema schema = Schema.of(head, fields, new TableEncoder(table, null, context.hints.dates), roles, context);
        CellCounts tally = new CellCounts(width);
        VocabularyGrowth additions = new VocabularyGrowth(table, true);
        context.additions = additions.list();
        new Chunks<>(context, () -> new TableParser(schema, context), (chunk, line) -> {
                    tally.add(chunk.tally, line, schema, context);
                    merge(chunk, additions);
                })
                .read(text, head.firstLine, lastLine -> false);
        tally.report(column -> used[column], schema, context);
        context.finish(
                head.describe() + (label < 0 ? ", no label" : ", label " + Messages.quote(head.names.get(label))),
                expected,
                "");
        return expected;
    }

    /** Gives a chunk's additions the features that they have in the whole file. */
    private void merge(TableParser chunk, VocabularyGrowth all) {
        if (chunk.additions != null && chunk.additions.width() > table.width()) {
            int[] targets = IntStream.range(table.width(), chunk.additions.width())
                    .map(all.from(table, chunk.additions.list(), true))
                    .toArray();
            chunk.rows.rewrite(
                    row -> row.renumber(
                            feature -> feature < table.width() ? feature : targets[feature - table.width()]),
                    false);
        }
    }
}
