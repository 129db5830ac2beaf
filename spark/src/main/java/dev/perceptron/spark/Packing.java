package dev.perceptron.spark;

import dev.perceptron.learn.Shard;
import dev.perceptron.learn.ShardBuilder;
import dev.perceptron.simd.Backend;
import java.io.Serializable;
import java.util.IntSummaryStatistics;
import java.util.Iterator;
import org.apache.spark.sql.Row;
import org.apache.spark.util.CollectionAccumulator;
import org.slf4j.LoggerFactory;

/** The conversion of a partition of (features, label, weight) rows into a {@link Shard}. */
final class Packing {
    private Packing() {}

    /** The lowest and highest label among a partition's rows of positive weight, and the rows' number of features. */
    record Extent(int lowest, int highest, int width) implements Serializable {}

    /**
     * Returns the rows as one shard, and adds their {@link Extent} to {@code extents} if any has a positive weight. A
     * retried task adds it again, so {@code extents} may have duplicates.
     */
    static Iterator<Serialized<Shard>> pack(
            Iterator<Row> rows, boolean oneBased, CollectionAccumulator<Extent> extents) {
        Backend.vectorObstacle().ifPresent(remedy -> LoggerFactory.getLogger(PerceptronClassifier.class)
                .warn("Training on the slow scalar path. In spark.executor.extraJavaOptions: {}", remedy));
        ShardBuilder builder = new ShardBuilder();
        IntSummaryStatistics labels = new IntSummaryStatistics();
        int width = 0;
        while (rows.hasNext()) {
            Row row = rows.next();
            Features features = Features.of(row.getAs(0), oneBased);
            int label = label(number(row, 1, "label"));
            float weight = (float) number(row, 2, "weight");
            int[] indices = features.indices();
            if (indices == null) {
                builder.add(features.values(), Integer.toString(label), weight);
            } else {
                builder.add(features.width(), indices, features.values(), Integer.toString(label), weight);
            }
            if (weight > 0) {
                labels.accept(label);
                width = features.width();
            }
        }
        if (labels.getCount() > 0) {
            extents.add(new Extent(labels.getMin(), labels.getMax(), width));
        }
        return Serialized.only(builder.build());
    }

    private static double number(Row row, int column, String name) {
        if (row.isNullAt(column)) {
            throw new IllegalArgumentException("a row's " + name + " is null");
        }
        return row.getDouble(column);
    }

    private static int label(double value) {
        if (value != (int) value) {
            throw new IllegalArgumentException("a row's label is " + value + ", and must be a whole number");
        }
        return (int) value;
    }
}
