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

/** Reads every released version of the model format. Memory follows what the file holds, never what it claims. */
public final class ModelReader {
    private static final Set<String> FLOAT_FIELDS =
            Set.of("fills", "centres", "inverses", "rarities", "counts", "means", "weights", "values");

    private ModelReader() {}

    public static TrainedModel read(String name, JsonParser json) throws IOException {
        JsonNode root =
                json.nextToken() == JsonToken.START_OBJECT ? JsonNode.read(json, "the model", FLOAT_FIELDS) : null;
        if (root == null || !root.has("format") || !root.get("format").text().equals(Format.NAME)) {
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
            throw root.wrong("is followed by more text");
        }
        Settings settings = settings(root.get("options"));

        List<String> names = root.get("classes").texts();
        Classes classes = new Classes(
                settings.get(Setting.POSITIVE).isEmpty()
                        ? names
                        : root.has("labels") ? root.get("labels").texts() : List.of(),
                settings.get(Setting.POSITIVE));
        require(!names.isEmpty() && classes.names.equals(names), "the classes are not distinct and in order");
        Columns columns = columns(root.get("input"), classes.labels);
        double margin =
                settings.learnsMargin() ? root.get("margin").number() : Math.max(0, settings.get(Setting.MARGIN));
        require(margin >= 0, "the margin is negative");
        Scaling scaling = scaling(root.get("scaling"), columns, settings.get(Setting.SCALE));
        History history = history(root.get("history"));
        // An earlier format gives the rows' length by its margin, and else it is taken to be the most that scaling
        // leaves.
        TrainingStatistics seen = root.has("seen")
                ? seen(root.get("seen"), scaling)
                : TrainingStatistics.of(
                        history.rows(),
                        settings.learnsMargin() && margin > 0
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

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    private static Settings settings(JsonNode node) {
        Settings settings = Settings.DEFAULTS;
        for (Map.Entry<String, JsonNode> option : node.fields().entrySet()) {
            settings = settings.parse(
                    Setting.named(option.getKey()), option.getValue().text());
        }
        if (!Set.copyOf(Format.optionKeys(settings)).equals(node.fields().keySet())) {
            throw node.wrong("does not list the options of such a model");
        }
        settings.check();
        return settings;
    }

    private static Calibration calibration(JsonNode node, Classes classes) {
        Calibration found = new Calibration(
                node.get("slope").number(),
                node.get("offset").number(),
                perClass(node, "gains", classes),
                perClass(node, "offsets", classes),
                perClass(node, "shares", classes),
                node.has("threshold") ? node.get("threshold").number() : -1,
                node.has("thresholdClass") ? (int) node.get("thresholdClass").count(classes.size() - 1) : 1);
        require(
                found.slope() >= 0
                        && classes.size() > 1
                        && found.shares().stream().allMatch(share -> share > 0),
                "the calibration does not suit the model");
        return found;
    }

    private static List<Double> perClass(JsonNode node, String name, Classes classes) {
        return node.has(name)
                ? Arrays.stream(node.get(name).doubles(classes.size())).boxed().toList()
                : List.of();
    }

    private static Scaling scaling(JsonNode node, Columns columns, Scale scale) {
        int rawWidth = columns.width();
        int[] kept = node.get("kept").indices(rawWidth);
        float[][] arrays = {
            node.get("fills").floats(),
            node.get("centres").floats(),
            node.get("inverses").floats()
        };
        for (float[] array : arrays) {
            require(
                    array.length == 0 || array.length == (kept.length == 0 ? rawWidth : kept.length),
                    "the scaling does not match the columns");
        }
        return new Scaling(
                rawWidth,
                scale,
                kept.length == 0 ? null : ColumnSet.of(kept, rawWidth),
                new WordWeights(
                        columns, node.has("rarities") ? node.get("rarities").floats() : new float[0]),
                arrays[0],
                arrays[1],
                arrays[2]);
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
        for (StopReason reason : StopReason.values()) {
            if (reason.toString().equals(node.get("stopReason").text())) {
                return new History(
                        (int) node.get("epochs").count(Integer.MAX_VALUE / 2),
                        node.get("rows").count(1L << 53),
                        reason);
            }
        }
        throw node.get("stopReason").wrong("is unknown");
    }

    private static Columns columns(JsonNode node, List<String> labels) {
        return switch (node.get("kind").text()) {
            case "dense" ->
                new Columns.Dense((int) node.get("width").count(Limits.SPARSE_COLUMNS), (int)
                        node.get("imageWidth").count(Integer.MAX_VALUE));
            case "indexed" ->
                new Columns.Indexed(
                        (int) node.get("width").count(Limits.SPARSE_COLUMNS),
                        node.has("weighted") && node.get("weighted").flag() ? labels : List.of());
            case "table" -> table(node, labels);
            default -> throw node.get("kind").wrong("is unknown");
        };
    }

    private static Columns table(JsonNode node, List<String> labels) {
        List<Columns.Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (JsonNode column : node.get("table").items()) {
            Columns.Role role = choice(column.get("role"), Columns.Role.values());
            boolean hasValues = role == Columns.Role.TEXT || role == Columns.Role.WORDS || role == Columns.Role.TIME;
            List<String> values =
                    hasValues ? column.get("text").texts() : role == Columns.Role.LABEL ? labels : List.of();
            if (hasValues && values.isEmpty()) {
                throw column.wrong("has a text column without values");
            }
            // Version 1 could give two columns one name, and had neither spellings nor origins.
            String name = column.get("name").text();
            while (!names.add(name)) {
                name += " (2)";
            }
            Columns.Spelling spelling = column.has("spelling")
                    ? choice(column.get("spelling"), Columns.Spelling.values())
                    : Columns.Spelling.TIDIED;
            columns.add(new Columns.Column(
                    name,
                    role,
                    values,
                    spelling,
                    role == Columns.Role.NUMBER && column.has("origin")
                            ? column.get("origin").number()
                            : 0,
                    role == Columns.Role.TIME ? times(column) : null));
        }
        return new Columns.Table(
                columns,
                node.get("header").flag(),
                new Columns.Dialect(
                        node.has("delimiter") ? node.get("delimiter").text() : "",
                        node.has("quotes") ? node.get("quotes").flag() : null,
                        node.has("encoding") ? node.get("encoding").text() : ""));
    }

    private static Columns.Times times(JsonNode column) {
        return new Columns.Times(
                column.get("first").number(),
                column.get("last").number(),
                column.has("order") ? choice(column.get("order"), Columns.DateOrder.values()) : null);
    }

    private static <E extends Enum<E>> E choice(JsonNode node, E[] values) {
        for (E value : values) {
            if (Setting.word(value).equals(node.text())) {
                return value;
            }
        }
        throw node.wrong("is unknown");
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
        LinearState last = new LinearState(
                weights(node.get("last"), planes, width), sums(node.get("last"), planes, width), visits);
        if (node.has("weights")) {
            return new Learned.Linear(weights(node, planes, width), factor, last);
        }
        Weights mean = new Weights(planes, width);
        System.arraycopy(node.get("bias").doubles(planes), 0, mean.bias, 0, planes);
        Format.writeMean(last, mean.values);
        mean.requireFinite();
        return new Learned.Linear(mean, factor, last);
    }

    private static Weights weights(JsonNode node, int planes, int width) {
        List<double[]> values = planes(node.get("weights"), planes, width);
        Weights weights = new Weights(planes, width);
        System.arraycopy(node.get("bias").doubles(planes), 0, weights.bias, 0, planes);
        double[] byColumn = byColumn(values);
        for (int i = 0; i < byColumn.length; i++) {
            weights.values[i] = (float) byColumn[i];
        }
        return weights;
    }

    private static UpdateSums sums(JsonNode node, int planes, int width) {
        return new UpdateSums(
                byColumn(planes(node.get("late"), planes, width)),
                node.get("lateBias").doubles(planes));
    }

    /** A file lists plane after plane, and {@link Weights} column after column. */
    private static double[] byColumn(List<double[]> planes) {
        if (planes.size() == 1) {
            return planes.get(0);
        }
        double[] all = new double[Capacity.of((long) planes.size() * planes.get(0).length)];
        for (int plane = 0; plane < planes.size(); plane++) {
            double[] own = planes.get(plane);
            for (int column = 0, i = plane; column < own.length; column++, i += planes.size()) {
                all[i] = own[column];
            }
        }
        return all;
    }

    private static List<double[]> planes(JsonNode node, int planes, int width) {
        if (node.items().size() != planes) {
            throw node.wrong("has " + node.items().size() + " rows in place of " + planes);
        }
        return node.items().stream().map(row -> row.doubles(width)).toList();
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
        return SparseRows.copyOf(
                RowSource.of(
                        rows.size(),
                        width,
                        (row, into) -> into.setEntries(
                                rows.get(row).get("at").indices(width),
                                rows.get(row).get("values").floats())),
                new Workers(1));
    }
}
