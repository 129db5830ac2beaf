package dev.perceptron.cli;

import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.History;
import dev.perceptron.learn.KernelModel;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The {@code inspect} command: shows how a model was trained, and its strongest features. */
final class InspectCommand implements Command {
    private static final int DEFAULT_TOP = 10;

    @Override
    public List<Flag> flags() {
        return List.of(
                new Flag("top", "N", "the features to show for each plane (default: " + DEFAULT_TOP + ")"), Flag.JSON);
    }

    @Override
    public List<String> examples() {
        return List.of("inspect model.json --top 5", "inspect model.json --json");
    }

    @Override
    public void run(Arguments arguments, Console console) throws IOException {
        int top = arguments.count("top", DEFAULT_TOP);
        Model model = ModelFile.load(Path.of(arguments.operands().get(0)));
        if (arguments.has(Flag.JSON)) {
            json(model, top).print(console);
            return;
        }
        console.print(Text.table(summary(model), 2));
        model.linearForm().ifPresent(linear -> printPlanes(linear, top, console));
    }

    private static List<List<String>> summary(Model model) {
        History history = model.history();
        String nonDefaultOptions = model.options().toString();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("classes", String.join(", ", model.classes())));
        rows.add(List.of("features", Integer.toString(model.columns().width())));
        rows.add(List.of("rule", model.options().get(Option.RULE)));
        rows.add(List.of("options", nonDefaultOptions.isEmpty() ? "the defaults" : nonDefaultOptions));
        rows.add(List.of(
                "trained", history.epochs() + " epochs on " + history.rows() + " rows; " + history.stopReason()));
        if (model.calibration().isPresent()) {
            rows.add(List.of("probabilities", "calibrated"));
        }
        Thresholds.describe(model, rows);
        if (model instanceof KernelModel kernel) {
            rows.add(List.of("support vectors", Integer.toString(kernel.supportVectors())));
            if (kernel.gamma() > 0) {
                rows.add(List.of("gamma", Text.brief(kernel.gamma())));
            }
        }
        return rows;
    }

    private static void printPlanes(LinearModel model, int top, Console console) {
        for (int plane = 0; plane < model.planes(); plane++) {
            console.println("\n" + Text.printable(model.planeName(plane)) + ", bias " + Text.brief(model.bias(plane)));
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("", "feature", "weight", "scaled"));
            for (LinearModel.Feature feature : model.strongest(plane, top)) {
                rows.add(List.of("", feature.name(), Text.brief(feature.weight()), Text.brief(feature.strength())));
            }
            console.print(Text.table(rows, 2));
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
