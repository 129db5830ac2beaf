package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.score.Planes;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The perceptron's update rules, for every layout and backend, in the primal and the dual form. Not thread-safe. */
public final class LearningRule {
    /**
     * The variant of the rule.
     *
     * @param isJoint whether the planes compete for each row, rather than being independent two-class perceptrons
     * @param firstClass the class that plane 0 is positive for
     * @param margin a row is a mistake if its true class leads by no more than this
     */
    public record Kind(boolean isBatch, boolean isJoint, int firstClass, double margin) implements Serializable {
        /** Returns the rule for a model's planes from {@code firstPlane} on. */
        public static Kind of(ModelSpec spec, int firstPlane) {
            int planes = spec.classes().planes();
            return new Kind(
                    spec.settings().isBatch(),
                    spec.settings().isJoint(planes),
                    planes == 1 ? 1 : firstPlane,
                    spec.margin() / spec.unit());
        }
    }

    /**
     * Receives the updates to sum: the terms of the batch rule's step, or the averaged rule's time-weighted updates.
     */
    public interface UpdateSink {
        void add(int row, int plane, double amount);
    }

    private final Kind kind;
    private final double margin;
    private final Planes planes;
    private final Scorer scorer;
    private final @Nullable UpdateSink sums;

    public LearningRule(Kind kind, Planes planes, @Nullable UpdateSink sums, Routines routines) {
        this.kind = kind;
        this.planes = planes;
        this.sums = sums;
        margin = kind.margin();
        scorer = new Scorer(planes, routines);
    }

    /**
     * Applies the rule to each row of {@code visits}, and returns the number of mistakes.
     *
     * @param weights the factor on each row's updates; empty if that is always 1
     * @param firstVisit the number of visits made before these
     * @param trace called with each row that causes an update
     */
    public int run(Visits visits, float[] weights, long firstVisit, @Nullable IntConsumer trace) {
        visits.margin = margin;
        visits.positive = kind.firstClass();
        int mistakes = 0;
        for (int i = scorer.moveTo(visits, 0); i < visits.end; i = scorer.moveTo(visits, i + 1)) {
            int row = visits.order[i];
            int rowMistakes = visit(row, visits.labels[row], weights.length == 0 ? 1 : weights[row], firstVisit + i);
            mistakes += rowMistakes;
            if (trace != null && rowMistakes > 0) {
                trace.accept(row);
            }
        }
        return mistakes;
    }

    private int visit(int row, int label, float weight, long time) {
        if (kind.isJoint()) {
            return compete(row, label, weight, time);
        }
        int mistakes = 0;
        for (int plane = 0; plane < scorer.planes(); plane++) {
            // y = (label == firstClass + plane) ? 1 : -1, without a branch.
            int y = 2 * (((label ^ (kind.firstClass() + plane)) - 1) >>> 31) - 1;
            mistakes += kind.isBatch() ? batchTerm(row, plane, y, weight) : separate(row, plane, y, weight, time);
        }
        return mistakes;
    }

    /** Rosenblatt's rule for two classes: if {@code y (w·x + b) <= 0}, then {@code w += y x} and {@code b += y}. */
    private int separate(int row, int plane, int y, float weight, long time) {
        if (y * scorer.score(plane, y * margin) <= margin) {
            planes.add(plane, y * weight);
            sum(row, plane, y * weight, time);
            return 1;
        }
        return 0;
    }

    /** The batch rule's term {@code x (y - sign(w·x + b))}, for two classes. */
    private int batchTerm(int row, int plane, int y, float weight) {
        int error = y - (scorer.score(plane, 0) >= 0 ? 1 : -1);
        if (error != 0) {
            Objects.requireNonNull(sums).add(row, plane, (double) error * weight);
        }
        return error == 0 ? 0 : 1;
    }

    /**
     * The multiclass rule: unless the true class leads by more than the margin, the row is added to its weights and
     * subtracted from those of the best other class. Under the batch rule, that rival is the predicted class.
     */
    private int compete(int row, int label, float weight, long time) {
        int rival = kind.isBatch() ? scorer.predict(1) : scorer.rival(label, margin);
        if (rival < 0 || rival == label) {
            return 0;
        }
        if (!kind.isBatch()) {
            planes.move(label, rival, weight);
        }
        sum(row, label, weight, time);
        sum(row, rival, -weight, time);
        return 1;
    }

    /**
     * Records an update. The averaged rule sums {@code amount * time}, from which the mean is computed later. The batch
     * rule sums {@code amount}, for its one step per epoch.
     */
    private void sum(int row, int plane, float amount, long time) {
        if (sums != null) {
            sums.add(row, plane, kind.isBatch() ? amount : (double) amount * time);
        }
    }
}
