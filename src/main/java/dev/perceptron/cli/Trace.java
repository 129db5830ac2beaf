package dev.perceptron.cli;

import dev.perceptron.learn.Epoch;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Update;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Prints every update of training for {@code --trace}, so that it can be checked against a textbook. */
final class Trace {
    private static final int NUMBERS_SHOWN = 12;

    private final Console console;
    private final boolean isBatch;
    private final boolean isDual;
    private final Map<Integer, Integer> updatesByRow = new TreeMap<>();

    Trace(Options options, Console console) {
        this.console = console;
        isBatch = options.get(Option.RULE).equals("batch");
        isDual = options.isOn(Option.KERNEL);
    }

    /** Returns false for the batch rule, which updates once per epoch and is printed by {@link #afterEpoch}. */
    boolean followsUpdates() {
        return !isBatch;
    }

    void afterEpoch(Epoch epoch) {
        if (isBatch) {
            console.println("epoch " + epoch.number() + ", " + epoch.mistakes() + " wrong:"
                    + planes(epoch.model().get()));
        }
    }

    void afterUpdate(Update update) {
        updatesByRow.merge(update.row(), 1, Integer::sum);
        StringBuilder line = new StringBuilder("epoch " + update.epoch() + ", row " + (update.row() + 1) + ":");
        if (isDual) {
            line.append("  n").append(update.row() + 1).append(" = ").append(updatesByRow.get(update.row()));
        }
        console.println(Text.printable(line + planes(update.model())));
    }

    /** Formats the first weights and the bias of the first planes; empty if the model has no linear form. */
    private static String planes(Model model) {
        LinearModel linear = model.linearForm().orElse(null);
        if (linear == null) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        for (int plane = 0; plane < Math.min(NUMBERS_SHOWN, linear.planes()); plane++) {
            double[] weights = linear.weights(plane);
            StringJoiner shown = new StringJoiner(", ", "(", weights.length > NUMBERS_SHOWN ? ", ...)" : ")");
            for (int i = 0; i < Math.min(NUMBERS_SHOWN, weights.length); i++) {
                shown.add(Text.brief(weights[i]));
            }
            text.append(linear.planes() == 1 ? "" : "  [" + linear.classes().get(plane) + "]");
            text.append("  w = ").append(shown).append("  b = ").append(Text.brief(linear.bias(plane)));
        }
        return text.toString();
    }
}
