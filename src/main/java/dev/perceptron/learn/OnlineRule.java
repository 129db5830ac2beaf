package dev.perceptron.learn;

import dev.perceptron.rows.MovablePlanes;

/**
 * Rosenblatt's rule, in the primal and the dual form. The planes keep up the mean for the averaged rule.
 *
 * @param firstClass the class that plane 0 is positive for
 */
record OnlineRule<P extends MovablePlanes>(boolean joint, int firstClass, double margin) implements RowRule<P> {
    /** Returns the rule for the planes from {@code firstPlane} on, of {@code planes} in all. */
    static <P extends MovablePlanes> OnlineRule<P> of(Options options, int planes, int firstPlane) {
        double margin = options.number(Option.MARGIN) / options.unit();
        return new OnlineRule<>(options.isJoint(planes), planes == 1 ? 1 : firstPlane, margin);
    }

    @Override
    public int visit(P planes, int row, int label, float weight, long visits) {
        if (joint) {
            return compete(planes, row, label, weight, visits);
        }
        planes.look(row);
        int mistakes = 0;
        for (int plane = 0; plane < planes.count(); plane++) {
            mistakes += separate(planes, plane, row, label == firstClass + plane ? 1 : -1, weight, visits);
        }
        return mistakes;
    }

    /** Two classes: if {@code y (w·x + b) <= 0}, then {@code w += y x} and {@code b += y}. */
    private int separate(P planes, int plane, int row, int y, float weight, long visits) {
        if (y * planes.score(row, plane, y * margin) <= margin) {
            planes.add(row, plane, y * weight, visits);
            return 1;
        }
        return 0;
    }

    /** More classes: unless the true class scores strictly highest, it gains the row and its best rival loses it. */
    private int compete(P planes, int row, int label, float weight, long visits) {
        int rival = planes.rival(row, label, margin);
        if (rival >= 0) {
            planes.add(row, label, weight, visits);
            planes.add(row, rival, -weight, visits);
            return 1;
        }
        return 0;
    }
}
