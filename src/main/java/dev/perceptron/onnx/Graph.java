package dev.perceptron.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;

/** A builder of an ONNX graph. Methods that add an input, a constant or a node return the name of its tensor. */
final class Graph {
    private static final int OPERATOR_SET = 17;
    private static final int FORMAT_VERSION = 8;

    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("perceptron");

    String input(String name, DataType type, int width) {
        graph.addInput(valueInfo(name, type, width));
        return name;
    }

    /** Declares a tensor as a graph output of shape {@code [rows, width]}, or {@code [rows]} if {@code width} is 0. */
    void output(String name, String result, DataType type, int width) {
        graph.addNode(
                NodeProto.newBuilder().setOpType("Identity").addInput(result).addOutput(name));
        graph.addOutput(valueInfo(name, type, width));
    }

    private static ValueInfoProto.Builder valueInfo(String name, DataType type, int width) {
        ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
        TensorShapeProto.Builder shape = value.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(type.getNumber())
                .getShapeBuilder();
        shape.addDimBuilder().setDimParam("rows");
        if (width > 0) {
            shape.addDimBuilder().setDimValue(width);
        }
        return value;
    }

    /** Adds a constant matrix of doubles with one row, which ONNX broadcasts over the rows of the input. */
    String row(double... values) {
        ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asDoubleBuffer().put(values);
        return constant(DataType.DOUBLE)
                .addDims(1)
                .addDims(values.length)
                .setRawData(ByteString.copyFrom(bytes))
                .getName();
    }

    /** Adds a constant matrix of the first {@code rows * columns} floats, in row-major order. */
    String matrix(int rows, int columns, float[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * rows * columns).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values, 0, rows * columns);
        return constant(DataType.FLOAT)
                .addDims(rows)
                .addDims(columns)
                .setRawData(ByteString.copyFrom(bytes))
                .getName();
    }

    String integers(int... values) {
        TensorProto.Builder constant = constant(DataType.INT64).addDims(values.length);
        IntStream.of(values).forEach(constant::addInt64Data);
        return constant.getName();
    }

    String strings(List<String> values) {
        return constant(DataType.STRING)
                .addDims(values.size())
                .addAllStringData(values.stream().map(ByteString::copyFromUtf8).toList())
                .getName();
    }

    private TensorProto.Builder constant(DataType type) {
        String name = "constant" + graph.getInitializerCount();
        return graph.addInitializerBuilder().setName(name).setDataType(type.getNumber());
    }

    String node(String operator, String... inputs) {
        return node(operator, List.of(), inputs);
    }

    String node(String operator, List<AttributeProto> attributes, String... inputs) {
        String result = operator + graph.getNodeCount();
        graph.addNode(NodeProto.newBuilder()
                .setOpType(operator)
                .addAllInput(List.of(inputs))
                .addOutput(result)
                .addAllAttribute(attributes));
        return result;
    }

    String cast(String input, DataType type) {
        return node("Cast", List.of(attribute("to", type.getNumber())), input);
    }

    static AttributeProto attribute(String name, long value) {
        return AttributeProto.newBuilder()
                .setName(name)
                .setType(AttributeProto.AttributeType.INT)
                .setI(value)
                .build();
    }

    ModelProto.Builder model() {
        ModelProto.Builder model = ModelProto.newBuilder()
                .setIrVersion(FORMAT_VERSION)
                .setProducerName("perceptron")
                .setGraph(graph);
        model.addOpsetImportBuilder().setVersion(OPERATOR_SET);
        return model;
    }
}
