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
 * A Spark vector converted to the float arrays that the library takes.
 *
 * @param indices null if the vector is dense
 */
@SuppressWarnings("ArrayRecordComponent")
record Features(int width, int @Nullable [] indices, float[] values) {
    /**
     * The maximum number of feature names to store. More were probably generated for the elements of a long vector, and
     * would only enlarge the model file.
     */
    private static final int MAX_NAMES = 10_000;

    /**
     * Converts a vector, and throws if it is null or has a value that is not a finite float. If {@code oneBased}, its
     * first element becomes feature 1, and feature 0 is zero.
     */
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

    private static float[] floats(double[] values, int shift, Vector vector) {
        float[] floats = new float[values.length + shift];
        for (int i = 0; i < values.length; i++) {
            floats[i + shift] = (float) values[i];
            if (!Float.isFinite(floats[i + shift])) {
                int element = vector instanceof SparseVector sparse ? sparse.indices()[i] : i;
                throw new IllegalArgumentException(
                        "element " + element + " of a row's features is " + values[i] + ", and must be a finite float");
            }
        }
        return floats;
    }

    /**
     * Returns the feature names that a {@code VectorAssembler} has put in the column's metadata. The list is empty if
     * any name is missing or repeated, or there are more than {@link #MAX_NAMES}.
     */
    static List<String> names(StructField column) {
        Attribute[] attributes =
                AttributeGroup.fromStructField(column).attributes().getOrElse(() -> new Attribute[0]);
        List<String> names = Stream.of(attributes)
                .filter(attribute -> attribute.name().isDefined())
                .map(attribute -> ColumnNames.unquoted(attribute.name().get()))
                .distinct()
                .toList();
        return names.size() == attributes.length && names.size() <= MAX_NAMES ? names : List.of();
    }

    /**
     * Returns whether the column came from Spark's LIBSVM source, which sets {@code numFeatures} in the metadata. That
     * source stores the file's index 1 in element 0.
     */
    static boolean areFromLibsvm(StructField column) {
        return column.metadata().contains("numFeatures");
    }
}
