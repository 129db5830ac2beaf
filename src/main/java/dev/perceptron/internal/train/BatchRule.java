package dev.perceptron.internal.train;

import dev.perceptron.internal.score.LinearScorer;

/** {@code w += Xᵀ(y - sign(Xw)) / n}: each visit adds its row's term to the sums, and the epoch's end takes the step. */
public record BatchRule(boolean joint) implements RowRule<LinearScorer> {
    @Override
    public int visit(LinearScorer scorer, int row, int label, float weight, long visits) {
        if (joint) {
            int predicted = scorer.predict(row);
            if (predicted == label) {
                return 0;
            }
            scorer.addToSums(row, label, weight);
            scorer.addToSums(row, predicted, -weight);
            return 1;
        }
        scorer.estimate(row);
        int mistakes = 0;
        for (int plane = 0; plane < scorer.count(); plane++) {
            int y = label == (scorer.count() == 1 ? 1 : plane) ? 1 : -1;
            int error = y - (scorer.score(row, plane, 0) >= 0 ? 1 : -1);
            if (error != 0) {
                scorer.addToSums(row, plane, (double) error * weight);
                mistakes++;
            }
        }
        return mistakes;
    }
}
