package dev.perceptron.spark;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;

/**
 * The mapping from a model's classes to Spark's outputs: each class's place, which is its index in the raw prediction
 * vector, and its value in the prediction column. By Spark's convention, label i is at index i, even if a lower label
 * was absent from training. If any class cannot serve as an index, such as a text, -1 or 2000000, all are placed in the
 * model's order.
 */
final class ClassPlaces {
    /**
     * The score of an absent class. It is finite, because Spark's estimators refuse a vector that holds an infinity.
     */
    private static final double ABSENT = -Double.MAX_VALUE;

    /** Without metadata, labels below this may always serve as indices. Spark's trees infer up to as many classes. */
    private static final int MIN_INDEX_LIMIT = 100;

    /**
     * Larger labels serve as indices only if they are below this number times the number of classes. Otherwise they are
     * taken for arbitrary codes, since a vector that long would waste memory.
     */
    private static final int INDICES_PER_CLASS = 10;

    private final int[] places;
    private final double[] predictions;
    private final int size;

    /** Takes a model's classes, and the number of classes that the label's metadata declared, or 0. */
    ClassPlaces(List<String> classes, int declaredClasses) {
        int count = classes.size();
        boolean areNumbers = classes.stream().allMatch(name -> name.matches("-?\\d+(\\.\\d+)?"));
        predictions = IntStream.range(0, count)
                .mapToDouble(c -> areNumbers ? Double.parseDouble(classes.get(c)) : c)
                .toArray();
        int limit = declaredClasses > 0 ? declaredClasses : Math.max(MIN_INDEX_LIMIT, INDICES_PER_CLASS * count);
        int[] indices = Arrays.stream(predictions)
                .filter(label -> label >= 0 && label < limit && label == (int) label)
                .mapToInt(label -> (int) label)
                .distinct()
                .toArray();
        places = indices.length == count ? indices : IntStream.range(0, count).toArray();
        size = Math.max(
                Math.max(2, declaredClasses), Arrays.stream(places).max().orElseThrow() + 1);
    }

    /** Returns the length of a raw prediction. */
    int size() {
        return size;
    }

    /** Returns whether every class's value in the prediction column equals its index in the raw prediction. */
    boolean predictsPlaces() {
        return IntStream.range(0, places.length).allMatch(c -> predictions[c] == places[c]);
    }

    /**
     * Converts the library's scores to a raw prediction. With two classes the library has one score s, and the classes
     * get -s and s.
     */
    Vector raw(double[] scores) {
        double[] raw = new double[size];
        Arrays.fill(raw, ABSENT);
        for (int c = 0; c < places.length; c++) {
            raw[places[c]] = places.length > 2 ? scores[c] : c == 0 ? -scores[0] : scores[0];
        }
        return Vectors.dense(raw);
    }

    /** Returns the score of the model's class number {@code c}. */
    double score(Vector raw, int c) {
        return raw.apply(places[c]);
    }

    /** Returns the value in the prediction column for the model's class number {@code c}. */
    double prediction(int c) {
        return predictions[c];
    }
}
