package dev.perceptron.spark;

import dev.perceptron.learn.Shard;
import dev.perceptron.learn.ShardBuilder;
import dev.perceptron.simd.Backend;
import java.util.Iterator;
import org.apache.spark.sql.Row;
import org.slf4j.LoggerFactory;

/** Packs a partition of features, labels and weights into a shard. */
final class Packing {
    private Packing() {}

    static Iterator<Serialized<Shard>> pack(Iterator<Row> rows, boolean oneBased) {
        Backend.vectorObstacle().ifPresent(remedy -> LoggerFactory.getLogger(PerceptronClassifier.class)
                .warn("Training on the slow scalar path. In spark.executor.extraJavaOptions: {}", remedy));
        ShardBuilder builder = new ShardBuilder();
        while (rows.hasNext()) {
            Row row = rows.next();
            Features features = Features.of(row.getAs(0), oneBased);
            String label = label(number(row, 1, "label"));
            float weight = (float) number(row, 2, "weight");
            int[] indices = features.indices();
            if (indices == null) {
                builder.add(features.values(), label, weight);
            } else {
                builder.add(features.width(), indices, features.values(), label, weight);
            }
        }
        return Serialized.only(builder.build());
    }

    private static double number(Row row, int column, String name) {
        if (row.isNullAt(column)) {
            throw new IllegalArgumentException("a row's " + name + " is null");
        }
        return row.getDouble(column);
    }

    private static String label(double value) {
        if (value != (int) value) {
            throw new IllegalArgumentException("a row's label is " + value + ", and must be a whole number");
        }
        return Integer.toString((int) value);
    }
}
