package dev.perceptron.internal.modelfile;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.predict.TrainedModel;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.OptionText;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.Option;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Writes the current version of the model format, which {@code docs/formats.md} describes. */
public final class ModelWriter {
    private final JsonGenerator json;

    public ModelWriter(JsonGenerator json) {
        this.json = json.setPrettyPrinter(new LinePerField());
    }

    /** Starts a line for each field of the two outer objects: enough to read, and to locate damage. */
    private static final class LinePerField extends MinimalPrettyPrinter {
        private static final long serialVersionUID = 1;

        @Override
        public void writeObjectEntrySeparator(JsonGenerator json) throws IOException {
            int depth = json.getOutputContext().getNestingDepth();
            json.writeRaw(depth == 1 ? ",\n" : depth == 2 ? ",\n  " : ",");
        }
    }

    public void write(TrainedModel model) throws IOException {
        ModelSpec spec = model.spec();
        json.writeStartObject();
        json.writeStringField("format", Format.NAME);
        json.writeNumberField("version", Format.VERSION);
        strings("classes", spec.classes().names);
        if (!spec.settings().positive().isEmpty()) {
            strings("labels", spec.classes().labels);
        }
        json.writeObjectFieldStart("options");
        for (String key : Format.optionKeys(spec.settings())) {
            json.writeStringField(key, readable(spec.settings().text(Option.named(key))));
        }
        json.writeEndObject();
        json.writeObjectFieldStart("history");
        json.writeNumberField("epochs", model.history().epochs());
        json.writeNumberField("rows", model.history().rows());
        json.writeStringField("stopReason", model.history().stopReason().toString());
        json.writeEndObject();
        if (spec.settings().learnsMargin()) {
            json.writeNumberField("margin", spec.margin());
        }
        if (model.calibration() != null) {
            calibration(model.calibration());
        }
        columns(spec.columns());
        scaling(spec.scaling());
        if (model.learned() instanceof Learned.Linear linear) {
            linear(linear);
        } else {
            dual((Learned.Dual) model.learned());
        }
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private void calibration(Calibration calibration) throws IOException {
        json.writeObjectFieldStart("calibration");
        json.writeNumberField("slope", calibration.slope());
        json.writeNumberField("offset", calibration.offset());
        if (calibration.threshold() >= 0) {
            json.writeNumberField("threshold", calibration.threshold());
        }
        json.writeEndObject();
    }

    private void columns(Columns columns) throws IOException {
        json.writeObjectFieldStart("input");
        if (columns instanceof Columns.Table table) {
            json.writeStringField("kind", "table");
            json.writeBooleanField("header", table.hasHeader());
            json.writeArrayFieldStart("table");
            for (Columns.Column column : table.columns()) {
                json.writeStartObject();
                json.writeStringField("name", readable(column.name()));
                json.writeStringField("role", OptionText.of(column.role()));
                if (column.role() == Columns.Role.TEXT || column.role() == Columns.Role.WORDS) {
                    strings("text", column.values());
                }
                if (column.role() == Columns.Role.TEXT || column.role() == Columns.Role.LABEL) {
                    json.writeStringField("spelling", OptionText.of(column.spelling()));
                }
                if (column.origin() != 0) {
                    json.writeNumberField("origin", column.origin());
                }
                json.writeEndObject();
            }
            json.writeEndArray();
        } else {
            json.writeStringField("kind", columns instanceof Columns.Dense ? "dense" : "indexed");
            json.writeNumberField("width", columns.width());
            if (columns instanceof Columns.Dense dense) {
                json.writeNumberField("imageWidth", dense.imageWidth());
            }
        }
        json.writeEndObject();
    }

    private void scaling(Scaling scaling) throws IOException {
        json.writeObjectFieldStart("scaling");
        json.writeArrayFieldStart("kept");
        for (int column = 0; column < scaling.width() && !scaling.keepsAllColumns(); column++) {
            json.writeNumber(scaling.rawColumn(column));
        }
        json.writeEndArray();
        if (scaling.words.exist()) {
            floats("rarities", scaling.words.rarities);
        }
        floats("fills", scaling.fills);
        floats("centres", scaling.centres);
        floats("inverses", scaling.inverses);
        json.writeEndObject();
    }

    private void linear(Learned.Linear linear) throws IOException {
        json.writeObjectFieldStart("linear");
        json.writeNumberField("visits", linear.last().visits);
        json.writeNumberField("factor", linear.factor());
        int size = linear.weights().size();
        if (size >= PackedNumbers.LONG_LIST
                && linear.last().keepsMean()
                && Arrays.equals(
                        linear.weights().values, 0, size, Format.writeMean(linear.last(), new float[size]), 0, size)) {
            doubles("bias", linear.weights().bias);
        } else {
            weights(linear.weights(), UpdateSums.NONE);
        }
        if (linear.last().keepsMean()) {
            json.writeObjectFieldStart("last");
            weights(linear.last().weights, linear.last().timeWeightedUpdates);
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void weights(Weights weights, UpdateSums timeWeighted) throws IOException {
        doubles("bias", weights.bias);
        json.writeArrayFieldStart("weights");
        for (int plane = 0; plane < weights.planes; plane++) {
            floats(weights.values, plane, weights.size(), weights.planes);
        }
        json.writeEndArray();
        if (timeWeighted.areKept()) {
            doubles("lateBias", timeWeighted.bias);
            json.writeArrayFieldStart("late");
            for (int plane = 0; plane < weights.planes; plane++) {
                doubles(timeWeighted.values, plane, weights.planes);
            }
            json.writeEndArray();
        }
    }

    private void dual(Learned.Dual dual) throws IOException {
        json.writeObjectFieldStart("dual");
        json.writeNumberField("gamma", dual.gamma());
        json.writeNumberField("factor", dual.factor());
        doubles("bias", dual.bias());
        sparse("vectors", dual.vectors());
        sparse("coefficients", dual.coefficients());
        json.writeEndObject();
    }

    private void sparse(String name, SparseRows rows) throws IOException {
        json.writeArrayFieldStart(name);
        for (int row = 0; row < rows.count(); row++) {
            int from = rows.firstValue(row);
            json.writeStartObject();
            json.writeFieldName("at");
            json.writeArray(rows.columns(), rows.firstColumn(row), rows.entries(row));
            json.writeFieldName("values");
            floats(rows.values(), from, from + rows.entries(row), 1);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void strings(String name, List<String> strings) throws IOException {
        json.writeArrayFieldStart(name);
        for (String text : strings) {
            json.writeString(readable(text));
        }
        json.writeEndArray();
    }

    /** Refuses a text that the reader would refuse, so that no model is saved that cannot be opened. */
    private static String readable(String text) {
        if (text.length() > Limits.MODEL_TEXT) {
            throw new IllegalArgumentException("a class, a name or an option of the model is longer than the limit of "
                    + Limits.MODEL_TEXT + " characters");
        }
        return text;
    }

    private void floats(String name, float[] values) throws IOException {
        json.writeFieldName(name);
        floats(values, 0, values.length, 1);
    }

    /** Whole numbers, zeros above all, are written without a fraction. */
    private void floats(float[] values, int from, int to, int stride) throws IOException {
        if ((to - from) / stride >= PackedNumbers.LONG_LIST) {
            double[] numbers = new double[(to - from - 1) / stride + 1];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = values[from + i * stride];
            }
            PackedNumbers.write(json, numbers);
            return;
        }
        json.writeStartArray();
        for (int i = from; i < to; i += stride) {
            if (Math.abs(values[i]) < 1e7 && values[i] == (float) (int) values[i]) {
                json.writeNumber((int) values[i]);
            } else {
                json.writeNumber(values[i]);
            }
        }
        json.writeEndArray();
    }

    private void doubles(String name, double[] values) throws IOException {
        json.writeFieldName(name);
        doubles(values, 0, 1);
    }

    private void doubles(double[] values, int from, int stride) throws IOException {
        if (values.length / stride >= PackedNumbers.LONG_LIST) {
            double[] numbers = new double[values.length / stride];
            for (int i = 0; i < numbers.length; i++) {
                numbers[i] = values[from + i * stride];
            }
            PackedNumbers.write(json, numbers);
            return;
        }
        json.writeStartArray();
        for (int i = from; i < values.length; i += stride) {
            if (Math.abs(values[i]) < 1e15 && values[i] == (double) (long) values[i]) {
                json.writeNumber((long) values[i]);
            } else {
                json.writeNumber(values[i]);
            }
        }
        json.writeEndArray();
    }
}
