package dev.perceptron.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.perceptron.data.Columns;
import dev.perceptron.files.AtomicFile;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A linear model as ONNX. It computes in double, since a column far from 0 would cancel in float once its centre is in the bias. */
public final class OnnxExport {
    /** An ONNX file holds under 2 GiB. */
    private static final long MOST_WEIGHTS = 100_000_000;

    private static final List<AttributeProto> ALONG_ROWS = List.of(Graph.attribute("axis", 1));

    private final LinearModel model;
    private final Graph graph = new Graph();

    private OnnxExport(LinearModel model) {
        this.model = model;
    }

    /** Writes a model, or throws {@link IllegalArgumentException} with the reason why it cannot be. */
    public static void save(Model model, Path path) throws IOException {
        LinearModel linear = model.linearForm()
                .orElseThrow(() -> new IllegalArgumentException(
                        "only a linear model can be exported, and this one has a curved kernel"));
        if (model.columns() instanceof Columns.Table table
                && table.columns().stream().anyMatch(column -> column.role() == Columns.Role.WORDS)) {
            throw new IllegalArgumentException(
                    "a model of free text cannot be exported, since ONNX cannot split words as it does");
        } else if ((long) model.planes() * model.columns().width() > MOST_WEIGHTS) {
            throw new IllegalArgumentException(
                    "the model has more than " + MOST_WEIGHTS + " weights, which is the limit for ONNX");
        }
        ModelProto.Builder onnx = new OnnxExport(linear).build();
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

    private ModelProto.Builder build() {
        String scores = scores();
        graph.output("label", label(scores), DataType.STRING, 0);
        graph.output("scores", graph.cast(scores, DataType.FLOAT), DataType.FLOAT, model.planes());
        model.calibration()
                .ifPresent(calibration -> graph.output(
                        "probabilities",
                        graph.cast(probabilities(scores, calibration), DataType.FLOAT),
                        DataType.FLOAT,
                        model.classes().size()));
        return graph.model();
    }

    private String scores() {
        int width = model.columns().width();
        int planes = model.planes();
        String features = graph.input("features", width);
        String rows = graph.cast(features, DataType.DOUBLE);
        if (model.fills().length > 0) {
            rows = graph.step("Where", graph.step("IsNaN", features), graph.matrix(1, model.fills()), rows);
        }
        double[] weights = IntStream.range(0, planes)
                .mapToObj(model::weights)
                .flatMapToDouble(Arrays::stream)
                .toArray();
        double[] bias = IntStream.range(0, planes).mapToDouble(model::bias).toArray();
        return graph.step(
                "Gemm",
                List.of(Graph.attribute("transB", 1)),
                rows,
                graph.matrix(planes, weights),
                graph.matrix(1, bias));
    }

    /** Of two classes, the second comes first here, since it wins a tie. */
    private String label(String scores) {
        List<String> classes = new ArrayList<>(model.classes());
        String leads = scores;
        if (model.planes() == 1) {
            classes = List.of(classes.get(classes.size() - 1), classes.get(0));
            Calibration calibration =
                    model.calibration().filter(own -> own.threshold() >= 0).orElse(null);
            leads = calibration == null
                    ? spread(scores, 1, 0, 0, 0)
                    : spread(
                            scores,
                            calibration.slope(),
                            0,
                            calibration.offset(),
                            Math.log(calibration.threshold() / (1 - calibration.threshold())));
        }
        String best = graph.step("ArgMax", List.of(Graph.attribute("axis", 1), Graph.attribute("keepdims", 0)), leads);
        return graph.step("Gather", graph.texts(classes), best);
    }

    private String probabilities(String scores, Calibration calibration) {
        return graph.step(
                "Softmax",
                ALONG_ROWS,
                model.planes() == 1
                        ? spread(scores, 0, calibration.slope(), 0, calibration.offset())
                        : graph.step("Mul", scores, graph.matrix(1, calibration.slope())));
    }

    /** Turns the one score of two classes into two columns, each with its slope and offset. */
    private String spread(
            String score, double firstSlope, double secondSlope, double firstOffset, double secondOffset) {
        return graph.step(
                "Gemm", score, graph.matrix(1, firstSlope, secondSlope), graph.matrix(1, firstOffset, secondOffset));
    }

    private static String jsonList(int size, IntFunction<String> item) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
            json.writeArray(IntStream.range(0, size).mapToObj(item).toArray(String[]::new), 0, size);
        }
        return text.toString();
    }
}
