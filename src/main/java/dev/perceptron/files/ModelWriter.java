package dev.perceptron.files;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.perceptron.data.Columns;
import dev.perceptron.learn.ModelState;
import dev.perceptron.rows.SparseRows;
import dev.perceptron.rows.Weights;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes the current version of the model format, which {@code docs/formats.md} describes. */
final class ModelWriter {
    private final JsonGenerator json;

    ModelWriter(JsonGenerator json) {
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

    void write(ModelState model) throws IOException {
        json.writeStartObject();
        json.writeStringField("format", ModelFile.FORMAT);
        json.writeNumberField("version", ModelFile.VERSION);
        strings("classes", model.classes());
        json.writeObjectFieldStart("options");
        for (Map.Entry<String, String> option : model.options().toMap().entrySet()) {
            json.writeStringField(option.getKey(), option.getValue());
        }
        json.writeEndObject();
        json.writeObjectFieldStart("history");
        json.writeNumberField("epochs", model.history().epochs());
        json.writeNumberField("rows", model.history().rows());
        json.writeStringField("stopReason", model.history().stopReason().toString());
        json.writeEndObject();
        columns(model.columns());
        scaling(model.inputs());
        if (model.learned() instanceof ModelState.Linear linear) {
            linear(linear);
        } else {
            dual((ModelState.Dual) model.learned());
        }
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private void columns(Columns columns) throws IOException {
        json.writeObjectFieldStart("input");
        if (columns instanceof Columns.Table table) {
            json.writeStringField("kind", "table");
            json.writeBooleanField("header", table.hasHeader());
            json.writeArrayFieldStart("table");
            for (Columns.Column column : table.columns()) {
                json.writeStartObject();
                json.writeStringField("name", column.name());
                json.writeStringField("role", column.role().name().toLowerCase(Locale.ROOT));
                if (column.role() == Columns.Role.TEXT) {
                    strings("text", column.values());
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

    private void scaling(ModelState.Inputs inputs) throws IOException {
        json.writeObjectFieldStart("scaling");
        json.writeFieldName("kept");
        json.writeArray(inputs.kept(), 0, inputs.kept().length);
        floats("fills", inputs.fills());
        floats("centres", inputs.centres());
        floats("inverses", inputs.inverses());
        json.writeEndObject();
    }

    private void linear(ModelState.Linear linear) throws IOException {
        json.writeObjectFieldStart("linear");
        json.writeNumberField("visits", linear.visits());
        json.writeNumberField("factor", linear.factor());
        weights(linear.weights());
        if (linear.last() != null) {
            json.writeObjectFieldStart("last");
            weights(linear.last());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void weights(Weights weights) throws IOException {
        doubles("bias", weights.bias);
        json.writeArrayFieldStart("weights");
        for (int plane = 0; plane < weights.planes; plane++) {
            floats(weights.values, plane, weights.size(), weights.planes);
        }
        json.writeEndArray();
        if (weights.keepsLate()) {
            doubles("lateBias", weights.lateBias);
            json.writeArrayFieldStart("late");
            for (int plane = 0; plane < weights.planes; plane++) {
                doubles(weights.late, plane, weights.planes);
            }
            json.writeEndArray();
        }
    }

    private void dual(ModelState.Dual dual) throws IOException {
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
            json.writeArray(rows.columns(), from, rows.entries(row));
            json.writeFieldName("values");
            floats(rows.values(), from, from + rows.entries(row), 1);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void strings(String name, List<String> strings) throws IOException {
        json.writeFieldName(name);
        json.writeArray(strings.toArray(new String[0]), 0, strings.size());
    }

    private void floats(String name, float[] values) throws IOException {
        json.writeFieldName(name);
        floats(values, 0, values.length, 1);
    }

    /** Whole numbers, zeros above all, are written without a fraction. */
    private void floats(float[] values, int from, int to, int stride) throws IOException {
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
