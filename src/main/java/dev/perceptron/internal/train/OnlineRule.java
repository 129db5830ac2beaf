package dev.perceptron.internal.train;

import dev.perceptron.internal.score.LearningScorer;

/**
 * Rosenblatt's rule, in the primal and the dual form. The scorer keeps up the mean for the averaged rule.
 *
 * @param firstClass the class that plane 0 is positive for
 */
public record OnlineRule<S extends LearningScorer>(boolean joint, int firstClass, double margin) implements RowRule<S> {
    /** Returns the rule for a model's planes from {@code firstPlane} on. */
    public static <S extends LearningScorer> RowRule<S> of(ModelSpec spec, int firstPlane) {
        int planes = spec.classes().planes();
        double margin = spec.margin() / spec.unit();
        return new OnlineRule<>(spec.settings().isJoint(planes), planes == 1 ? 1 : firstPlane, margin);
    }

    @Override
    public int visit(S scorer, int label, float weight, long visits) {
        if (joint) {
            return compete(scorer, label, weight, visits);
        }
        int mistakes = 0;
        for (int plane = 0; plane < scorer.count(); plane++) {
            mistakes += separate(scorer, plane, label == firstClass + plane ? 1 : -1, weight, visits);
        }
        return mistakes;
    }

    /** Two classes: if {@code y (w·x + b) <= 0}, then {@code w += y x} and {@code b += y}. */
    private int separate(S scorer, int plane, int y, float weight, long visits) {
        if (y * scorer.score(plane, y * margin) <= margin) {
            scorer.add(plane, y * weight, visits);
            return 1;
        }
        return 0;
    }

    /** More classes: unless the true class scores strictly highest, it gains the row and its best rival loses it. */
    private int compete(S scorer, int label, float weight, long visits) {
        int rival = scorer.rival(label, margin);
        if (rival >= 0) {
            scorer.add(label, weight, visits);
            scorer.add(rival, -weight, visits);
            return 1;
        }
        return 0;
    }
}
