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

/** The reader of a table for a trained model. It matches the file's columns to the model's by name or by position. */
final class CsvMatch {
    private final CsvHead head;
    private final ReadContext context;
    private final Columns expected;
    private final NamedColumns named;
    private final Columns.Table table;

    /** For each of the model's columns, the index of the file's column, or -1. */
    private final int[] sources;

    private int label = -1;
    private int width;

    CsvMatch(CsvHead head, Columns expected) throws BadFileException {
        this.head = head;
        context = head.context;
        this.expected = expected;
        if (!context.options.text.isEmpty() || !context.options.numbers.isEmpty() || !context.options.words.isEmpty()) {
            throw context.error("`text`, `numbers` and `words` are for training; the model knows its columns");
        }
        named = new NamedColumns(head);
        width = head.width;
        table = expected instanceof Columns.Table modelTable ? modelTable : numericTable(expected.width());
        sources = new int[table.columns().size()];
        Arrays.fill(sources, -1);
        if (context.options.label != null) {
            label = named.label;
        }
        if (!(expected instanceof Columns.Table)) {
            matchNumbers();
        } else if (table.hasHeader() && head.hasHeader) {
            matchNames();
        } else {
            if (head.dialect.delimiter() == Delimiter.FAST_TEXT) {
                label = 0;
            }
            matchPositions();
        }
    }

    private Columns.Table numericTable(int count) throws BadFileException {
        if (count > head.width) {
            throw context.error("it has " + head.width + " columns, and the model " + count + " features");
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
            Integer exactMatch = exact.get(column.name());
            int source = exactMatch != null ? exactMatch : head.find(column.name());
            // Accept a name that differs only in case, unless it is the exact name of another of the model's columns.
            // An empty, nameless column at the right matches nothing, since it may be just a trailing delimiter.
            if (exactMatch == null && source >= 0 && (source >= head.width || isInTable(head.names.get(source)))) {
                source = -1;
            }
            if (column.features() > 0 && source < 0) {
                throw context.error("it has no column " + Messages.quote(column.name()) + ", which the model needs");
            }
            sources[c] = source;
            if (label < 0 && column.role() == Role.LABEL) {
                label = source;
            }
        }
    }

    private boolean isInTable(String name) {
        return table.columns().stream().anyMatch(column -> column.name().equals(name));
    }

    /**
     * Matches columns by position. The file may have all of the training file's columns, or lack the label, the dropped
     * columns, or both. The layouts that fit its width must all put the features in the same positions.
     */
    private void matchPositions() throws BadFileException {
        Set<List<Integer>> layouts = new HashSet<>();
        List<Integer> fileColumns = fileColumns(head.width), modelColumns = List.of();
        for (int end = head.width; end <= head.fullWidth; end++) {
            for (int form = 0; form < 4; form++) {
                List<Integer> layout = modelColumns(label < 0 && form % 2 == 0, form < 2);
                if (layout.size() == fileColumns(end).size()) {
                    if (layouts.isEmpty()) {
                        fileColumns = fileColumns(end);
                        modelColumns = layout;
                        width = end;
                    }
                    layouts.add(featurePositions(layout));
                }
            }
        }
        if (layouts.size() != 1) {
            throw context.error(
                    "it has " + fileColumns.size() + " columns, and the model was trained on " + sources.length
                            + (layouts.isEmpty()
                                    ? ""
                                    : ", so they could be matched in two ways; give the file all of those, or use `label` or `ignore`"));
        }
        boolean isNamed = label >= 0;
        for (int i = 0; i < fileColumns.size(); i++) {
            int c = modelColumns.get(i);
            sources[c] = fileColumns.get(i);
            if (table.columns().get(c).role() == Role.LABEL) {
                label = fileColumns.get(i);
            }
        }
        List<String> classes = context.options.modelClasses;
        if (classes != null && !isNamed && (label == 0 || label == head.width - 1)) {
            refuseLabelAtOtherEnd(Set.copyOf(classes));
        }
    }

    /**
     * Throws if the model's classes appear at the opposite end of the row from where the label was in training. Every
     * feature would be off by one column, and prediction reads no labels that would reveal it.
     */
    private void refuseLabelAtOtherEnd(Set<String> classes) throws BadFileException {
        Set<String> opposite = sampledLabels(head.width - 1 - label);
        Set<String> unknown = sampledLabels(label);
        unknown.removeAll(classes);
        // A single unknown value in the label column may be a placeholder for "no label yet", so two are required.
        if (opposite.size() > 1 && classes.containsAll(opposite) && unknown.size() > 1) {
            String trained = label == 0 ? "first" : "last";
            String found = label == 0 ? "last" : "first";
            throw context.error("the label came " + trained + " in training, but here the " + found
                    + " column holds the model's classes; choose with `label " + found + "` or `label " + trained
                    + "`");
        }
    }

    private Set<String> sampledLabels(int column) {
        Set<String> labels = new HashSet<>();
        for (String cell : head.cells(column)) {
            if (!Cells.isGap(cell)) {
                labels.add(Labels.canonical(cell));
            }
        }
        return labels;
    }

    /** Returns the number of distinct values in a column of the sample, or 0 if any is a fraction. */
    private int sampledClasses(int column) {
        Set<String> labels = sampledLabels(column);
        return labels.stream().anyMatch(name -> Labels.isNumber(name) && name.contains(".")) ? 0 : labels.size();
    }

    /** Returns the positions, in a list of the model's columns, of those that have features. */
    private List<Integer> featurePositions(List<Integer> layout) {
        return CsvHead.columnsWhere(
                layout.size(), i -> table.columns().get(layout.get(i)).features() > 0);
    }

    /** Returns the file's columns before {@code end}, except dropped ones and a label column that is already known. */
    private List<Integer> fileColumns(int end) {
        return CsvHead.columnsWhere(end, column -> column != label && !(column < head.width && named.dropped[column]));
    }

    private List<Integer> modelColumns(boolean withLabel, boolean withDropped) {
        return CsvHead.columnsWhere(
                sources.length, c -> switch (table.columns().get(c).role()) {
                    case LABEL -> withLabel;
                    case DROPPED -> withDropped;
                    default -> true;
                });
    }

    /** Matches columns for a model that was not trained on a table: all but the label are features, in order. */
    private void matchNumbers() throws BadFileException {
        label = named.label;
        if (label < 0 && fileColumns(width).size() == sources.length + 1) {
            label = LabelSearch.find(
                    head, fileColumns(width), head.sample.size(), this::sampledClasses, column -> false);
        } else if (label < 0 && expected instanceof Columns.Indexed) {
            throw context.error(
                    "the model knows its features by index, from 0, and a table could hold a label among them;"
                            + " give LIBSVM, or a table with a label column");
        }
        List<Integer> fileColumns = fileColumns(width);
        if (fileColumns.size() != sources.length) {
            throw context.error("it has " + fileColumns.size() + " features, and the model " + sources.length);
        }
        Arrays.setAll(sources, fileColumns::get);
    }

    Columns read(TextInput text) throws IOException {
        List<Schema.Field> fields = new ArrayList<>(
                Collections.nCopies(width, Schema.Field.unstored(Role.DROPPED, Columns.Spelling.TIDIED)));
        Columns.Spelling labelSpelling = Columns.Spelling.TIDIED;
        int slots = 0;
        for (int c = 0; c < sources.length; c++) {
            Column column = table.columns().get(c);
            if (column.features() > 0 && sources[c] == label) {
                throw context.error(
                        "`label` names " + Messages.quote(column.name()) + ", which is a feature of the model");
            } else if (column.features() > 0) {
                fields.set(
                        sources[c],
                        new Schema.Field(column.role(), false, slots++, column.spelling(), column.origin()));
            } else if (column.role() == Role.LABEL && column.spelling() == Columns.Spelling.AS_WRITTEN) {
                labelSpelling = column.spelling();
            }
        }
        if (label >= 0 && label < width && context.options.wantsLabels()) {
            fields.set(label, Schema.Field.unstored(Role.LABEL, labelSpelling));
            context.labels = new Categories(labelSpelling);
        } else if (context.needsLabels) {
            throw context.error("no row has a label");
        }
        Schema schema = Schema.of(head, fields, slots, new TableEncoder(table, null, context.options.dates), named);
        CellCounts counts = new CellCounts(width);
        VocabularyGrowth additions = new VocabularyGrowth(table, true);
        context.additions = additions.list();
        new Chunks<>(context, () -> new TableParser(schema), (chunk, line) -> {
                    counts.add(chunk.counts, line, schema, context);
                    merge(chunk, additions);
                })
                .read(text, head.firstLine, lastLine -> false);
        counts.report(column -> fields.get(column).role(), schema, context);
        context.finish(
                head.describe() + (label < 0 ? ", no label" : ", label " + Messages.quote(head.names.get(label))),
                expected,
                "");
        return expected;
    }

    /**
     * Renumbers a chunk's new features (values and terms that the model lacks) from chunk-local to file-wide indices.
     */
    private void merge(TableParser chunk, VocabularyGrowth fileAdditions) {
        if (chunk.additions != null && chunk.additions.width() > table.width()) {
            int[] targets = IntStream.range(table.width(), chunk.additions.width())
                    .map(fileAdditions.from(table, chunk.additions.list(), true))
                    .toArray();
            chunk.rows.rewrite(
                    row -> row.renumber(
                            feature -> feature < table.width() ? feature : targets[feature - table.width()]),
                    false);
        }
    }
}
