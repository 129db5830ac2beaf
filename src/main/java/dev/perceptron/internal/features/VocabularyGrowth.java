package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Columns.Column;
import dev.perceptron.data.Columns.Role;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * Collects the text values and terms that are new to a model's table, called <em>additions</em>. Each gets the next
 * feature after the table's last, so existing features keep their numbers. Column indices here count only columns that
 * have features. Not thread-safe.
 */
public final class VocabularyGrowth {
    private final Columns.Table table;
    private final List<Column> columns;
    /** Each column's first feature, followed by the table's width. */
    private final int[] firstFeatures;

    private final boolean isBounded;
    private final List<Contents.Addition> all = new ArrayList<>();

    /** By column: the dictionary of its additions and, in the next field, the feature of each code in that. */
    private final Map<Integer, Categories> values = new HashMap<>();

    private final Map<Integer, List<Integer>> features = new HashMap<>();

    /**
     * Starts with no additions. If {@code isBounded} is false, additions do not count towards a column's limit on
     * values or terms. A chunk of a file needs that, because the limit is applied when chunks are merged.
     */
    public VocabularyGrowth(Columns.Table table, boolean isBounded) {
        this.table = table;
        this.isBounded = isBounded;
        columns = withFeatures(table);
        firstFeatures = firstFeatures(columns);
    }

    private static List<Column> withFeatures(Columns.Table table) {
        return table.columns().stream().filter(column -> column.features() > 0).toList();
    }

    private static int[] firstFeatures(List<Column> columns) {
        int[] firstFeatures = new int[columns.size() + 1];
        for (int c = 0; c < columns.size(); c++) {
            firstFeatures[c + 1] = firstFeatures[c] + columns.get(c).features();
        }
        return firstFeatures;
    }

    /** Returns a live, unmodifiable view of the additions. */
    public List<Contents.Addition> list() {
        return Collections.unmodifiableList(all);
    }

    /** Returns the number of features, including the additions. */
    public int width() {
        return table.width() + all.size();
    }

    /** Returns the first feature of the column to which an added feature belongs. */
    int firstFeatureOfColumn(int feature) {
        return firstFeatures[all.get(feature - table.width()).column()];
    }

    /** Returns the value or term that has a code. A code is a feature minus the first feature of its column. */
    String text(int column, int code) {
        int feature = firstFeatures[column] + code;
        return feature < table.width()
                ? columns.get(column).values().get(code)
                : all.get(feature - table.width()).text();
    }

    /**
     * Returns the code of a text that is not in the column, and adds it if it is new. Returns -1 if there is no room.
     */
    int code(int column, String text) {
        Column target = columns.get(column);
        Categories dictionary = values.computeIfAbsent(column, c -> new Categories(spellingOf(target)));
        List<Integer> addedFeatures = features.computeIfAbsent(column, c -> new ArrayList<>());
        boolean hasRoom = width() < Limits.DENSE_COLUMNS - 2
                && target.features() + (isBounded ? addedFeatures.size() : 0)
                        < (target.role() == Role.WORDS ? Limits.TERMS : Limits.TEXT_VALUES);
        int code = hasRoom ? dictionary.find(text, 0).code : dictionary.codeOf(text);
        if (code == addedFeatures.size()) {
            addedFeatures.add(width());
            all.add(new Contents.Addition(column, text));
        }
        return code < 0 ? code : addedFeatures.get(code) - firstFeatures[column];
    }

    private static Columns.Spelling spellingOf(Column column) {
        return column.role() == Role.WORDS ? Columns.Spelling.AS_WRITTEN : column.spelling();
    }

    /**
     * Returns whether two tables are equal, except that a column of either may have extra values or terms at its end.
     */
    public static boolean areRelated(Columns.Table one, Columns.Table other) {
        List<Column> ones = withFeatures(one), others = withFeatures(other);
        return ones.size() == others.size() && truncated(ones, others).equals(truncated(others, ones));
    }

    /** Returns a table of the columns, with each list of values cut to the length of its match in {@code others}. */
    private static Columns.Table truncated(List<Column> columns, List<Column> others) {
        List<Column> truncated = new ArrayList<>();
        for (int c = 0; c < columns.size(); c++) {
            Column column = columns.get(c);
            int common = Math.min(column.values().size(), others.get(c).values().size());
            truncated.add(
                    column.role() == Role.TIME
                            ? column
                            : withValues(column, column.values().subList(0, common)));
        }
        return new Columns.Table(truncated, true);
    }

    private static Column withValues(Column column, List<String> values) {
        return new Column(column.name(), column.role(), values, column.spelling(), column.origin(), column.times());
    }

    /**
     * Returns a function that maps a feature of another data set to the same feature here. That data set has the table
     * {@code source}, for which {@link #areRelated} must hold, and the given {@code additions}. A feature that does not
     * exist here is added if {@code addsNew} is true, and otherwise maps to -1.
     */
    public IntUnaryOperator from(Columns.Table source, List<Contents.Addition> additions, boolean addsNew) {
        List<Column> others = withFeatures(source);
        int[] sourceFirsts = firstFeatures(others);
        Map<Integer, Categories> extraValues = new HashMap<>();
        return feature -> {
            Contents.Addition added = feature < source.width() ? null : additions.get(feature - source.width());
            int place = added != null ? added.column() : Arrays.binarySearch(sourceFirsts, feature),
                    c = place >= 0 ? place : -place - 2;
            Column target = columns.get(c);
            if (added == null && feature - sourceFirsts[c] < target.features()) {
                return firstFeatures[c] + feature - sourceFirsts[c];
            }
            String text = added != null ? added.text() : others.get(c).values().get(feature - sourceFirsts[c]);
            int common = Math.min(target.features(), others.get(c).features());
            int extraCode = extraValues
                    .computeIfAbsent(
                            c,
                            key -> new Categories(
                                    target.values().subList(common, target.features()), spellingOf(target)))
                    .codeOf(text);
            int code = extraCode >= 0 ? common + extraCode : addsNew ? code(c, text) : -1;
            return code < 0 ? code : firstFeatures[c] + code;
        };
    }

    /**
     * Returns the table with each addition moved to the end of its column. Writes each feature's new number to
     * {@code targets}.
     */
    Columns.Table grown(int[] targets) {
        List<Column> grown = new ArrayList<>();
        int c = 0, next = 0;
        for (Column column : table.columns()) {
            if (column.features() == 0) {
                grown.add(column);
                continue;
            }
            for (int i = 0; i < column.features(); i++) {
                targets[firstFeatures[c] + i] = next++;
            }
            List<String> texts = new ArrayList<>(column.values());
            for (int feature : features.getOrDefault(c++, List.of())) {
                targets[feature] = next++;
                texts.add(all.get(feature - table.width()).text());
            }
            grown.add(texts.size() == column.values().size() ? column : withValues(column, texts));
        }
        return all.isEmpty() ? table : new Columns.Table(grown, table.hasHeader(), table.dialect());
    }
}
