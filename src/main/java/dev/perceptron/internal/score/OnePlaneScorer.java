package dev.perceptron.internal.score;

import dev.perceptron.internal.rows.ByteRows;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/** Two-class training on dense rows. One routine runs over the rows until it meets a mistake, or is in doubt. */
final class OnePlaneScorer extends PlaneMajorScorer {
    private final DenseRows rows;
    private final int[] current = new int[1];
    private boolean isLoaded;

    OnePlaneScorer(DenseRows rows, PlaneMajorWeights weights, RoundingBound bound, Routines routines) {
        super(weights, bound, routines, new BlockLoader(rows, weights.stride, 1, routines, 0));
        this.rows = rows;
    }

    @Override
    public void moveTo(Visits visits, int visit) {
        skipClear(visits, visit, Double.POSITIVE_INFINITY);
    }

    @Override
    public int skipClear(Visits visits, int from, double margin) {
        visits.bias = (float) weights.bias[0];
        visits.clearance = (float) ((margin + errorBound) * (1 + 0x1p-22)); // rounded up
        int visit = rows.skipClear(routines, weights.values, weights.start(0), visits, from);
        if (visit < visits.end) {
            current[0] = visits.order[visit];
            scores[0] = visits.estimate + weights.bias[0];
            isLoaded = false;
        }
        return visit;
    }

    @Override
    int place() {
        if (!isLoaded) {
            loader.load(current, 0, 1);
            isLoaded = true;
        }
        return 0;
    }

    @Override
    void move(int plane, float amount) {
        if (rows instanceof ByteRows packed && weights.source.scale().inverses() == null) {
            packed.addTo(routines, current[0], amount, weights.values, weights.start(0));
        } else {
            super.move(plane, amount);
        }
    }
}
