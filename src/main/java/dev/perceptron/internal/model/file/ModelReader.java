package dev.perceptron.internal.model.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.ColumnSet;
import dev.perceptron.internal.features.Scale;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.TrainingStatistics;
import dev.perceptron.internal.features.WordWeights;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.History;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.StopReason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads every released version of the model format. Arrays are allocated for the data that the file contains, not for
 * the sizes that it declares, so a small damaged file cannot exhaust the heap.
 */
public final class ModelReader {
    private static final Set<String> FLOAT_FIELDS =
            Set.of("fills", "centres", "inverses", "rarities", "counts", "means", "weights", "values");

    private ModelReader() {}

    public static TrainedModel read(String name, JsonParser json) throws IOException {
        JsonNode root =
                json.nextToken() == JsonToken.START_OBJECT ? JsonNode.read(json, "the model", FLOAT_FIELDS) : null;
        if (root == null || !root.get("format", "").text().equals(Format.NAME)) {
            throw new BadFileException(name, "this is not a model; the model comes first, then the data");
        }
        long version = root.get("version").count(Integer.MAX_VALUE);
        if (version < 1 || version > Format.VERSION) {
            throw new BadFileException(
                    name,
                    "the model has format version " + version + ", and this release reads versions 1 to "
                            + Format.VERSION + "; use a newer release");
        }
        if (json.nextToken() != null) {
            throw root.error("is followed by more text");
        }
        Settings settings = settings(root.get("options"));

        List<String> names = root.get("classes").texts();
        List<String> positive = settings.get(Setting.POSITIVE), labels = names;
        if (!positive.isEmpty()) {
            labels = root.has("labels") ? root.get("labels").texts() : List.of();
        }
        Classes classes = new Classes(labels, positive);
        require(!names.isEmpty() && classes.names.equals(names), "the classes are not distinct and in order");
        Columns columns = columns(root.get("input"), classes.labels);
        double margin =
                settings.hasAutoMargin() ? root.get("margin").number() : Math.max(0, settings.get(Setting.MARGIN));
        require(margin >= 0, "the margin is negative");
        Scaling scaling = scaling(root.get("scaling"), columns, settings.get(Setting.SCALE));
        History history = history(root.get("history"));
        // Older versions have no "seen". The rows' mean squared length is then recovered from an automatic margin, or
        // else taken to be the number of columns, the most that scaling leaves.
        TrainingStatistics seen = root.has("seen")
                ? seen(root.get("seen"), scaling)
                : TrainingStatistics.of(
                        history.rows(),
                        settings.hasAutoMargin() && margin > 0
                                ? margin / ModelSpec.marginFor(settings, 1)
                                : scaling.width());
        ModelSpec spec = new ModelSpec(columns, classes, scaling, settings, margin, seen);
        Learned learned = settings.get(Setting.KERNEL) == KernelType.NONE
                ? linear(root.get("linear"), spec)
                : dual(root.get("dual"), spec);
        TrainedModel model = new TrainedModel(
                spec, history, learned, root.has("calibration") ? calibration(root.get("calibration"), classes) : null);
        require(model.unit() > 0 && Double.isFinite(model.unit()), "the factor is not positive, or is too large");
        return model;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    private static Settings settings(JsonNode node) {
        Settings settings = Settings.DEFAULTS;
        for (Map.Entry<String, JsonNode> option : node.fields().entrySet()) {
            settings = settings.parse(
                    Setting.named(option.getKey()), option.getValue().text());
        }
        if (!settings.toMap().keySet().equals(node.fields().keySet())) {
            throw node.error("does not list the options of such a model");
        }
        settings.check();
        return settings;
    }

    private static Calibration calibration(JsonNode node, Classes classes) {
        Calibration calibration = new Calibration(
                node.get("slope").number(),
                node.get("offset").number(),
                perClass(node, "gains", classes),
                perClass(node, "offsets", classes),
                perClass(node, "shares", classes),
                node.get("threshold", -1).number(),
                node.has("thresholdClass") ? (int) node.get("thresholdClass").count(classes.size() - 1) : 1);
        require(
                calibration.slope() >= 0
                        && classes.size() > 1
                        && calibration.shares().stream().allMatch(share -> share > 0),
                "the calibration does not suit the model");
        return calibration;
    }

    private static List<Double> perClass(JsonNode node, String name, Classes classes) {
        return node.has(name)
                ? Arrays.stream(node.get(name).doubles(classes.size())).boxed().toList()
                : List.of();
    }

    private static Scaling scaling(JsonNode node, Columns columns, Scale scale) {
        int rawWidth = columns.width();
        int[] kept = node.get("kept").indices(rawWidth);
        float[] fills = node.get("fills").floats();
        float[] centres = node.get("centres").floats();
        float[] inverses = node.get("inverses").floats();
        for (float[] array : List.of(fills, centres, inverses)) {
            require(
                    array.length == 0 || array.length == (kept.length == 0 ? rawWidth : kept.length),
                    "the scaling does not match the columns");
        }
        ColumnSet keptColumns = kept.length == 0 ? null : ColumnSet.of(kept, rawWidth);
        float[] idf = node.has("rarities") ? node.get("rarities").floats() : new float[0];
        return new Scaling(rawWidth, scale, keptColumns, new WordWeights(columns, idf), fills, centres, inverses);
    }

    private static TrainingStatistics seen(JsonNode node, Scaling scaling) {
        TrainingStatistics seen = new TrainingStatistics(
                node.get("rows").count(1L << 53),
                node.get("counts").floats(),
                node.get("means").floats(),
                node.get("squaredLength").number(),
                (int) node.get("fingerprint").count(Integer.MAX_VALUE));
        require(
                seen.counts().length == seen.means().length
                        && (seen.counts().length == 0 || seen.counts().length == scaling.inverses.length)
                        && seen.squaredLength() >= 0,
                "what the model has seen does not match its scaling");
        return seen;
    }

    private static History history(JsonNode node) {
        StopReason reason = choice(node.get("stopReason"), StopReason.values(), StopReason::toString);
        return new History(
                (int) node.get("epochs").count(Integer.MAX_VALUE / 2),
                node.get("rows").count(1L << 53),
                reason);
    }

    private static Columns columns(JsonNode node, List<String> labels) {
        return switch (node.get("kind").text()) {
            case "dense" ->
                new Columns.Dense((int) node.get("width").count(Limits.SPARSE_COLUMNS), (int)
                        node.get("imageWidth").count(Integer.MAX_VALUE));
            case "indexed" ->
                new Columns.Indexed(
                        (int) node.get("width").count(Limits.SPARSE_COLUMNS),
                        node.get("weighted", false).flag() ? labels : List.of());
            case "table" -> table(node, labels);
            default -> throw node.get("kind").error("is unknown");
        };
    }

    private static Columns table(JsonNode node, List<String> labels) {
        List<Columns.Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (JsonNode column : node.get("table").items()) {
            Columns.Role role = choice(column.get("role"), Columns.Role.values(), Setting::word);
            boolean hasValues = role == Columns.Role.TEXT || role == Columns.Role.WORDS || role == Columns.Role.TIME;
            List<String> values =
                    hasValues ? column.get("text").texts() : role == Columns.Role.LABEL ? labels : List.of();
            if (hasValues && values.isEmpty()) {
                throw column.error("has a text column without values");
            }
            // Version 1 could give two columns one name, and had neither spellings nor origins.
            String name = column.get("name").text();
            while (!names.add(name)) {
                name += " (2)";
            }
            Columns.Spelling spelling =
                    choice(column.get("spelling", "tidied"), Columns.Spelling.values(), Setting::word);
            double origin =
                    role == Columns.Role.NUMBER ? column.get("origin", 0).number() : 0;
            Columns.Times times = role == Columns.Role.TIME ? times(column) : null;
            columns.add(new Columns.Column(name, role, values, spelling, origin, times));
        }
        boolean hasHeader = node.get("header").flag();
        String delimiter = node.get("delimiter", "").text();
        Boolean quotes = node.has("quotes") ? node.get("quotes").flag() : null;
        String encoding = node.get("encoding", "").text();
        return new Columns.Table(columns, hasHeader, new Columns.Dialect(delimiter, quotes, encoding));
    }

    private static Columns.Times times(JsonNode column) {
        return new Columns.Times(
                column.get("first").number(),
                column.get("last").number(),
                column.has("order") ? choice(column.get("order"), Columns.DateOrder.values(), Setting::word) : null);
    }

    private static <E extends Enum<E>> E choice(JsonNode node, E[] values, Function<E, String> spelling) {
        for (E value : values) {
            if (spelling.apply(value).equals(node.text())) {
                return value;
            }
        }
        throw node.error("is unknown");
    }

    private static Learned linear(JsonNode node, ModelSpec spec) {
        require(node.has("last") == spec.settings().isAveraged(), "the state does not match the rule");
        int planes = spec.classes().planes();
        int width = spec.scaling().width();
        long visits = node.get("visits").count(1L << 53);
        double factor = node.get("factor").number();
        if (!node.has("last")) {
            Weights weights = weights(node, planes, width);
            return new Learned.Linear(weights, factor, new LinearState(weights, UpdateSums.NONE, visits));
        }
        JsonNode state = node.get("last");
        LinearState last = new LinearState(
                weights(state, planes, width),
                new UpdateSums(
                        byColumn(state.get("late"), planes, width),
                        state.get("lateBias").doubles(planes)),
                visits);
        if (node.has("weights")) {
            return new Learned.Linear(weights(node, planes, width), factor, last);
        }
        Weights mean = new Weights(planes, width);
        System.arraycopy(node.get("bias").doubles(planes), 0, mean.bias, 0, planes);
        Format.computeMean(last, mean.values);
        mean.requireFinite();
        return new Learned.Linear(mean, factor, last);
    }

    private static Weights weights(JsonNode node, int planes, int width) {
        double[] values = byColumn(node.get("weights"), planes, width);
        Weights weights = new Weights(planes, width);
        System.arraycopy(node.get("bias").doubles(planes), 0, weights.bias, 0, planes);
        for (int i = 0; i < values.length; i++) {
            weights.values[i] = (float) values[i];
        }
        return weights;
    }

    /** Reads one list for each plane, and transposes them to the order of {@link Weights}, column by column. */
    private static double[] byColumn(JsonNode node, int planes, int width) {
        if (node.items().size() != planes) {
            throw node.error("has " + node.items().size() + " rows in place of " + planes);
        }
        List<double[]> byPlane =
                node.items().stream().map(row -> row.doubles(width)).toList();
        if (planes == 1) {
            return byPlane.get(0);
        }
        double[] all = new double[Capacity.of((long) planes * width)];
        for (int plane = 0; plane < planes; plane++) {
            double[] values = byPlane.get(plane);
            for (int column = 0; column < width; column++) {
                all[column * planes + plane] = values[column];
            }
        }
        return all;
    }

    private static Learned dual(JsonNode node, ModelSpec spec) {
        int planes = spec.classes().planes();
        SparseRows vectors = sparse(node.get("vectors"), spec.scaling().width());
        SparseRows coefficients = sparse(node.get("coefficients"), planes);
        double gamma = node.get("gamma").number();
        require(
                vectors.count() == coefficients.count() && gamma >= 0,
                "the support vectors do not match their coefficients");
        return new Learned.Dual(
                gamma,
                vectors,
                coefficients,
                node.get("bias").doubles(planes),
                node.get("factor").number());
    }

    private static SparseRows sparse(JsonNode node, int width) {
        List<JsonNode> rows = node.items();
        RowSource source = RowSource.of(rows.size(), width, (row, into) -> {
            JsonNode entries = rows.get(row);
            into.setEntries(
                    entries.get("at").indices(width), entries.get("values").floats());
        });
        return SparseRows.copyOf(source, new Workers(1));
    }
}
