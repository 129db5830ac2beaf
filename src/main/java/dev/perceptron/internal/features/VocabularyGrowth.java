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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The text values and terms that a table lacks. Each gets a feature after the table's last, in the order that they come, so no other feature moves. Columns
 * are counted among those with features. For one thread.
 */
public final class VocabularyGrowth {
    private final Columns.Table table;
    private final List<Column> columns;
    private final int[] firsts;
    private final boolean isBounded;
    private final List<Contents.Addition> all = new ArrayList<>();

    /** For each column that has any: their spellings, and the feature of each code. */
    private final Map<Integer, Categories> values = new HashMap<>();

    private final Map<Integer, List<Integer>> features = new HashMap<>();

    /** Unless it {@code isBounded}, a column with any room takes more than its limit, as a chunk must before it is merged. */
    public VocabularyGrowth(Columns.Table table, boolean isBounded) {
        this.table = table;
        this.isBounded = isBounded;
        columns = withFeatures(table);
        firsts = firsts(columns);
    }

    private static List<Column> withFeatures(Columns.Table table) {
        return table.columns().stream().filter(column -> column.features() > 0).toList();
    }

    private static int[] firsts(List<Column> columns) {
        int[] firsts = new int[columns.size() + 1];
        for (int c = 0; c < columns.size(); c++) {
            firsts[c + 1] = firsts[c] + columns.get(c).features();
        }
        return firsts;
    }

    /** Returns the additions so far, and later ones as they come. */
    public List<Contents.Addition> list() {
        return Collections.unmodifiableList(all);
    }

    /** Returns the features of the table and the additions. */
    public int width() {
        return table.width() + all.size();
    }

    /** Returns the first feature of the column that has an added one. */
    int firstOfOwner(int feature) {
        return firsts[all.get(feature - table.width()).column()];
    }

    /** Returns the value or term of a code, which is a feature less its column's first. */
    String text(int column, int code) {
        int feature = firsts[column] + code;
        return feature < table.width()
                ? columns.get(column).values().get(code)
                : all.get(feature - table.width()).text();
    }

    /** Returns the code of a text that the column lacks, or -1 if it is new and there is no room. */
    int code(int column, String text) {
        Column own = columns.get(column);
        Categories known = values.computeIfAbsent(column, c -> new Categories(spellingOf(own)));
        List<Integer> found = features.computeIfAbsent(column, c -> new ArrayList<>());
        boolean hasRoom = width() < Limits.DENSE_COLUMNS - 2
                && own.features() + (isBounded ? found.size() : 0)
                        < (own.role() == Role.WORDS ? Limits.TERMS : Limits.TEXT_VALUES);
        int code = hasRoom ? known.find(text, 0).code : known.codeOf(text);
        if (code == found.size()) {
            found.add(width());
            all.add(new Contents.Addition(column, text));
        }
        return code < 0 ? code : found.get(code) - firsts[column];
    }

    private static Columns.Spelling spellingOf(Column column) {
        return column.role() == Role.WORDS ? Columns.Spelling.AS_WRITTEN : column.spelling();
    }

    /** Returns whether two tables are the same but for values and terms that one has after those of the other. */
    public static boolean areRelated(Columns.Table one, Columns.Table other) {
        List<Column> ones = withFeatures(one), others = withFeatures(other);
        return ones.size() == others.size() && shortened(ones, others).equals(shortened(others, ones));
    }

    private static Columns.Table shortened(List<Column> columns, List<Column> others) {
        return new Columns.Table(
                IntStream.range(0, columns.size())
                        .mapToObj(c -> {
                            Column column = columns.get(c);
                            int common = column.role() == Role.TIME
                                    ? column.values().size()
                                    : Math.min(
                                            column.values().size(),
                                            others.get(c).values().size());
                            return with(column, column.values().subList(0, common));
                        })
                        .toList(),
                true);
    }

    private static Column with(Column column, List<String> values) {
        return new Column(column.name(), column.role(), values, column.spelling(), column.origin(), column.times());
    }

    /** Returns the way from a feature of data with a related table to the same feature here. One that is not here is added if it {@code admits}, and else -1. */
    public IntUnaryOperator from(Columns.Table given, List<Contents.Addition> additions, boolean admits) {
        List<Column> others = withFeatures(given);
        int[] otherFirsts = firsts(others);
        Map<Integer, Categories> later = new HashMap<>();
        return feature -> {
            Contents.Addition added = feature < given.width() ? null : additions.get(feature - given.width());
            int place = added != null ? added.column() : Arrays.binarySearch(otherFirsts, feature),
                    c = place >= 0 ? place : -place - 2;
            Column own = columns.get(c);
            if (added == null && feature - otherFirsts[c] < own.features()) {
                return firsts[c] + feature - otherFirsts[c];
            }
            String text = added != null ? added.text() : others.get(c).values().get(feature - otherFirsts[c]);
            int common = Math.min(own.features(), others.get(c).features());
            int known = later.computeIfAbsent(
                            c, key -> new Categories(own.values().subList(common, own.features()), spellingOf(own)))
                    .codeOf(text);
            int code = known >= 0 ? common + known : admits ? code(c, text) : -1;
            return code < 0 ? code : firsts[c] + code;
        };
    }

    /** Returns the table with each addition at the end of its column, and writes where each feature has gone. */
    Columns.Table grown(int[] targets) {
        List<Column> grown = new ArrayList<>();
        int c = 0, next = 0;
        for (Column column : table.columns()) {
            List<String> texts = new ArrayList<>();
            for (int i = 0; i < column.features(); i++) {
                targets[firsts[c] + i] = next++;
            }
            for (int feature : column.features() == 0 ? List.<Integer>of() : features.getOrDefault(c++, List.of())) {
                targets[feature] = next++;
                texts.add(all.get(feature - table.width()).text());
            }
            grown.add(
                    texts.isEmpty()
                            ? column
                            : with(
                                    column,
                                    Stream.concat(column.values().stream(), texts.stream())
                                            .toList()));
        }
        return all.isEmpty() ? table : new Columns.Table(grown, table.hasHeader(), table.dialect());
    }
}
