package dev.perceptron.internal.train;

import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Limits;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A model's classes in their order, and the way from a label to one of them. */
public final class Classes {
    public final List<String> names;
    private final List<String> positive;
    private final Map<String, Integer> indices = new HashMap<>();

    /** Takes the classes of {@code labels}, or -1 and 1 if some are named as {@code positive}. */
    public Classes(Collection<String> labels, List<String> positive) {
        this.positive = positive;
        names = positive.isEmpty() ? Labels.sorted(new HashSet<>(labels)) : List.of("-1", "1");
        for (int i = 0; i < names.size(); i++) {
            indices.put(names.get(i), i);
        }
    }

    /** Returns the classes of a fresh model, or says why these labels of so many rows cannot train one. */
    public static Classes forTraining(List<String> labels, int rows, List<String> positive) {
        for (String label : positive) {
            if (!labels.contains(label)) {
                throw new IllegalArgumentException("`positive` names the label " + label + ", which no row has");
            }
        }
        if (labels.size() == 1) {
            throw new IllegalArgumentException(
                    "every row has the one label " + labels.get(0) + "; training needs at least two classes");
        }
        if (labels.size() == positive.size()) {
            throw new IllegalArgumentException("`positive` names every label, which leaves the one class 1");
        }
        Classes classes = new Classes(labels, positive);
        if (classes.size() > Math.max(20, rows / 2)
                && labels.stream().anyMatch(label -> label.contains(".") && Labels.isNumber(label))) {
            throw new IllegalArgumentException("the labels look like measurements, not classes: " + labels.size()
                    + " different numbers in " + rows + " rows");
        }
        return classes;
    }

    public int size() {
        return names.size();
    }

    /** Two classes need one plane; more need one each. */
    public int planes() {
        return size() <= 2 ? 1 : size();
    }

    /** An online learner that has seen one class has a plane all the same; both its sides are that class. */
    public String name(int index) {
        return names.get(Math.min(index, size() - 1));
    }

    /** Returns the class of a label in its one spelling, or -1. */
    public int indexOf(String label) {
        return positive.isEmpty() ? indices.getOrDefault(label, -1) : positive.contains(label) ? 1 : 0;
    }

    /** Returns the class of each of the data's label codes. */
    public int[] byCode(Examples data) {
        int[] classes = new int[data.labelNames().size()];
        Arrays.setAll(classes, code -> indexOf(data.labelNames().get(code)));
        return classes;
    }

    /** Returns these classes and those of {@code labels}. */
    public Classes plus(Collection<String> labels) {
        Set<String> all = new HashSet<>(names);
        all.addAll(labels);
        Classes more = new Classes(all, positive);
        if (more.size() > Limits.CLASSES) {
            throw new IllegalArgumentException("the limit is " + Limits.CLASSES + " classes");
        }
        return more;
    }
}
