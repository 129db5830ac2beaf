package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The headings and the cells of what {@code predict} writes. */
final class AnswerColumns {
    /** Goes before a heading that could be mistaken for another. */
    static final String PREDICTED = "predicted ";

    private AnswerColumns() {}

    /** Returns the heading of the class: that of the training file's label, if it had one. */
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

    static List<String> explanationNames(int reasons) {
        List<String> names = new ArrayList<>(List.of("rival", "base"));
        for (int i = 1; i <= reasons; i++) {
            names.addAll(List.of("reason " + i, "amount " + i));
        }
        names.add("unseen");
        return reasons == 0 ? List.of() : names;
    }

    /** Returns text that a spreadsheet will not take for a formula, nor a terminal for a command. */
    static String harmless(String written) {
        boolean looksLikeFormula = written.length() > 1
                && "=+-@".indexOf(written.charAt(0)) >= 0
                && !written.matches("[-+][0-9.]+([eE][-+]?[0-9]+)?");
        String safe = looksLikeFormula ? "'" + written : written;
        return safe.indexOf('\n') < 0
                ? Text.printable(safe)
                : safe.lines().map(Text::printable).collect(Collectors.joining("\n"));
    }

    /** Returns text as a harmless CSV cell. */
    static String cell(String written) {
        String text = harmless(written);
        boolean needsQuotes = text.contains(",") || text.contains(";") || text.contains("\"") || text.contains("\n");
        return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
