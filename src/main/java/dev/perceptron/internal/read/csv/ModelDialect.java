package dev.perceptron.internal.read.csv;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Column;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Cells;
import dev.perceptron.internal.read.Messages;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Chooses the dialect of a file that is read for a trained model, by how well each candidate fits the model's columns.
 * The file alone may be too short or too ambiguous to guess from.
 */
final class ModelDialect {
    private final TextInput text;
    private final Columns.Table model;
    private final ReadContext context;
    private final String start;
    private final List<Column> featureColumns;

    /** The dialects to try, starting with that of the training file. */
    private final List<Dialect> dialects = new ArrayList<>();

    ModelDialect(TextInput text, Columns.Table model, ReadContext context) {
        this.text = text;
        this.model = model;
        this.context = context;
        start = Dialect.start(text.head());
        featureColumns =
                model.columns().stream().filter(column -> column.features() > 0).toList();
    }

    /**
     * Returns the first dialect in which a header names the model's columns, or else the one whose lines fit them best.
     */
    Dialect choose() throws BadFileException {
        String trainedDelimiter = model.dialect().delimiter();
        Boolean quotes = context.options.quotes != null
                ? context.options.quotes
                : model.dialect().quotes();
        for (Delimiter delimiter : Dialect.USUAL) {
            boolean isTrained = trainedDelimiter.indexOf(delimiter.character) == 0;
            if (isTrained || start.indexOf(delimiter.character) >= 0) {
                dialects.add(
                        isTrained ? 0 : dialects.size(),
                        Dialect.with(
                                delimiter, text.head(), text.headIsAll(), isTrained ? quotes : context.options.quotes));
            }
        }
        // Free text, times and text values may contain spaces. For a model with such columns, spaces are a delimiter
        // only if they were in training, or if they split a header into the model's names.
        boolean mayBeSpaces = trainedDelimiter.equals(" ")
                || featureColumns.stream()
                        .noneMatch(column -> column.role() == Role.WORDS
                                || column.role() == Role.TIME
                                || (column.role() == Role.TEXT && !trainedDelimiter.isEmpty()));
        Dialect singleColumn = Dialect.with(Delimiter.NONE, text.head(), text.headIsAll(), quotes);
        if (!Boolean.FALSE.equals(context.options.header)) {
            for (Dialect dialect :
                    Stream.concat(dialects.stream(), Stream.of(singleColumn)).toList()) {
                if (dialect.delimiter() == Delimiter.SPACES && !mayBeSpaces && featureColumns.size() <= 1) {
                    continue;
                }
                List<Line> top = TitleLines.fromFirstFullLine(dialect, start);
                if (!top.isEmpty()
                        && new HeaderGuess(context).namesModelColumns(top.get(0))
                        && top.get(0).cells().size() >= Math.min(2, featureColumns.size())) {
                    return top.get(0).cells().size() == 1 ? singleColumn : dialect;
                }
            }
        }
        dialects.removeIf(dialect -> dialect.delimiter() == Delimiter.SPACES && !mayBeSpaces);
        if (featureColumns.size() == 1 && context.options.label == null && context.options.ignored.isEmpty()) {
            for (Dialect dialect : dialects) {
                if (hasOtherCells(dialect)) {
                    return dialect;
                }
            }
            return singleColumn;
        }
        Dialect best = null;
        double bestFit = 0;
        for (Dialect dialect : dialects) {
            double fit = fit(dialect);
            if (fit > bestFit) {
                best = dialect;
                bestFit = fit;
            }
        }
        return best != null ? best : Dialect.guess(text.head(), text.headIsAll(), mayBeSpaces, context);
    }

    /**
     * Scores a dialect by the number of lines whose cell count suits the model. The share of numeric cells breaks ties,
     * so that {@code 1,5;2,5} is split at the semicolon.
     */
    private double fit(Dialect dialect) {
        List<Line> lines = dialect.lines(start, Dialect.GUESS_LINES, 0);
        double fit = 0;
        for (Line line : Line.ofModalWidth(lines, Math.max(2, featureColumns.size()))) {
            if (line.filled() <= model.columns().size() + context.options.ignored.size() + 1) {
                long numbers = line.cells().stream().filter(Cells::isNumeric).count();
                fit += 1 + 0.01 * (double) numbers / line.cells().size();
            }
        }
        return fit;
    }

    /**
     * For a model with one feature column, returns whether the lines have other cells too, rather than being one value
     * each. They do if most have a class in a separate cell. They also do if all split into the same number of cells
     * and there is further evidence, such as an id column or the layout of the training file.
     */
    private boolean hasOtherCells(Dialect dialect) throws BadFileException {
        List<Line> lines = dialect.lines(start, Dialect.GUESS_LINES, 0);
        Column value = featureColumns.get(0);
        int width = Line.modalWidth(lines),
                label = model.columns().stream().map(Column::role).toList().indexOf(Role.LABEL);
        List<String> labels = new ArrayList<>(Objects.requireNonNullElse(context.options.modelClasses, List.of()));
        labels.addAll(label < 0 ? List.of() : model.columns().get(label).values());
        Categories classes = new Categories(labels, Columns.Spelling.CASELESS);
        long withClass = lines.stream()
                .filter(line -> line.cells().size() > 1
                        && Stream.of(0, Math.max(0, label), line.cells().size() - 1)
                                .anyMatch(c ->
                                        classes.find(line.cell(c), 0).code >= 0 && (line.filled() > 1 || c == label)))
                .count();
        if (value.role() == Role.NUMBER
                && dialect.delimiter() == Delimiter.COMMA
                && model.dialect().delimiter().equals(";")) {
            return false; // a decimal comma
        } else if (2 * withClass > lines.size()) {
            return true;
        } else if (width < 2 || lines.stream().anyMatch(line -> line.cells().size() != width)) {
            return false;
        }
        boolean hasIds = lines.stream().skip(lines.size() > 2 ? 1 : 0).allMatch(line -> line.cell(0)
                .matches("\\S*\\d\\S*"));
        boolean isLikeTraining = width == model.columns().size()
                && label >= 0
                && lines.stream()
                        .allMatch(line -> Cells.isGap(line.cell(label))
                                || (value.role() == Role.TEXT
                                        && line.cells().stream().anyMatch(value.values()::contains)));
        if (isLikeTraining
                || value.role() == Role.NUMBER
                || (hasIds && model.columns().get(0).role() == Role.DROPPED)) {
            return true;
        } else if (hasIds && lines.size() > 1 && withClass == 0) {
            throw context.error("the lines seem to start with an id; say `ignore first`, or head the model's column "
                    + Messages.quote(value.name()));
        }
        return context.options.wantsLabels() && (withClass > 0 || dialect.delimiter() == Delimiter.TAB);
    }
}
