package dev.perceptron.spark;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;

/**
 * Where each of a model's classes stands in a raw prediction, and what it is predicted as. In Spark, label i has place i,
 * even if a lower label was absent from training. Classes that cannot be indices, such as texts, -1 or 2000000, stand
 * in the model's order.
 */
final class ClassPlaces {
    /** The score of an absent class. It is finite, because Spark's estimators refuse a vector that holds an infinity. */
    private static final double ABSENT = -Double.MAX_VALUE;

    /** Without metadata, labels may always take this many places, which is as many as Spark's trees infer. */
    private static final int FREE_PLACES = 100;

    /** Beyond that, labels that would take more places than this for each class are codes, which would waste memory. */
    private static final int PLACES_PER_CLASS = 10;

    private final int[] places;
    private final double[] predictions;
    private final int size;

    /** Takes a model's classes, and the number of classes that the label's metadata declared, or 0. */
    ClassPlaces(List<String> classes, int declared) {
        int count = classes.size();
        boolean areNumbers = classes.stream().allMatch(name -> name.matches("-?\\d+(\\.\\d+)?"));
        predictions = IntStream.range(0, count)
                .mapToDouble(c -> areNumbers ? Double.parseDouble(classes.get(c)) : c)
                .toArray();
        int limit = declared > 0 ? declared : Math.max(FREE_PLACES, PLACES_PER_CLASS * count);
        int[] indices = Arrays.stream(predictions)
                .filter(label -> label >= 0 && label < limit && label == (int) label)
                .mapToInt(label -> (int) label)
                .distinct()
                .toArray();
        places = indices.length == count ? indices : IntStream.range(0, count).toArray();
        size = Math.max(Math.max(2, declared), Arrays.stream(places).max().orElseThrow() + 1);
    }

    /** Returns the length of a raw prediction. */
    int size() {
        return size;
    }

    /** Returns whether each class is predicted as its place. */
    boolean predictsPlaces() {
        return IntStream.range(0, places.length).allMatch(c -> predictions[c] == places[c]);
    }

    /** Places the library's scores. Two classes share one score: the first gets it with the other sign. */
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

    /** Returns what the model's class number {@code c} is predicted as. */
    double prediction(int c) {
        return predictions[c];
    }
}
