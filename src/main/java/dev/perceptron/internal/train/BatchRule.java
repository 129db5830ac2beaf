package dev.perceptron.internal.train;

import dev.perceptron.internal.score.LinearScorer;

/** {@code w += Xᵀ(y - sign(Xw)) / n}: each visit adds its row's term to the sums, and the epoch's end takes the step. */
public record BatchRule(boolean joint) implements RowRule<LinearScorer> {
    @Override
    public int firstClass() {
        return 1;
    }

    @Override
    public double margin() {
        return 0;
    }

    @Override
    public int visit(LinearScorer scorer, int label, float weight, long visits) {
        if (joint) {
            int predicted = scorer.predict(1);
            if (predicted == label) {
                return 0;
            }
            scorer.addToSums(label, weight);
            scorer.addToSums(predicted, -weight);
            return 1;
        }
        int mistakes = 0;
        for (int plane = 0; plane < scorer.count(); plane++) {
            int y = label == (scorer.count() == 1 ? 1 : plane) ? 1 : -1;
            int error = y - (scorer.score(plane, 0) >= 0 ? 1 : -1);
            if (error != 0) {
                scorer.addToSums(plane, (double) error * weight);
                mistakes++;
            }
        }
        return mistakes;
    }
}
