package dev.perceptron.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.perceptron.data.Columns;
import dev.perceptron.data.Limits;
import dev.perceptron.learn.History;
import dev.perceptron.learn.ModelState;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.StopReason;
import dev.perceptron.rows.RowSource;
import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.Weights;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads every released version of the model format. Memory follows what the file holds, never what it claims. */
final class ModelReader {
    private static final Set<String> FLOAT_FIELDS = Set.of("fills", "centres", "inverses", "weights", "values");

    private ModelReader() {}

    static ModelState read(String name, JsonParser json) throws IOException {
        JsonNode root =
                json.nextToken() == JsonToken.START_OBJECT ? JsonNode.read(json, "the model", FLOAT_FIELDS) : null;
        if (root == null || !root.has("format") || !root.get("format").text().equals(ModelFile.FORMAT)) {
            throw new BadFileException(name, "this is not a model; the model comes first, then the data");
        }
        long version = root.get("version").count(Integer.MAX_VALUE);
        if (version != ModelFile.VERSION) {
            throw new BadFileException(
                    name,
                    "the model has format version " + version + ", and this release reads version " + ModelFile.VERSION
                            + "; use a newer release");
        }
        if (json.nextToken() != null) {
            throw root.wrong("is followed by more text");
        }
        Options options = Options.defaults();
        for (Map.Entry<String, JsonNode> option : root.get("options").fields().entrySet()) {
            options = options.with(
                    Option.named(option.getKey()), option.getValue().text());
        }
        if (!options.toMap().keySet().equals(root.get("options").fields().keySet())) {
            throw root.get("options").wrong("does not list the options of such a model");
        }
        Columns columns = columns(root.get("input"));
        JsonNode scaling = root.get("scaling");
        ModelState.Inputs inputs = new ModelState.Inputs(
                scaling.get("kept").indices(columns.width()),
                scaling.get("fills").floats(),
                scaling.get("centres").floats(),
                scaling.get("inverses").floats());
        int width = inputs.kept().length == 0 ? columns.width() : inputs.kept().length;
        ModelState.Learned learned =
                root.has("dual") ? dual(root.get("dual"), width) : linear(root.get("linear"), width);
        return new ModelState(
                columns, root.get("classes").texts(), options, history(root.get("history")), inputs, learned);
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

    private static Columns columns(JsonNode node) {
        return switch (node.get("kind").text()) {
            case "dense" ->
                new Columns.Dense((int) node.get("width").count(Limits.SPARSE_COLUMNS), (int)
                        node.get("imageWidth").count(Integer.MAX_VALUE));
            case "indexed" -> new Columns.Indexed((int) node.get("width").count(Limits.SPARSE_COLUMNS));
            case "table" -> table(node);
            default -> throw node.get("kind").wrong("is unknown");
        };
    }

    private static Columns table(JsonNode node) {
        List<Columns.Column> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (JsonNode column : node.get("table").items()) {
            Columns.Role role = role(column.get("role"));
            List<String> values = role == Columns.Role.TEXT ? column.get("text").texts() : List.of();
            if (!names.add(column.get("name").text()) || (role == Columns.Role.TEXT && values.isEmpty())) {
                throw column.wrong("has a column twice, or a text column without values");
            }
            columns.add(new Columns.Column(column.get("name").text(), role, values));
        }
        return new Columns.Table(columns, node.get("header").flag());
    }

    private static Columns.Role role(JsonNode node) {
        for (Columns.Role role : Columns.Role.values()) {
            if (role.name().toLowerCase(Locale.ROOT).equals(node.text())) {
                return role;
            }
        }
        throw node.wrong("is unknown");
    }

    private static ModelState.Linear linear(JsonNode node, int width) {
        Weights weights = weights(node, width, false);
        Weights last = node.has("last") ? weights(node.get("last"), width, true) : null;
        if (last != null && last.planes != weights.planes) {
            throw node.get("last").wrong("has another number of planes");
        }
        return new ModelState.Linear(
                weights, node.get("factor").number(), last, node.get("visits").count(1L << 53));
    }

    private static Weights weights(JsonNode node, int width, boolean withLate) {
        int planes = node.get("bias").doubles().length;
        List<double[]> values = planes(node.get("weights"), planes, width);
        List<double[]> late = withLate ? planes(node.get("late"), planes, width) : List.of();
        Weights weights = new Weights(planes, width, withLate);
        for (int plane = 0; plane < planes; plane++) {
            weights.bias[plane] = node.get("bias").doubles()[plane];
            weights.lateBias[plane] = withLate ? node.get("lateBias").doubles(planes)[plane] : 0;
            for (int column = 0; column < width; column++) {
                weights.values[column * planes + plane] = (float) values.get(plane)[column];
                if (withLate) {
                    weights.late[column * planes + plane] = late.get(plane)[column];
                }
            }
        }
        return weights;
    }

    private static List<double[]> planes(JsonNode node, int planes, int width) {
        if (node.items().size() != planes) {
            throw node.wrong("has " + node.items().size() + " rows in place of " + planes);
        }
        return node.items().stream().map(row -> row.doubles(width)).toList();
    }

    private static ModelState.Dual dual(JsonNode node, int width) {
        double[] bias = node.get("bias").doubles();
        return new ModelState.Dual(
                node.get("gamma").number(),
                sparse(node.get("vectors"), width),
                sparse(node.get("coefficients"), bias.length),
                bias,
                node.get("factor").number());
    }

    private static SparseRows sparse(JsonNode node, int width) {
        List<JsonNode> rows = node.items();
        return SparseRows.copyOf(RowSource.of(
                rows.size(),
                width,
                (row, into) -> into.setEntries(
                        rows.get(row).get("at").indices(width),
                        rows.get(row).get("values").floats())));
    }
}
