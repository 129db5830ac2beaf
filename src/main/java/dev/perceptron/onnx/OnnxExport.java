package dev.perceptron.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.perceptron.data.Columns;
import dev.perceptron.files.AtomicFile;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.Decision;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Exports a linear model as ONNX. The graph does the same operations as {@code predict}, each in the same precision.
 * The scaling is not folded into the weights, because that would round them and could change the class of a near tie.
 */
public final class OnnxExport {
    /** Keeps the file well below 2 GiB, the size limit of a protocol buffer. */
    private static final long MAX_WEIGHTS = 100_000_000;

    private static final List<AttributeProto> AXIS_1 = List.of(Graph.attribute("axis", 1));

    private final TrainedModel model;
    private final Decision decision;
    private final Weights weights;
    private final Graph graph = new Graph();

    private OnnxExport(TrainedModel model) {
        this.model = model;
        decision = new Decision(model);
        weights = ((Learned.Linear) model.learned()).weights();
    }

    /**
     * Writes a model to a file.
     *
     * @throws IllegalArgumentException if the model has a non-linear kernel, a free-text column or too many weights
     */
    public static void save(Model model, Path path) throws IOException {
        LinearModel linear = model.linearForm()
                .orElseThrow(() -> new IllegalArgumentException(
                        "only a linear model can be exported, and this one has a curved kernel"));
        if (model.columns() instanceof Columns.Table table) {
            refuseFreeText(table.columns());
        }
        OnnxExport export = new OnnxExport(TrainedModel.FRONT.unwrap(linear));
        if (export.weights.size() > MAX_WEIGHTS) {
            throw new IllegalArgumentException(
                    "the model has more than " + MAX_WEIGHTS + " weights, which is the limit for ONNX");
        }
        ModelProto.Builder onnx = export.build();
        onnx.addMetadataPropsBuilder()
                .setKey("classes")
                .setValue(jsonList(model.classes().size(), model.classes()::get));
        if (!(model.columns() instanceof Columns.Indexed)) {
            onnx.addMetadataPropsBuilder()
                    .setKey("features")
                    .setValue(jsonList(model.columns().width(), model.columns()::name));
        }
        AtomicFile.write(path, onnx.build()::writeTo);
    }

    private static void refuseFreeText(List<Columns.Column> columns) {
        StringJoiner names = new StringJoiner("', '", "'", "'").setEmptyValue("");
        StringJoiner ignored = new StringJoiner(",");
        for (int c = 0; c < columns.size(); c++) {
            String name = columns.get(c).name();
            if (columns.get(c).role() == Columns.Role.WORDS) {
                names.add(name);
                // Use the column's number if a shell or --ignore might split its name.
                ignored.add(name.matches("\\w+") ? name : Integer.toString(c + 1));
            }
        }
        if (names.length() > 0) {
            throw new IllegalArgumentException(
                    "ONNX cannot split the free text in " + names + " into words; a model of any other columns can be"
                            + " exported, so train with `ignore " + ignored + "`");
        }
    }

    private ModelProto.Builder build() {
        List<String> classes = model.spec().classes().names;
        String sums = graph.node(
                "Add",
                graph.node(
                        "MatMul",
                        graph.cast(features(), DataType.DOUBLE),
                        graph.cast(graph.matrix(weights.width, weights.planes, weights.values), DataType.DOUBLE)),
                graph.row(weights.bias));
        String scores = graph.node("Mul", sums, graph.row(model.unit()));
        String index = classIndex(scores);
        graph.output("label", graph.node("Gather", graph.strings(classes), index), DataType.STRING, 0);
        graph.output("scores", graph.cast(scores, DataType.FLOAT), DataType.FLOAT, weights.planes);
        Calibration calibration = model.calibration();
        if (calibration != null) {
            graph.output(
                    "probabilities",
                    graph.cast(probabilities(scores, calibration), DataType.FLOAT),
                    DataType.FLOAT,
                    classes.size());
        }
        graph.output("class_index", index, DataType.INT64, 0);
        return graph.model();
    }

    /**
     * Adds the input and its preprocessing (origins, column selection, missing values, centring), and returns the
     * floats that are multiplied by the weights. The input is double if an origin must be subtracted before rounding to
     * float.
     */
    private String features() {
        Columns columns = model.spec().columns();
        Scaling scaling = model.spec().scaling();
        Origins origins = new Origins(columns);
        String rows = graph.input("features", origins.exist() ? DataType.DOUBLE : DataType.FLOAT, columns.width());
        if (origins.exist()) {
            rows = graph.cast(graph.node("Sub", rows, graph.row(origins.all())), DataType.FLOAT);
        }
        if (!scaling.keepsAllColumns()) {
            rows = graph.node(
                    "Gather",
                    AXIS_1,
                    rows,
                    graph.integers(IntStream.range(0, scaling.width())
                            .map(scaling::rawColumn)
                            .toArray()));
        }
        if (scaling.fills.length > 0) {
            rows = graph.node(
                    "Where", graph.node("IsNaN", rows), graph.matrix(1, scaling.width(), scaling.fills), rows);
        }
        return scaling.centres.length == 0
                ? rows
                : graph.node("Sub", rows, graph.matrix(1, scaling.width(), scaling.centres));
    }

    /** Adds the nodes that choose the class, as {@link Decision} does. Both take the first class on a tie. */
    private String classIndex(String scores) {
        if (weights.planes == 1) {
            return graph.cast(
                    isAtLeast(scores, model.spec().classes().size() > 1 ? decision.cutoff : Double.POSITIVE_INFINITY),
                    DataType.INT64);
        }
        double[] bonuses = decision.bonuses.clone();
        if (decision.thresholdClass >= 0) {
            bonuses[decision.thresholdClass] = -Double.MAX_VALUE;
        }
        String best = graph.node(
                "ArgMax",
                List.of(Graph.attribute("axis", 1), Graph.attribute("keepdims", 0)),
                decision.byProbability ? affine(scores, decision.slopes, bonuses) : scores);
        if (decision.thresholdClass < 0) {
            return best;
        }
        String thresholdClass = graph.integers(decision.thresholdClass);
        String probability =
                graph.node("Gather", AXIS_1, probabilities(scores, model.requireCalibration()), thresholdClass);
        return graph.node("Where", isAtLeast(probability, decision.threshold), thresholdClass, best);
    }

    /** Adds the test {@code column >= bound} on a matrix of one column, and returns a boolean vector. */
    private String isAtLeast(String column, double bound) {
        return graph.node("Squeeze", graph.node("GreaterOrEqual", column, graph.row(bound)), graph.integers(1));
    }

    private String affine(String scores, double[] slopes, double[] offsets) {
        return graph.node("Add", graph.node("Mul", scores, graph.row(slopes)), graph.row(offsets));
    }

    /** Adds a softmax of the calibrated logits. With two classes, those are 0 and {@code slope * score + offset}. */
    private String probabilities(String scores, Calibration calibration) {
        String logits = weights.planes == 1
                ? graph.node("Gemm", scores, graph.row(0, calibration.slope()), graph.row(0, calibration.offset()))
                : affine(scores, decision.slopes, decision.softmax.offsets());
        return graph.node("Softmax", AXIS_1, logits);
    }

    private static String jsonList(int size, IntFunction<String> item) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeArray(IntStream.range(0, size).mapToObj(item).toArray(String[]::new), 0, size);
        }
        return text.toString();
    }
}
