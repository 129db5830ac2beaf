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
 * A linear model as ONNX. The graph takes the same steps as {@code predict}, each in the same precision. Folding the scaling into the
 * weights would round them, and so decide ties differently.
 */
public final class OnnxExport {
    /** An ONNX file holds under 2 GiB. */
    private static final long MOST_WEIGHTS = 100_000_000;

    private static final List<AttributeProto> ALONG_ROWS = List.of(Graph.attribute("axis", 1));

    private final TrainedModel model;
    private final Decision decision;
    private final Weights weights;
    private final Graph graph = new Graph();

    private OnnxExport(TrainedModel model) {
        this.model = model;
        decision = new Decision(model);
        weights = ((Learned.Linear) model.learned()).weights();
    }

    /** Writes a model, or throws {@link IllegalArgumentException} with the reason why it cannot be. */
    public static void save(Model model, Path path) throws IOException {
        LinearModel linear = model.linearForm()
                .orElseThrow(() -> new IllegalArgumentException(
                        "only a linear model can be exported, and this one has a curved kernel"));
        if (model.columns() instanceof Columns.Table table) {
            refuseFreeText(table.columns());
        }
        OnnxExport export = new OnnxExport(TrainedModel.FRONT.unwrap(linear));
        if (export.weights.size() > MOST_WEIGHTS) {
            throw new IllegalArgumentException(
                    "the model has more than " + MOST_WEIGHTS + " weights, which is the limit for ONNX");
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
                // A name that a shell or the option would split is given as the column's number.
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
        String sums = graph.step(
                "Add",
                graph.step(
                        "MatMul",
                        graph.cast(features(), DataType.DOUBLE),
                        graph.cast(graph.matrix(weights.width, weights.planes, weights.values), DataType.DOUBLE)),
                graph.matrix(1, weights.bias));
        String scores = graph.step("Mul", sums, graph.matrix(1, model.unit()));
        String index = classIndex(scores);
        graph.output("label", graph.step("Gather", graph.texts(classes), index), DataType.STRING, 0);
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

    /** Returns the input as the floats that meet the weights. It is doubles if an origin must be subtracted before rounding. */
    private String features() {
        Columns columns = model.spec().columns();
        Scaling scaling = model.spec().scaling();
        Origins origins = new Origins(columns);
        String rows = graph.input("features", origins.exist() ? DataType.DOUBLE : DataType.FLOAT, columns.width());
        if (origins.exist()) {
            rows = graph.cast(graph.step("Sub", rows, graph.matrix(1, origins.all())), DataType.FLOAT);
        }
        if (!scaling.keepsAllColumns()) {
            rows = graph.step(
                    "Gather",
                    ALONG_ROWS,
                    rows,
                    graph.integers(IntStream.range(0, scaling.width())
                            .map(scaling::rawColumn)
                            .toArray()));
        }
        if (scaling.fills.length > 0) {
            rows = graph.step(
                    "Where", graph.step("IsNaN", rows), graph.matrix(1, scaling.width(), scaling.fills), rows);
        }
        return scaling.centres.length == 0
                ? rows
                : graph.step("Sub", rows, graph.matrix(1, scaling.width(), scaling.centres));
    }

    /** Takes the steps of a {@link Decision}. {@code ArgMax} takes the first of the highest, as that does. */
    private String classIndex(String scores) {

        if (weights.planes == 1) {
            return graph.cast(
                    reaches(scores, model.spec().classes().size() > 1 ? decision.cutoff : Double.POSITIVE_INFINITY),
                    DataType.INT64);
        }
        double[] bonuses = decision.bonuses.clone();
        if (decision.thresholdClass >= 0) {
            bonuses[decision.thresholdClass] = -Double.MAX_VALUE;
        }
        String best = graph.step(
                "ArgMax",
                List.of(Graph.attribute("axis", 1), Graph.attribute("keepdims", 0)),
                decision.byProbability ? affine(scores, decision.slopes, bonuses) : scores);
        if (decision.thresholdClass < 0) {
            return best;
        }
        String chosen = graph.integers(decision.thresholdClass);
        String probability =
                graph.step("Gather", ALONG_ROWS, probabilities(scores, model.requireCalibration()), chosen);
        return graph.step("Where", reaches(probability, decision.threshold), chosen, best);
    }

    /** Returns whether each value of a matrix of one column is at least {@code least}. */
    private String reaches(String column, double least) {
        return graph.step("Squeeze", graph.step("GreaterOrEqual", column, graph.matrix(1, least)), graph.integers(1));
    }

    private String affine(String scores, double[] slopes, double[] added) {
        return graph.step("Add", graph.step("Mul", scores, graph.matrix(1, slopes)), graph.matrix(1, added));
    }

    /** Of two classes, the first has the logit 0. */
    private String probabilities(String scores, Calibration calibration) {
        String logits = weights.planes == 1
                ? graph.step(
                        "Gemm",
                        scores,
                        graph.matrix(1, 0, calibration.slope()),
                        graph.matrix(1, 0, calibration.offset()))
                : affine(scores, decision.slopes, decision.softmax.offsets());
        return graph.step("Softmax", ALONG_ROWS, logits);
    }

    private static String jsonList(int size, IntFunction<String> item) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeArray(IntStream.range(0, size).mapToObj(item).toArray(String[]::new), 0, size);
        }
        return text.toString();
    }
}
