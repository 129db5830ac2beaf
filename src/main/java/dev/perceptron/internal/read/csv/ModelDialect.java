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

/** Finds the dialect of a file for a model of a table, by what the model expects and not by what the file looks like. */
final class ModelDialect {
    private final Columns.Table model;
    private final ReadContext context;
    private final String start;
    private final List<Column> used;

    /** The dialects to try, the model's own first. */
    private final List<Dialect> dialects = new ArrayList<>();

    private ModelDialect(Columns.Table model, ReadContext context, String head) {
        this.model = model;
        this.context = context;
        start = Dialect.start(head);
        used = model.columns().stream().filter(column -> column.features() > 0).toList();
    }

    /** Takes the first dialect in which a header names the model's columns. Without one, the lines have to fit those columns. */
    static Dialect of(TextInput text, Columns.Table model, ReadContext context) throws BadFileException {
        return new ModelDialect(model, context, text.head()).choose(text);
    }

    private Dialect choose(TextInput text) throws BadFileException {
        String own = model.dialect().delimiter();
        Boolean quotes = context.hints.quotes != null
                ? context.hints.quotes
                : model.dialect().quotes();
        for (Delimiter delimiter : Dialect.USUAL) {
            boolean isOwn = own.indexOf(delimiter.character) == 0;
            if (isOwn || start.indexOf(delimiter.character) >= 0) {
                dialects.add(
                        isOwn ? 0 : dialects.size(),
                        Dialect.with(delimiter, text.head(), text.headIsAll(), isOwn ? quotes : context.hints.quotes));
            }
        }
        // Text holds spaces, so they separate its cells only in a file like the model's own, or under a header of
        // several names.
        boolean mayBeSpaces = own.equals(" ")
                || used.stream()
                        .noneMatch(column -> column.role() == Role.WORDS
                                || column.role() == Role.TIME
                                || (column.role() == Role.TEXT && !own.isEmpty()));
        Dialect oneValue = Dialect.with(Delimiter.NONE, text.head(), text.headIsAll(), quotes);
        for (Dialect dialect : Boolean.FALSE.equals(context.hints.header)
                ? List.<Dialect>of()
                : Stream.concat(dialects.stream(), Stream.of(oneValue)).toList()) {
            List<Line> top = dialect.delimiter() != Delimiter.SPACES || mayBeSpaces || used.size() > 1
                    ? TitleLines.fromFirstFullLine(dialect, start)
                    : List.of();
            if (!top.isEmpty()
                    && new HeaderGuess(context).namesTheModelsColumns(top.get(0))
                    && Math.min(2, top.get(0).cells().size()) >= Math.min(2, used.size())) {
                return top.get(0).cells().size() == 1 ? oneValue : dialect;
            }
        }
        dialects.removeIf(dialect -> dialect.delimiter() == Delimiter.SPACES && !mayBeSpaces);
        if (used.size() == 1 && context.hints.label == null && context.hints.ignored.isEmpty()) {
            for (Dialect dialect : dialects) {
                if (hasOtherCells(dialect)) {
                    return dialect;
                }
            }
            return oneValue;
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

    /** Counts the lines with a number of cells that the model could take. Their share of numbers breaks a tie, as with {@code 1,5;2,5}. */
    private double fit(Dialect dialect) {
        List<Line> lines = dialect.lines(start, Dialect.LINES_TO_JUDGE, 0);
        int width = Line.usualWidth(lines);
        double fit = 0;
        for (Line line : lines) {
            if (line.cells().size() == width
                    && width >= Math.max(2, used.size())
                    && line.filled() <= model.columns().size() + context.hints.ignored.size() + 1) {
                fit += 1
                        + 0.01
                                * (double) line.cells().stream()
                                        .filter(Cells::isNumeric)
                                        .count()
                                / width;
            }
        }
        return fit;
    }

    /** For a model of one column, a line is one value, unless most lines have a class beside it, or all are split alike and show another sign of a table. */
    private boolean hasOtherCells(Dialect dialect) throws BadFileException {
        List<Line> lines = dialect.lines(start, Dialect.LINES_TO_JUDGE, 0);
        Column value = used.get(0);
        int width = Line.usualWidth(lines),
                label = model.columns().stream().map(Column::role).toList().indexOf(Role.LABEL);
        List<String> labels = new ArrayList<>(Objects.requireNonNullElse(context.hints.predicted, List.of()));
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
            throw context.bad("the lines seem to start with an id; say `ignore first`, or head the model's column "
                    + Messages.quote(value.name()));
        }
        return context.hints.wantsLabels() && (withClass > 0 || dialect.delimiter() == Delimiter.TAB);
    }
}
