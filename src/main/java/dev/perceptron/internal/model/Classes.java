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

/** A model's classes in their order, and the way from a label to one of them. */
public final class Classes implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int SHOWN = 12;
    public final List<String> names;
    /** The labels seen in training, sorted. With positive labels it may be empty; any other label is then negative. */
    public final List<String> labels;

    private final List<String> positive;
    private final Map<String, Integer> indices = new HashMap<>();
    private final List<String> known;
    private final Categories anySpelling;

    /** Takes the classes of {@code seen}, or -1 and 1 if some labels are named as {@code positive}. */
    public Classes(Collection<String> seen, List<String> positive) {
        this.positive = positive;
        labels = Labels.sorted(new HashSet<>(seen));
        names = positive.isEmpty() ? labels : List.of("-1", "1");
        known = labels.isEmpty() ? positive : labels;
        anySpelling = new Categories(known.stream().map(Classes::withoutStop).toList(), Columns.Spelling.CASELESS);
        for (String label : known) {
            indices.put(label, positive.isEmpty() ? indices.size() : 0);
        }
        for (String label : positive) {
            indices.computeIfPresent(String.valueOf(match(label)), (same, index) -> 1);
        }
    }

    private static String withoutStop(String label) {
        String text = label.strip();
        return text.length() > 1 && text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
    }

    /** Returns the label of training that this is, or that it differs from only in case or by a final full stop. */
    public @Nullable String match(String label) {
        if (indices.containsKey(label)) {
            return label;
        }
        String tidied = Labels.canonical(label);
        int code = anySpelling.find(withoutStop(label), 0).code;
        return indices.containsKey(tidied) ? tidied : code == Categories.UNSEEN ? null : known.get(code);
    }

    /** Returns whether a label has its class under this very spelling. */
    public boolean knows(String label) {
        return indices.containsKey(label) || labels.isEmpty();
    }

    /** Returns the classes of a fresh model, or says why these labels of so many rows cannot train one. */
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

    /** An online learner that has seen one class has a plane all the same; both its sides are that class. */
    public String name(int index) {
        return names.get(Math.min(index, size() - 1));
    }

    /** Returns the class of a label, or -1. */
    public int indexOf(String label) {
        String same = match(label);
        return same == null ? (labels.isEmpty() ? 0 : -1) : indices.getOrDefault(same, -1);
    }

    /** Returns the class of each of some labels. */
    public int[] byCode(List<String> labelNames) {
        return labelNames.stream().mapToInt(this::indexOf).toArray();
    }

    /** Returns these classes and those of the labels that {@linkplain #match match} none, of which two that match each other are one. */
    public Classes plusUnmatched(Collection<String> others) {
        Categories fresh = new Categories(Columns.Spelling.CASELESS);
        return plus(others.stream()
                .filter(label -> match(label) == null && fresh.size() == fresh.count(withoutStop(label)))
                .toList());
    }

    /** Returns these classes and those of other labels. */
    public Classes plus(Collection<String> others) {
        Set<String> all = new HashSet<>(labels);
        all.addAll(labels.isEmpty() ? List.of() : others);
        Classes more = new Classes(all, positive);
        if (more.size() > Limits.CLASSES) {
            throw new IllegalArgumentException("the limit is " + Limits.CLASSES + " classes");
        }
        return more;
    }

    /**
     * Returns the class that a threshold or a metric is for: the one named, or else the second of two. That is refused where it is a word with over two thirds of the
     * rows, since the user then most likely means the other, rare one.
     *
     * @param shares each class's share of the training rows, or none
     * @param usage how to name a class, with {@code CLASS} in its place
     */
    public int chosen(@Nullable String name, List<Double> shares, String usage) {
        if (name != null) {
            int index = names.contains(name) ? names.indexOf(name) : standsAlone(name) ? indexOf(name) : -1;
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

    /** Returns whether a label is the only one of its class, which it may not be if some labels were named as positive. */
    private boolean standsAlone(String label) {
        return match(label) != null
                && known.stream()
                                .filter(other -> indexOf(other) == indexOf(label))
                                .count()
                        == 1;
    }

    /** Returns each class's share of some labelled rows. A class without any counts as having one, so that it can be divided by. */
    public List<Double> shares(Map<String, Integer> rowsByLabel) {
        double[] rows = Arrays.stream(rows(rowsByLabel))
                .mapToDouble(count -> Math.max(1, count))
                .toArray();
        double total = Arrays.stream(rows).sum();
        return Arrays.stream(rows).mapToObj(count -> count / total).toList();
    }

    /** Returns how many of some labelled rows the commonest class has. */
    public int largest(Map<String, Integer> rowsByLabel) {
        return Arrays.stream(rows(rowsByLabel)).max().orElse(0);
    }

    /** Returns how many of some labelled rows each class has. */
    public int[] rows(Map<String, Integer> rowsByLabel) {
        int[] rows = new int[size()];
        rowsByLabel.forEach((label, count) -> rows[indexOf(label)] += count);
        return rows;
    }

    @Override
    public String toString() {

        return names.size() <= SHOWN
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, SHOWN)) + ", ... (" + names.size() + " in all)";
    }

    /** Returns the number here of each of some classes, all of which are among these. */
    public int[] placesOf(Classes fewer) {
        return positive.isEmpty() ? byCode(fewer.names) : new int[] {0, 1};
    }
}
