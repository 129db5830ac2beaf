package dev.perceptron.learn;

import dev.perceptron.data.Dataset;
import dev.perceptron.rows.Layout;
import dev.perceptron.rows.LinearPlanes;
import dev.perceptron.rows.Planes;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.Rows;
import dev.perceptron.rows.Step;
import dev.perceptron.rows.Weights;
import dev.perceptron.simd.Backend;
import dev.perceptron.simd.Routines;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;

/** A model whose scores are {@code w·x + b}. */
public final class LinearModel extends Model {
    /**
     * A feature's part in a plane.
     *
     * @param name the feature's name
     * @param weight its weight for raw input
     * @param strength its weight for scaled input, which can be compared between features
     */
    public record Feature(String name, double weight, double strength) {}

    private final ModelState.Linear learned;

    LinearModel(Setup setup, History history, ModelState.Linear learned) {
        super(setup, history, learned.factor());
        this.learned = learned;
    }

    /** Returns a plane's weights for raw input, one per feature. */
    public double[] weights(int plane) {
        double[] raw = new double[columns().width()];
        for (int column = 0; column < setup.scaling().width(); column++) {
            raw[setup.scaling().rawColumn(column)] = weight(column, plane);
        }
        return raw;
    }

    /** Returns a plane's bias for raw input. */
    public double bias(int plane) {
        double bias = unit() * learned.weights().bias[plane];
        for (int column = 0; column < setup.scaling().width(); column++) {
            bias -= weight(column, plane) * setup.scaling().centre(column);
        }
        return bias;
    }

    /** Returns up to {@code most} features with a weight in a plane, the strongest first. */
    public List<Feature> strongest(int plane, int most) {
        Scaling scaling = setup.scaling();
        Comparator<Integer> weakestFirst = Comparator.<Integer>comparingDouble(
                        column -> Math.abs(weight(column, plane) / scaling.inverse(column)))
                .thenComparing(Comparator.reverseOrder());
        PriorityQueue<Integer> best = new PriorityQueue<>(weakestFirst);
        for (int column = 0; column < scaling.width(); column++) {
            if (weight(column, plane) != 0) {
                best.add(column);
                if (best.size() > most) {
                    best.remove();
                }
            }
        }
        List<Feature> features = new ArrayList<>();
        for (int column : best.stream().sorted(weakestFirst.reversed()).toList()) {
            double weight = weight(column, plane);
            double strength = weight * options().divisor() / scaling.inverse(column);
            features.add(new Feature(columns().name(scaling.rawColumn(column)), weight, strength));
        }
        return features;
    }

    private double weight(int column, int plane) {
        return unit() * learned.weights().values[column * planes() + Objects.checkIndex(plane, planes())];
    }

    @Override
    public Optional<LinearModel> linearForm() {
        return Optional.of(this);
    }

    @Override
    ModelState.Linear learned() {
        Weights last = learned.last();
        return new ModelState.Linear(
                learned.weights().copy(), learned.factor(), last == null ? null : last.copy(), learned.visits());
    }

    @Override
    Binding bind(Dataset data, int[] members, Options how) {
        // One pass does not repay a change of layout, unless it is asked for.
        boolean converts = how.layout() != Layout.AUTO && setup.scaling().leavesAlone(data.rows());
        Setup.Prepared prepared =
                setup.prepare(converts ? data.rows(how.layout()) : data.rows(), members, how.layout());
        Rows rows = prepared.rows();
        double work = (double) rows.stored() * planes() * members.length / Math.max(1, rows.count());
        Routines routines = how.backend().routines(work);
        return new Binding(
                () -> LinearPlanes.bind(rows, learned.weights(), Step.UNIT, routines, members.length),
                prepared.places(),
                work,
                how.threads());
    }

    @Override
    Planes bind(Row buffer) {
        return LinearPlanes.bind(buffer, learned.weights(), Step.UNIT, Backend.SCALAR.routines(0));
    }

    @Override
    void prepare(Row row) {
        setup.scaling().apply(row);
        row.toSparse();
    }
}
