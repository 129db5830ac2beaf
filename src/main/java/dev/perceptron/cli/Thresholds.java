package dev.perceptron.cli;

import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Thresholds as the user writes them, and as they are printed. */
final class Thresholds {
    private static final double[] OFFERED = {
        0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001
    };

    /** The value of {@code --threshold}. A class may have an equals sign in its name. */
    record Given(@Nullable String name, double least) {
        static Optional<Given> in(Arguments arguments) {
            return Optional.ofNullable(arguments.value(Flag.THRESHOLD.name())).map(text -> {
                int sign = text.lastIndexOf('=');
                String number = text.substring(sign + 1);
                return new Given(
                        sign < 0 ? null : text.substring(0, sign),
                        number.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]-?\\d+)?")
                                ? Double.parseDouble(number)
                                : Double.NaN);
            });
        }

        Model setOn(Model model) {
            return name == null ? model.withThreshold(least) : model.withThreshold(name, least);
        }
    }

    /** What a class would get at a threshold. */
    record Choice(String name, double threshold, double precision, double recall) {
        Json json() {
            return new Json()
                    .put("class", name)
                    .put("threshold", threshold)
                    .put("precision", precision)
                    .put("recall", recall);
        }
    }

    private Thresholds() {}

    /** Returns a handful of choices for the class of interest, down to a fifth of its share; none unless a calibrated model has two classes, and both occur. */
    static List<Choice> choices(Evaluation evaluation) {
        int c = evaluation.classOfInterest();
        if (evaluation.auc().isEmpty() || evaluation.logLoss().isEmpty()) {
            return List.of();
        }
        double[][] curve = evaluation.precisionRecallCurve(c);
        double lowest = Math.min(0.1, (double) evaluation.support(c) / (double) evaluation.rows() / 5);
        return Arrays.stream(OFFERED)
                .filter(threshold -> threshold >= lowest)
                .mapToObj(threshold -> {
                    int last = (int) Arrays.stream(curve[2])
                                    .filter(reached -> reached >= threshold)
                                    .count()
                            - 1;
                    return new Choice(
                            evaluation.classes().get(c), threshold, last == 0 ? 0 : curve[1][last], curve[0][last]);
                })
                .toList();
    }

    /** Returns the class whose threshold is worth printing: the one for which it was set, or else the rarer of two. */
    private static OptionalInt classOf(Model model) {
        return model.calibration().stream()
                .mapToInt(own -> own.threshold() >= 0
                        ? own.thresholdClass()
                        : own.shares().size() == 2
                                        && own.shares().get(0) < own.shares().get(1)
                                ? 0
                                : 1)
                .filter(c -> model.threshold(c).isPresent())
                .findFirst();
    }

    /** Adds a row to a summary, on how a calibrated model decides. */
    static void describe(Model model, List<List<String>> summary) {
        OptionalInt c = classOf(model);
        if (c.isPresent()) {
            summary.add(List.of(
                    "threshold",
                    model.classes().get(c.getAsInt()) + " where its probability is at least "
                            + Text.brief(model.threshold(c.getAsInt()).orElseThrow())));
        } else if (model.calibration().filter(own -> !own.shares().isEmpty()).isPresent()) {
            summary.add(List.of(
                    "decision",
                    model.options().isOn(Option.CLASS_WEIGHT)
                            ? "the class whose probability is highest for its share of the rows"
                            : "the most probable class"));
        }
    }

    /** Adds a model's threshold, if it has one. */
    static Json describe(Model model, Json json) {
        classOf(model).ifPresent(c -> json.put("threshold", model.threshold(c).orElseThrow())
                .put("thresholdClass", model.classes().get(c)));
        return json;
    }
}
