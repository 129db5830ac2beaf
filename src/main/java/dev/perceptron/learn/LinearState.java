package dev.perceptron.learn;

import dev.perceptron.rows.Weights;

/** The weights of a primal learner as it goes, and the rows that it has visited. */
final class LinearState {
    final Weights weights;
    long visits;

    private LinearState(Weights weights, long visits) {
        this.weights = weights;
        this.visits = visits;
    }

    /** Starts at zero, or at random weights for the scaled columns. */
    static LinearState start(Setup setup) {
        Options options = setup.options();
        Scaling scaling = setup.scaling();
        Weights weights = new Weights(setup.classes().planes(), scaling.width(), options.rule() == Rule.AVERAGED);
        for (int plane = 0; plane < weights.planes && options.isOn(Option.INIT); plane++) {
            long key = RowOrder.random(RowOrder.random(options.seed(), RowOrder.RANDOM_START), plane);
            double size = options.divisor() / options.number(Option.RATE);
            for (int column = 0; column < weights.width; column++) {
                double weight = uniform(key, scaling.rawColumn(column)) * size * scaling.inverse(column);
                weights.values[column * weights.planes + plane] = (float) weight + 0f;
            }
            weights.bias[plane] = uniform(key, -1) / options.unit();
        }
        return new LinearState(weights, 0);
    }

    private static double uniform(long key, long index) {
        return (RowOrder.random(key, index) >> 11) * 0x1p-52;
    }

    /** Goes on where a model stopped. */
    static LinearState of(LinearModel model) {
        ModelState.Linear saved = model.learned();
        return new LinearState(saved.last() == null ? saved.weights() : saved.last(), saved.visits());
    }

    /**
     * Returns this state for more classes; a new class starts at zero. The one plane of two classes is the same as the
     * pair {@code -w} and {@code w}, and a lone class has been trained as the negative one.
     */
    LinearState forClasses(Classes old, Classes classes) {
        if (old.names.equals(classes.names)) {
            return this;
        }
        Weights grown = new Weights(classes.planes(), weights.width, weights.keepsLate());
        for (int c = 0; c < old.size(); c++) {
            int target = classes.indexOf(old.names.get(c));
            boolean negative = (old.planes() == 1 && c == 0) != (grown.planes == 1 && target == 0);
            int plane = grown.planes == 1 ? 0 : target;
            grown.set(plane, weights, old.planes() == 1 ? 0 : c, 1);
            if (negative) {
                grown.negate(plane);
            }
        }
        return new LinearState(grown, visits);
    }

    /** Returns this state for a scaling that keeps more columns; their weights start at zero. */
    LinearState forColumns(Scaling old, Scaling scaling) {
        if (scaling.width() == old.width()) {
            return this;
        }
        int planes = weights.planes;
        Weights grown = new Weights(planes, scaling.width(), weights.keepsLate());
        System.arraycopy(weights.bias, 0, grown.bias, 0, planes);
        System.arraycopy(weights.lateBias, 0, grown.lateBias, 0, planes);
        for (int column = 0; column < old.width(); column++) {
            int to = scaling.column(old.rawColumn(column)) * planes;
            System.arraycopy(weights.values, column * planes, grown.values, to, planes);
            if (weights.keepsLate()) {
                System.arraycopy(weights.late, column * planes, grown.late, to, planes);
            }
        }
        return new LinearState(grown, visits);
    }

    /** Returns the weights that predict: these very ones, or their mean less what the L1 penalty removes. */
    Weights predicting(Penalties penalties) {
        if (!weights.keepsLate()) {
            return weights;
        }
        Weights mean = new Weights(weights.planes, weights.width, false);
        Mean over = new Mean(visits);
        for (int column = 0, i = 0; column < weights.width; column++) {
            double threshold = penalties.threshold(column) / over.factor();
            for (int plane = 0; plane < weights.planes; plane++, i++) {
                double value = over.of(weights.values[i], weights.late[i]);
                mean.values[i] = Math.abs(value) <= threshold ? 0 : (float) value + 0f;
            }
        }
        for (int plane = 0; plane < weights.planes; plane++) {
            mean.bias[plane] = over.of(weights.bias[plane], weights.lateBias[plane]);
        }
        return mean;
    }

    /** Copies what a model needs. */
    ModelState.Linear snapshot(Penalties penalties) {
        Weights last = weights.copy();
        Weights predicting = weights.keepsLate() ? predicting(penalties) : last;
        if (!last.areFinite() || !predicting.areFinite()) {
            throw new IllegalArgumentException("the weights overflowed; use --scale auto, or smaller values");
        }
        return weights.keepsLate()
                ? new ModelState.Linear(predicting, new Mean(visits).factor(), last, visits)
                : new ModelState.Linear(last, 1, null, visits);
    }
}
