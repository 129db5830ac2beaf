package dev.perceptron.learn;

import dev.perceptron.data.Data;
import dev.perceptron.data.Labels;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A model's classes in their order, and the way from a label to one of them. */
final class Classes {
    private static final List<String> SIGNS = List.of("-1", "1");

    final List<String> names;
    private final Set<String> positive;
    private final Map<String, Integer> indices = new HashMap<>();

    /** Takes the classes of {@code labels}, or -1 and 1 if the options name positive labels. */
    Classes(Collection<String> labels, Options options) {
        positive = Set.copyOf(options.positive());
        names = positive.isEmpty() ? Labels.sorted(new HashSet<>(labels)) : SIGNS;
        for (int i = 0; i < names.size(); i++) {
            indices.put(names.get(i), i);
        }
    }

    /** Returns the classes of a fresh model, or says why the labels cannot train one. */
    static Classes forTraining(Data data, Options options) {
        List<String> labels = data.labelNames();
        for (String label : options.positive()) {
            if (!labels.contains(label)) {
                throw new IllegalArgumentException("--positive names the label " + label + ", which no row has");
            }
        }
        if (labels.size() == 1) {
            throw new IllegalArgumentException(
                    "every row has the one label " + labels.get(0) + "; training needs at least two classes");
        }
        if (labels.size() == options.positive().size()) {
            throw new IllegalArgumentException("--positive names every label, which leaves the one class 1");
        }
        Classes classes = new Classes(labels, options);
        if (classes.size() > Math.max(20, data.size() / 2)
                && labels.stream().anyMatch(label -> label.contains(".") && Labels.isNumber(label))) {
            throw new IllegalArgumentException("the labels look like measurements, not classes: " + labels.size()
                    + " different numbers in " + data.size() + " rows");
        }
        return classes;
    }

    int size() {
        return names.size();
    }

    /** Two classes need one plane; more need one each. */
    int planes() {
        return size() <= 2 ? 1 : size();
    }

    /** Returns the class of a label in its one spelling, or -1. */
    int indexOf(String label) {
        return positive.isEmpty() ? indices.getOrDefault(label, -1) : positive.contains(label) ? 1 : 0;
    }

    /** Returns the class of each of the data's label codes. */
    int[] byCode(Data data) {
        int[] classes = new int[data.labelNames().size()];
        for (int code = 0; code < classes.length; code++) {
            classes[code] = indexOf(data.labelNames().get(code));
        }
        return classes;
    }

    /** Returns these classes and those of {@code labels}. */
    Classes plus(Collection<String> labels, Options options) {
        Set<String> all = new HashSet<>(names);
        all.addAll(labels);
        return new Classes(all, options);
    }
}
