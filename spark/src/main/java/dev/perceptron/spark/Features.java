package dev.perceptron.spark;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * A Spark vector as the library takes it.
 *
 * @param indices null if the vector is dense
 */
@SuppressWarnings("ArrayRecordComponent")
record Features(int width, int @Nullable [] indices, float[] values) {
    /** More names than this were made up for the elements of a long vector, and would only swell the model file. */
    private static final int MOST_NAMES = 10_000;

    /** Refuses a null and any value that is not a finite float. If {@code oneBased}, the first element is feature 1. */
    static Features of(@Nullable Vector vector, boolean oneBased) {
        if (vector == null) {
            throw new IllegalArgumentException("a row's features are null");
        }
        int shift = oneBased ? 1 : 0;
        if (vector instanceof SparseVector sparse) {
            int[] indices = sparse.indices().clone();
            for (int i = 0; i < indices.length; i++) {
                indices[i] += shift;
            }
            return new Features(vector.size() + shift, indices, floats(sparse.values(), 0, vector));
        }
        return new Features(vector.size() + shift, null, floats(vector.toArray(), shift, vector));
    }

    private static float[] floats(double[] values, int shift, Vector whole) {
        float[] floats = new float[values.length + shift];
        for (int i = 0; i < values.length; i++) {
            floats[i + shift] = (float) values[i];
            if (!Float.isFinite(floats[i + shift])) {
                int element = whole instanceof SparseVector sparse ? sparse.indices()[i] : i;
                throw new IllegalArgumentException(
                        "element " + element + " of a row's features is " + values[i] + ", and must be a finite float");
            }
        }
        return floats;
    }

    /** Returns the names that a {@code VectorAssembler} has given the features; none, unless each has its own. */
    static List<String> names(StructField column) {
        Attribute[] attributes =
                AttributeGroup.fromStructField(column).attributes().getOrElse(() -> new Attribute[0]);
        List<String> names = Stream.of(attributes)
                .filter(attribute -> attribute.name().isDefined())
                .map(attribute -> ColumnNames.unquoted(attribute.name().get()))
                .distinct()
                .toList();
        return names.size() == attributes.length && names.size() <= MOST_NAMES ? names : List.of();
    }

    /** Spark's LIBSVM source, which puts index 1 in the first element, marks its column in this way. */
    static boolean areFromLibsvm(StructField column) {
        return column.metadata().contains("numFeatures");
    }
}
