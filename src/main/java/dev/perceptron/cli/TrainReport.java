package dev.perceptron.cli;

import dev.perceptron.data.Data;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.KernelModel;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Training;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The report that {@code train} prints, as text or JSON, with warnings about a poor model. */
record TrainReport(Training training, Data data, @Nullable Evaluation test, double loadSeconds, double trainSeconds) {
    /** With more epochs than this, only the first and last {@link #EPOCHS_AT_EACH_END} are listed. */
    private static final int MAX_EPOCHS_SHOWN = 40;

    private static final int EPOCHS_AT_EACH_END = 5;
    private static final int CLASSES_SHOWN = 12;

    void print(boolean asJson, Console console) throws IOException {
        Options options = training.model().options();
        if (options.isOn(Option.L1) && training.model() instanceof LinearModel linear && hasNoWeights(linear)) {
            console.note("--l1 has removed every weight; try a tenth of it");
        }
        if (training.mistakes().contains(0L)
                && training.correct() < training.rows()
                && training.validation().isEmpty()
                && options.get(Option.MARGIN).equals("0")
                && options.get(Option.RULE).equals("averaged")) {
            console.note("the last weights fit every row, but their mean lags; try --margin auto or --rule classic");
        }
        Optional<String> onlyClass = Baseline.note(training, data, console);
        if (training.correct() > training.commonest()) {
            Optional.ofNullable(test)
                    .or(training::validation)
                    .ifPresent(heldOut -> Baseline.note(training.model(), heldOut, "held-out row", console));
        }
        if (asJson) {
            json().print(console);
            return;
        }
        console.print(epochs() + "\n" + summary(onlyClass));
        if (test == null && training.validation().isEmpty()) {
            console.println("\nThat accuracy is on the training rows; tune measures it on unseen ones.");
        }
    }

    private static boolean hasNoWeights(LinearModel model) {
        return IntStream.range(0, model.planes())
                .allMatch(plane -> model.strongest(plane, 1).isEmpty());
    }

    private Table epochs() {
        List<Long> mistakes = training.mistakes();
        Table table = new Table(0).row("epoch", "mistakes");
        for (int i = 0; i < mistakes.size(); i++) {
            if (mistakes.size() <= MAX_EPOCHS_SHOWN
                    || i < EPOCHS_AT_EACH_END
                    || i >= mistakes.size() - EPOCHS_AT_EACH_END) {
                table.row(i + 1, mistakes.get(i));
            } else if (i == EPOCHS_AT_EACH_END) {
                table.row("...", "...");
            }
        }
        return table;
    }

    private Table summary(Optional<String> onlyClass) {
        Model model = training.model();
        Table table = new Table(2);
        List<String> classes = model.classes();
        table.row(
                "classes",
                String.join(", ", classes.subList(0, Math.min(CLASSES_SHOWN, classes.size())))
                        + (classes.size() > CLASSES_SHOWN ? ", ... (" + classes.size() + " in all)" : ""));
        table.row(
                "stopped",
                training.stopReason() + ", after epoch " + training.mistakes().size());
        table.row("path", training.path());
        if (model instanceof KernelModel kernel) {
            table.row("support vectors", kernel.supportVectors());
        }
        Thresholds.describe(model, table);
        table.row("time", Text.fixed(loadSeconds, 3) + " s to load, " + Text.fixed(trainSeconds, 3) + " s to train");
        String caveat =
                onlyClass.map(name -> ", by giving every row the class " + name).orElse("");
        table.row("train accuracy", Text.accuracy(training.correct(), training.rows()) + caveat);
        if (training.validation().isPresent()) {
            Evaluation heldOut = training.validation().orElseThrow();
            String bestEpoch = ", at the model's epoch " + model.history().epochs();
            table.row("validation accuracy", Text.accuracy(heldOut.correct(), heldOut.rows()) + bestEpoch);
        }
        if (test != null) {
            table.row("test accuracy", Text.accuracy(test.correct(), test.rows()));
        }
        return table;
    }

    private Json json() {
        Model model = training.model();
        Json json = new Json()
                .put("mistakes", training.mistakes())
                .put("stopReason", training.stopReason().toString())
                .put("epochs", model.history().epochs())
                .put("classes", model.classes())
                .put("features", model.columns().width())
                .put("path", training.path())
                .put("train", Json.accuracy(training.correct(), training.rows()));
        if (model instanceof KernelModel kernel) {
            json.put("supportVectors", kernel.supportVectors());
        }
        training.validation()
                .ifPresent(heldOut -> json.put("validation", Json.accuracy(heldOut.correct(), heldOut.rows())));
        if (test != null) {
            json.put("test", Json.accuracy(test.correct(), test.rows()));
        }
        return Thresholds.describe(model, json)
                .put("seconds", new Json().put("load", loadSeconds).put("train", trainSeconds));
    }
}
