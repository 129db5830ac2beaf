package dev.perceptron.spark;

import dev.perceptron.data.Columns;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.ml.linalg.Vector;
import org.jspecify.annotations.Nullable;

/** A linear model that scores Spark vectors. It is serialised as the bytes of its model file; see {@link Packed}. */
final class VectorScorer implements Serializable {
    private static final long serialVersionUID = 1;

    private final transient Model model;

    /** The number of classes that the label's metadata declared, or 0. */
    private final transient int declaredClasses;

    private final transient ClassPlaces places;

    /**
     * The feature names if any column has a non-zero origin, and otherwise empty. An origin must be subtracted before
     * the value is rounded to a float, so such a model is given each row as a map of doubles.
     */
    private final transient List<String> names;

    private transient volatile @Nullable Packed packed;

    /** The serialised form, which is created once and then reused for every task. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Packed(byte[] file, int declaredClasses) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            try {
                return new VectorScorer(
                        ModelFile.load("the model", () -> new ByteArrayInputStream(file)), declaredClasses);
            } catch (IOException e) {
                throw new InvalidObjectException(String.valueOf(e.getMessage()));
            }
        }
    }

    VectorScorer(Model trained, int declaredClasses) {
        model = trained.linearForm()
                .orElseThrow(() ->
                        new IllegalArgumentException("Spark scores linear models, and this one has a curved kernel"));
        List<Columns.Column> columns = model.columns() instanceof Columns.Table table
                ? table.columns().stream()
                        .filter(column -> column.features() > 0)
                        .toList()
                : List.of();
        for (Columns.Column column : columns) {
            if (column.role() != Columns.Role.NUMBER) {
                throw new IllegalArgumentException("Spark scores numeric features, and the model's column '"
                        + column.name() + "' is " + (column.role() == Columns.Role.TIME ? "a date" : "text"));
            }
        }
        names = columns.stream().anyMatch(column -> column.origin() != 0)
                ? columns.stream().map(Columns.Column::name).toList()
                : List.of();
        this.declaredClasses = declaredClasses;
        places = new ClassPlaces(model.classes(), declaredClasses);
    }

    int declaredClasses() {
        return declaredClasses;
    }

    ClassPlaces places() {
        return places;
    }

    Model model() {
        return model;
    }

    /** Throws if the vectors' feature names include one of the model's at a different index. */
    void requireSameOrder(List<String> vectorNames) {
        if (model.columns() instanceof Columns.Table table && table.hasHeader()) {
            List<String> keys = vectorNames.stream().map(ColumnNames::key).toList();
            Set<String> all = Set.copyOf(keys);
            for (int feature = 0; feature < Math.min(vectorNames.size(), table.width()); feature++) {
                String expected = ColumnNames.key(ColumnNames.unquoted(table.name(feature)));
                if (all.contains(expected) && !keys.get(feature).equals(expected)) {
                    throw new IllegalArgumentException("element " + feature + " of the features is '"
                            + vectorNames.get(feature) + "', where the model has '" + table.name(feature)
                            + "'; assemble the columns in the model's order");
                }
            }
        }
    }

    /** Returns the raw prediction. */
    Vector scores(Vector vector, boolean oneBased) {
        Features features = Features.of(vector, oneBased);
        if (features.width() != model.columns().width()) {
            throw new IllegalArgumentException("a row has " + vector.size() + " features, and the model "
                    + (model.columns().width() - (oneBased ? 1 : 0))
                    + (model.columns() instanceof Columns.Indexed
                            ? "; oneBased is " + oneBased + ", and says whether the first element is LIBSVM's index 1"
                            : ""));
        }
        double[] scores = new double[model.planes()];
        int[] indices = features.indices();
        if (!names.isEmpty()) {
            int shift = oneBased ? 1 : 0;
            Map<String, Double> record = new HashMap<>();
            for (int feature = 0; feature < names.size(); feature++) {
                record.put(names.get(feature), feature < shift ? 0 : vector.apply(feature - shift));
            }
            scores = model.scores(record);
        } else if (indices == null) {
            model.scores(features.values(), scores);
        } else {
            model.scores(indices, features.values(), scores);
        }
        return places.raw(scores);
    }

    /**
     * Returns the value for the prediction column. The library picks the class, so that calibration and thresholds
     * apply.
     */
    double prediction(Vector raw) {
        double[] scores = new double[model.planes()];
        Arrays.setAll(
                scores,
                plane -> places.score(raw, scores.length == 1 ? model.classes().size() - 1 : plane));
        return places.prediction(model.classes().indexOf(model.classesOf(scores)[0]));
    }

    private Object writeReplace() throws IOException {
        Packed cached = packed;
        if (cached == null) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ModelFile.write(model, file);
            cached = new Packed(file.toByteArray(), declaredClasses);
            packed = cached;
        }
        return cached;
    }
}
