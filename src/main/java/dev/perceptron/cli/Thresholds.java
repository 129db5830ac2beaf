package dev.perceptron.cli;

import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Parses {@code --threshold}, and describes probability thresholds in reports. */
final class Thresholds {
    private static final double[] CANDIDATES = {
        0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001
    };

    /**
     * The value of {@code --threshold}: {@code CLASS=P} or {@code P}.
     *
     * @param name the class, or null for the second of two
     * @param probability NaN if P is not a number, which the library then rejects
     */
    record Setting(@Nullable String name, double probability) {
        /** Returns null if the flag is absent. */
        static @Nullable Setting parse(Arguments arguments) {
            String text = arguments.value(Flag.THRESHOLD.name());
            if (text == null) {
                return null;
            }
            // Split at the last equals sign, because a class name may contain one.
            int sign = text.lastIndexOf('=');
            String number = text.substring(sign + 1);
            boolean isNumber = number.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]-?\\d+)?");
            return new Setting(
                    sign < 0 ? null : text.substring(0, sign), isNumber ? Double.parseDouble(number) : Double.NaN);
        }
    }

    /** The precision and recall that a class would have at a threshold. */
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

    /** Returns the model with the threshold that {@code --threshold} sets, or unchanged if the flag is absent. */
    static Model apply(Arguments arguments, Model model) {
        Setting setting = Setting.parse(arguments);
        if (setting == null) {
            return model;
        }
        String name = setting.name();
        return name == null
                ? model.withThreshold(setting.probability())
                : model.withThreshold(name, setting.probability());
    }

    /**
     * Returns the precision and recall of the class of interest at each candidate threshold, down to 0.1 or a fifth of
     * the class's share of the rows, whichever is lower. The list is empty unless the model is calibrated and has two
     * classes, both of which occur in the data.
     */
    static List<Choice> choices(Evaluation evaluation) {
        int c = evaluation.classOfInterest();
        if (evaluation.auc().isEmpty() || evaluation.logLoss().isEmpty()) {
            return List.of();
        }
        double[][] curve = evaluation.precisionRecallCurve(c);
        double lowest = Math.min(0.1, (double) evaluation.support(c) / (double) evaluation.rows() / 5);
        List<Choice> choices = new ArrayList<>();
        for (double threshold : CANDIDATES) {
            if (threshold >= lowest) {
                // The curve is {recall, precision, threshold}, with thresholds falling from infinity.
                int last = (int) Arrays.stream(curve[2])
                                .filter(t -> t >= threshold)
                                .count()
                        - 1;
                double precision = last == 0 ? 0 : curve[1][last];
                choices.add(new Choice(evaluation.classes().get(c), threshold, precision, curve[0][last]));
            }
        }
        return choices;
    }

    /** Returns the class whose threshold is reported: the one for which it was set, or else the rarer of two. */
    private static OptionalInt reportedClass(Model model) {
        Calibration calibration = model.calibration().orElse(null);
        if (calibration == null) {
            return OptionalInt.empty();
        }
        List<Double> shares = calibration.shares();
        int rarer = shares.size() == 2 && shares.get(0) < shares.get(1) ? 0 : 1;
        int c = calibration.threshold() >= 0 ? calibration.thresholdClass() : rarer;
        return model.threshold(c).isPresent() ? OptionalInt.of(c) : OptionalInt.empty();
    }

    /** Adds a row to a summary table that says how a calibrated model chooses the class. */
    static void describe(Model model, Table summary) {
        OptionalInt c = reportedClass(model);
        if (c.isPresent()) {
            String name = model.classes().get(c.getAsInt());
            double threshold = model.threshold(c.getAsInt()).orElseThrow();
            summary.row("threshold", name + " where its probability is at least " + Text.brief(threshold));
        } else if (!model.calibration()
                .map(Calibration::shares)
                .orElse(List.of())
                .isEmpty()) {
            summary.row(
                    "decision",
                    model.options().isOn(Option.CLASS_WEIGHT)
                            ? "the class whose probability is highest for its share of the rows"
                            : "the most probable class");
        }
    }

    /** Adds the model's threshold and its class to a JSON object, if the model has a threshold. */
    static Json describe(Model model, Json json) {
        reportedClass(model)
                .ifPresent(c -> json.put("threshold", model.threshold(c).orElseThrow())
                        .put("thresholdClass", model.classes().get(c)));
        return json;
    }
}
