package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The column headings of the CSV that {@code predict} writes, and the escaping of its cells. */
final class AnswerColumns {
    /** The prefix for an output heading that could be confused with an input column. */
    static final String PREDICTED = "predicted ";

    private AnswerColumns() {}

    /** Returns the heading of the class column: the name of the training file's label column, or else "label". */
    static String labelName(Model model) {
        List<Columns.Column> columns =
                model.columns() instanceof Columns.Table table && table.hasHeader() ? table.columns() : List.of();
        return columns.stream()
                .filter(column -> column.role() == Columns.Role.LABEL)
                .map(Columns.Column::name)
                .findFirst()
                .orElse("label");
    }

    static List<String> scoreNames(Model model) {
        return model.planes() == 1
                ? List.of("score")
                : model.classes().stream().map(name -> "score " + name).toList();
    }

    static List<String> probabilityNames(Model model) {
        return model.classes().stream().map(name -> "probability " + name).toList();
    }

    /** Returns the headings that {@code --explain} adds; none if {@code reasons} is 0. */
    static List<String> explanationNames(int reasons) {
        if (reasons == 0) {
            return List.of();
        }
        List<String> names = new ArrayList<>(List.of("rival", "base"));
        for (int i = 1; i <= reasons; i++) {
            names.addAll(List.of("reason " + i, "amount " + i));
        }
        names.add("unseen");
        return names;
    }

    /**
     * Makes text safe for spreadsheets and terminals. An apostrophe goes before anything that looks like a formula, and
     * control characters other than line breaks become spaces.
     */
    static String sanitise(String raw) {
        boolean looksLikeFormula =
                raw.length() > 1 && "=+-@".indexOf(raw.charAt(0)) >= 0 && !raw.matches("[-+][0-9.]+([eE][-+]?[0-9]+)?");
        String safe = looksLikeFormula ? "'" + raw : raw;
        return safe.indexOf('\n') < 0
                ? Text.printable(safe)
                : safe.lines().map(Text::printable).collect(Collectors.joining("\n"));
    }

    /** Returns sanitised text as a CSV cell, quoted if necessary. */
    static String cell(String raw) {
        String text = sanitise(raw);
        boolean needsQuotes = text.contains(",") || text.contains(";") || text.contains("\"") || text.contains("\n");
        return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
