package dev.perceptron.internal.model;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Categories;
import dev.perceptron.internal.features.Labels;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.learn.OptionException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A model's classes in order, and the mapping from labels to class indices. */
public final class Classes implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int MAX_SHOWN = 12;
    public final List<String> names;
    /**
     * The labels seen in training, sorted. It may be empty if {@code positive} labels were named; every other label is
     * then negative.
     */
    public final List<String> labels;

    private final List<String> positive;
    private final Map<String, Integer> indices = new HashMap<>();
    private final List<String> knownLabels;
    private final Categories anySpelling;

    /**
     * Makes one class of each label in {@code seen}, or the two classes -1 and 1 if any are named as {@code positive}.
     */
    public Classes(Collection<String> seen, List<String> positive) {
        this.positive = positive;
        labels = Labels.sorted(new HashSet<>(seen));
        names = positive.isEmpty() ? labels : List.of("-1", "1");
        knownLabels = labels.isEmpty() ? positive : labels;
        anySpelling = new Categories(
                knownLabels.stream().map(Classes::withoutFullStop).toList(), Columns.Spelling.CASELESS);
        for (String label : knownLabels) {
            indices.put(label, positive.isEmpty() ? indices.size() : 0);
        }
        for (String label : positive) {
            indices.computeIfPresent(String.valueOf(match(label)), (matched, index) -> 1);
        }
    }

    private static String withoutFullStop(String label) {
        String text = label.strip();
        return text.length() > 1 && text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
    }

    /**
     * Returns the training label that matches {@code label}, or null. An exact match comes first, then the canonical
     * spelling, and then a match that ignores case and a final full stop.
     */
    public @Nullable String match(String label) {
        if (indices.containsKey(label)) {
            return label;
        }
        String tidied = Labels.canonical(label);
        int code = anySpelling.find(withoutFullStop(label), 0).code;
        return indices.containsKey(tidied) ? tidied : code == Categories.UNSEEN ? null : knownLabels.get(code);
    }

    /** Returns whether a label has a class under exactly this spelling. */
    public boolean hasExactLabel(String label) {
        return indices.containsKey(label) || labels.isEmpty();
    }

    /** Returns the classes of a new model, or throws with the reason why these labels cannot train one. */
    public static Classes forTraining(List<String> labels, int rows, List<String> positive) {
        Classes classes = new Classes(labels, positive);
        for (String label : positive) {
            if (classes.match(label) == null) {
                throw new IllegalArgumentException("`positive` names the label " + label + ", which no row has");
            }
        }
        if (labels.size() == 1) {
            throw new IllegalArgumentException(
                    "every row has the one label " + labels.get(0) + "; training needs at least two classes");
        }
        if (!positive.isEmpty() && !classes.indices.containsValue(0)) {
            throw new IllegalArgumentException("`positive` names every label, which leaves the one class 1");
        }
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

    /** Returns a class's name. If an online learner has seen only one class, both sides of its plane have that name. */
    public String name(int index) {
        return names.get(Math.min(index, size() - 1));
    }

    /** Returns the class of a label, or -1. */
    public int indexOf(String label) {
        String matched = match(label);
        return matched == null ? (labels.isEmpty() ? 0 : -1) : indices.getOrDefault(matched, -1);
    }

    /** Returns the class index of each label, or -1 for an unknown one. */
    public int[] indicesOf(List<String> labelNames) {
        return labelNames.stream().mapToInt(this::indexOf).toArray();
    }

    /**
     * Returns these classes plus one for each label that {@linkplain #match matches} none of them. New labels that
     * match each other become one class.
     */
    public Classes plusUnmatched(Collection<String> others) {
        Categories fresh = new Categories(Columns.Spelling.CASELESS);
        return plus(others.stream()
                .filter(label -> match(label) == null && fresh.size() == fresh.count(withoutFullStop(label)))
                .toList());
    }

    /** Returns these classes plus those of {@code others}, compared by exact spelling. */
    public Classes plus(Collection<String> others) {
        Set<String> all = new HashSet<>(labels);
        all.addAll(labels.isEmpty() ? List.of() : others);
        Classes extended = new Classes(all, positive);
        if (extended.size() > Limits.CLASSES) {
            throw new IllegalArgumentException("the limit is " + Limits.CLASSES + " classes");
        }
        return extended;
    }

    /**
     * Returns the class that a threshold or a metric refers to: the one named, or by default the second of two. The
     * default is refused if that class has a non-numeric name and over two thirds of the rows, since the user then most
     * likely means the other, rare class.
     *
     * @param shares each class's share of the training rows; may be empty
     * @param usage an example for error messages, with {@code CLASS} where the class's name goes
     */
    public int targetClass(@Nullable String name, List<Double> shares, String usage) {
        if (name != null) {
            int index = names.contains(name) ? names.indexOf(name) : isOnlyLabelOfClass(name) ? indexOf(name) : -1;
            if (index < 0) {
                throw new OptionException("there is no class '" + name + "'; the classes are " + this);
            }
            return index;
        } else if (size() != 2) {
            throw new OptionException(
                    "without two classes, one must be named, as in `" + usage.replace("CLASS", names.get(0)) + "`");
        } else if (!shares.isEmpty() && 3 * shares.get(1) > 2 && !Labels.isNumber(names.get(1))) {
            throw new OptionException("with no class named, this would be about '" + names.get(1) + "', which has "
                    + Math.round(100 * shares.get(1)) + "% of the rows; name the one that you mean, as in `"
                    + usage.replace("CLASS", names.get(0)) + "`");
        }
        return 1;
    }

    /** Returns whether a label is the only one in its class. With {@code positive}, a class can have several. */
    private boolean isOnlyLabelOfClass(String label) {
        int index = indexOf(label);
        return match(label) != null
                && knownLabels.stream().filter(each -> indexOf(each) == index).count() == 1;
    }

    /** Returns each class's share of the rows. An empty class counts as one row, so that no share is 0. */
    public List<Double> shares(Map<String, Integer> rowsByLabel) {
        double[] rows = Arrays.stream(rows(rowsByLabel))
                .mapToDouble(count -> Math.max(1, count))
                .toArray();
        double total = Arrays.stream(rows).sum();
        return Arrays.stream(rows).mapToObj(count -> count / total).toList();
    }

    /** Returns the number of rows in the largest class. */
    public int largest(Map<String, Integer> rowsByLabel) {
        return Arrays.stream(rows(rowsByLabel)).max().orElse(0);
    }

    /** Returns the number of rows in each class. */
    public int[] rows(Map<String, Integer> rowsByLabel) {
        int[] rows = new int[size()];
        rowsByLabel.forEach((label, count) -> rows[indexOf(label)] += count);
        return rows;
    }

    @Override
    public String toString() {
        return names.size() <= MAX_SHOWN
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MAX_SHOWN)) + ", ... (" + names.size() + " in all)";
    }

    /** Returns the index in these classes of each class of {@code subset}. */
    public int[] placesOf(Classes subset) {
        return positive.isEmpty() ? indicesOf(subset.names) : new int[] {0, 1};
    }
}
