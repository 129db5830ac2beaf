package dev.perceptron.cli;

import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.History;
import dev.perceptron.learn.KernelModel;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The {@code inspect} command: shows how a model was trained, and its strongest features. */
final class InspectCommand {
    private static final int DEFAULT_TOP = 10;

    static final List<Flag> FLAGS = List.of(
            new Flag("top", "N", "the features to show for each plane (default: " + DEFAULT_TOP + ")"), Flag.JSON);

    private InspectCommand() {}

    static void run(Arguments arguments, Console console) throws IOException {
        int top = arguments.count("top", DEFAULT_TOP);
        Model model = ModelFile.load(Path.of(arguments.operands().get(0)));
        if (arguments.has(Flag.JSON)) {
            json(model, top).print(console);
            return;
        }
        console.print(summary(model).toString());
        model.linearForm().ifPresent(linear -> printPlanes(linear, top, console));
    }

    private static Table summary(Model model) {
        History history = model.history();
        String nonDefaultOptions = model.options().toString();
        Table table = new Table(2);
        table.row("classes", String.join(", ", model.classes()));
        table.row("features", model.columns().width());
        table.row("rule", model.options().get(Option.RULE));
        table.row("options", nonDefaultOptions.isEmpty() ? "the defaults" : nonDefaultOptions);
        table.row("trained", history.epochs() + " epochs on " + history.rows() + " rows; " + history.stopReason());
        if (model.calibration().isPresent()) {
            table.row("probabilities", "calibrated");
        }
        Thresholds.describe(model, table);
        if (model instanceof KernelModel kernel) {
            table.row("support vectors", kernel.supportVectors());
            if (kernel.gamma() > 0) {
                table.row("gamma", Text.brief(kernel.gamma()));
            }
        }
        return table;
    }

    private static void printPlanes(LinearModel model, int top, Console console) {
        for (int plane = 0; plane < model.planes(); plane++) {
            console.println("\n" + Text.printable(model.planeName(plane)) + ", bias " + Text.brief(model.bias(plane)));
            Table table = new Table(2).row("", "feature", "weight", "scaled");
            for (LinearModel.Feature feature : model.strongest(plane, top)) {
                table.row("", feature.name(), Text.brief(feature.weight()), Text.brief(feature.strength()));
            }
            console.print(table.toString());
        }
    }

    private static Json json(Model model, int top) {
        Json json = new Json()
                .put("classes", model.classes())
                .put("options", model.options().toMap())
                .put("epochs", model.history().epochs())
                .put("calibrated", model.calibration().isPresent())
                .put("fills", model.fills())
                .put("rows", model.history().rows())
                .put("stopReason", model.history().stopReason().toString())
                .put("features", Json.lazily(model.columns().width(), model.columns()::name));
        if (model instanceof KernelModel kernel) {
            json.put("gamma", kernel.gamma())
                    .put("supportVectors", kernel.supportVectors())
                    .put("coefficients", Json.lazily(kernel.supportVectors(), kernel::coefficients));
        }
        model.linearForm().ifPresent(linear -> json.put("weights", Json.lazily(linear.planes(), linear::weights))
                .put("bias", Json.lazily(linear.planes(), linear::bias))
                .put("strongest", Json.lazily(linear.planes(), plane -> linear.strongest(plane, top).stream()
                        .map(LinearModel.Feature::name)
                        .toList())));
        return Thresholds.describe(model, json);
    }
}
