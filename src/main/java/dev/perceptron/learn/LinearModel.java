package dev.perceptron.learn;

import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.Weights;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;

/** A model whose scores are {@code w·x + b}. */
public final class LinearModel extends Model {
    /**
     * One feature's weight in one plane.
     *
     * @param name the feature's name
     * @param weight the weight that applies to the raw value
     * @param strength the weight that applies to the scaled value, and so is comparable between features
     */
    public record Feature(String name, double weight, double strength) {}

    private final Weights weights;
    private final Scaling scaling;
    private final double unit;

    LinearModel(TrainedModel inside) {
        super(inside);
        weights = ((Learned.Linear) inside.learned()).weights();
        scaling = inside.spec().scaling();
        unit = inside.unit();
    }

    /** Returns a plane's weights for raw input, one per feature. */
    public double[] weights(int plane) {
        double[] raw = new double[columns().width()];
        for (int column = 0; column < scaling.width(); column++) {
            raw[scaling.rawColumn(column)] = weight(column, plane);
        }
        return raw;
    }

    /** Returns a plane's bias for raw input. */
    public double bias(int plane) {
        double bias = unit * weights.bias[plane];
        for (int column = 0; column < scaling.width(); column++) {
            bias -= weight(column, plane) * scaling.centre(column);
        }
        return bias - new Origins(columns()).dot(feature -> weight(feature, plane));
    }

    /**
     * Returns up to {@code limit} features with a non-zero weight in a plane, the largest absolute
     * {@link Feature#strength strength} first.
     */
    public List<Feature> strongest(int plane, int limit) {
        Comparator<Integer> weakestFirst = Comparator.<Integer>comparingDouble(
                        column -> Math.abs(weight(column, plane) / scaling.inverse(column)))
                .thenComparing(Comparator.reverseOrder());
        PriorityQueue<Integer> best = new PriorityQueue<>(weakestFirst);
        for (int column = 0; column < scaling.width(); column++) {
            if (weight(column, plane) != 0) {
                best.add(column);
                if (best.size() > limit) {
                    best.remove();
                }
            }
        }
        List<Feature> features = new ArrayList<>();
        for (int column : best.stream().sorted(weakestFirst.reversed()).toList()) {
            double weight = weight(column, plane);
            double strength = weight * scaling.divisor() / scaling.inverse(column);
            features.add(new Feature(columns().name(scaling.rawColumn(column)), weight, strength));
        }
        return features;
    }

    /** Returns a weight for raw input. {@code column} indexes the stored weights; see {@link Scaling#rawColumn}. */
    private double weight(int column, int plane) {
        return unit * weights.values[column * planes() + Objects.checkIndex(plane, planes())];
    }

    @Override
    public Optional<LinearModel> linearForm() {
        return Optional.of(this);
    }
}
