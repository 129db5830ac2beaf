package dev.perceptron.internal.model.file;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.features.TrainingStatistics;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.SparseRows;
import dev.perceptron.learn.Calibration;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Writes the current version of the model format, which {@code docs/formats.md} describes. */
public final class ModelWriter {
    private final JsonGenerator json;

    public ModelWriter(JsonGenerator json) {
        this.json = json.setPrettyPrinter(new LinePerField());
    }

    /** Starts a new line for each field of the two outer levels, which keeps the file readable and errors locatable. */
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
        if (!spec.settings().get(Setting.POSITIVE).isEmpty()) {
            strings("labels", spec.classes().labels);
        }
        json.writeObjectFieldStart("options");
        for (Map.Entry<String, String> option : spec.settings().toMap().entrySet()) {
            json.writeStringField(option.getKey(), checkLength(option.getValue()));
        }
        json.writeEndObject();
        json.writeObjectFieldStart("history");
        json.writeNumberField("epochs", model.history().epochs());
        json.writeNumberField("rows", model.history().rows());
        json.writeStringField("stopReason", model.history().stopReason().toString());
        json.writeEndObject();
        if (spec.settings().hasAutoMargin()) {
            json.writeNumberField("margin", spec.margin());
        }
        if (model.calibration() != null) {
            calibration(model.calibration());
        }
        columns(spec.columns());
        seen(spec.seen());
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
        perClass("gains", calibration.gains());
        perClass("offsets", calibration.offsets());
        perClass("shares", calibration.shares());
        if (calibration.threshold() >= 0) {
            json.writeNumberField("threshold", calibration.threshold());
            json.writeNumberField("thresholdClass", calibration.thresholdClass());
        }
        json.writeEndObject();
    }

    private void perClass(String name, List<Double> values) throws IOException {
        if (!values.isEmpty()) {
            json.writeFieldName(name);
            numbers(values.size(), values::get, false);
        }
    }

    private void columns(Columns columns) throws IOException {
        json.writeObjectFieldStart("input");
        if (columns instanceof Columns.Table table) {
            json.writeStringField("kind", "table");
            json.writeBooleanField("header", table.hasHeader());
            optional("delimiter", table.dialect().delimiter());
            optional("quotes", table.dialect().quotes());
            optional("encoding", table.dialect().encoding());
            json.writeArrayFieldStart("table");
            for (Columns.Column column : table.columns()) {
                column(column);
            }
            json.writeEndArray();
        } else {
            json.writeStringField("kind", columns instanceof Columns.Dense ? "dense" : "indexed");
            json.writeNumberField("width", columns.width());
            if (columns instanceof Columns.Dense dense) {
                json.writeNumberField("imageWidth", dense.imageWidth());
            } else if (columns instanceof Columns.Indexed indexed
                    && !indexed.weightedLabels().isEmpty()) {
                json.writeBooleanField("weighted", true);
            }
        }
        json.writeEndObject();
    }

    /** Writes text or a boolean, unless it is null or empty. */
    private void optional(String name, @Nullable Object value) throws IOException {
        if (value != null && !value.equals("")) {
            json.writeObjectField(name, value);
        }
    }

    private void column(Columns.Column column) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", checkLength(column.name()));
        json.writeStringField("role", Setting.word(column.role()));
        if (column.features() > 0 && !column.values().isEmpty()) {
            strings("text", column.values());
        }
        if (column.role() == Columns.Role.TEXT
                || column.role() == Columns.Role.WORDS
                || column.role() == Columns.Role.LABEL) {
            json.writeStringField("spelling", Setting.word(column.spelling()));
        }
        if (column.origin() != 0) {
            json.writeNumberField("origin", column.origin());
        }
        Columns.Times times = column.times();
        if (times != null) {
            json.writeNumberField("first", times.first());
            json.writeNumberField("last", times.last());
            if (times.order() != null) {
                json.writeStringField("order", Setting.word(times.order()));
            }
        }
        json.writeEndObject();
    }

    private void seen(TrainingStatistics seen) throws IOException {
        json.writeObjectFieldStart("seen");
        json.writeNumberField("rows", seen.rows());
        floats("counts", seen.counts());
        floats("means", seen.means());
        json.writeNumberField("squaredLength", seen.squaredLength());
        json.writeNumberField("fingerprint", seen.fingerprint());
        json.writeEndObject();
    }

    private void scaling(Scaling scaling) throws IOException {
        json.writeObjectFieldStart("scaling");
        json.writeArrayFieldStart("kept");
        if (!scaling.keepsAllColumns()) {
            for (int column = 0; column < scaling.width(); column++) {
                json.writeNumber(scaling.rawColumn(column));
            }
        }
        json.writeEndArray();
        if (scaling.words.exist()) {
            floats("rarities", scaling.words.idf);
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
        if (meanCanBeOmitted(linear)) {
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

    /** A long list of averaged weights is left out if the reader can recompute it exactly. */
    private static boolean meanCanBeOmitted(Learned.Linear linear) {
        int size = linear.weights().size();
        if (size < PackedNumbers.LONG_LIST || !linear.last().keepsMean()) {
            return false;
        }
        float[] mean = Format.computeMean(linear.last(), new float[size]);
        return Arrays.equals(linear.weights().values, 0, size, mean, 0, size);
    }

    private void weights(Weights weights, UpdateSums timeWeighted) throws IOException {
        doubles("bias", weights.bias);
        planes("weights", weights, i -> weights.values[i], true);
        if (timeWeighted.areKept()) {
            doubles("lateBias", timeWeighted.bias);
            planes("late", weights, i -> timeWeighted.values[i], false);
        }
    }

    /** Writes one list for each plane. {@code element} is indexed like {@link Weights}, column by column. */
    private void planes(String name, Weights shape, IntToDoubleFunction element, boolean areFloats) throws IOException {
        json.writeArrayFieldStart(name);
        for (int plane = 0; plane < shape.planes; plane++) {
            int first = plane;
            numbers(shape.width, column -> element.applyAsDouble(column * shape.planes + first), areFloats);
        }
        json.writeEndArray();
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
            numbers(rows.entries(row), i -> rows.values()[from + i], true);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void strings(String name, List<String> strings) throws IOException {
        json.writeArrayFieldStart(name);
        for (String text : strings) {
            json.writeString(checkLength(text));
        }
        json.writeEndArray();
    }

    /** Returns the text, or throws if it is too long for the reader, so that every saved model can be opened. */
    private static String checkLength(String text) {
        if (text.length() > Limits.MODEL_TEXT) {
            throw new IllegalArgumentException("a class, a name or an option of the model is longer than the limit of "
                    + Limits.MODEL_TEXT + " characters");
        }
        return text;
    }

    private void floats(String name, float[] values) throws IOException {
        json.writeFieldName(name);
        numbers(values.length, i -> values[i], true);
    }

    private void doubles(String name, double[] values) throws IOException {
        json.writeFieldName(name);
        numbers(values.length, i -> values[i], false);
    }

    /** Writes a list of floats or doubles, packed if it is long. Whole numbers are written without a fraction. */
    private void numbers(int count, IntToDoubleFunction number, boolean areFloats) throws IOException {
        double[] numbers = new double[count];
        Arrays.setAll(numbers, number);
        if (count >= PackedNumbers.LONG_LIST) {
            PackedNumbers.write(json, numbers);
            return;
        }
        json.writeStartArray();
        for (double value : numbers) {
            if (Math.abs(value) < (areFloats ? 1e7 : 1e15) && value == Math.rint(value)) {
                json.writeNumber((long) value);
            } else if (areFloats) {
                json.writeNumber((float) value);
            } else {
                json.writeNumber(value);
            }
        }
        json.writeEndArray();
    }
}
