package dev.perceptron.internal.model.score;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * Some planes, which score one row at a time, for one thread. A score is <em>defined</em> as the sum in double, in column order. An estimate
 * may differ from it by up to {@link #errorBound}, and by its own rounding to a float.
 */
public abstract class Planes {
    public final int planes;

    /** Has an equal part, with {@link Routines#PADDING}, for each row that is estimated at once. The current row's starts at {@link #first}. */
    final float[] scores;

    int first;

    /** What an element of {@link #scores} is multiplied by, to give an estimate. It is a power of two. */
    double factor = 1;

    /** The most that an estimate of the current row can be off. It is infinite if an estimate may be NaN, or there is none. */
    double errorBound;

    protected Planes(int planes, int rowsAtOnce) {
        this.planes = planes;
        scores = new float[rowsAtOnce * (planes + Routines.PADDING)];
    }

    /**
     * Moves to visit {@code from}, or on past any that are certain to lead by more than the visits' margin, and estimates that row. Returns the
     * visit, or the visits' end if none is left. The visits must be taken in turn from the first, so that blocks can be scored ahead.
     */
    public abstract int estimate(Visits visits, int from);

    /** Returns the current row's defined score. */
    public abstract double definedScore(int plane);

    /** Moves a plane by {@code amount} times the current row. Only the subclasses for the online rules can, and of
     * those for competing planes some can only {@link #move}. */
    public void add(int plane, float amount) {
        throw new UnsupportedOperationException();
    }

    /** Moves one plane by {@code amount} times the current row, and another by as much the other way. */
    public void move(int gainer, int loser, float amount) {
        add(gainer, amount);
        add(loser, -amount);
    }

    /** Writes back to the weights, if this works on a copy of them. */
    public void store() {}

    /** Takes the weights anew, after they were changed from outside. */
    public void load() {}

    /** Lowers the error bound, if that is cheaper than a defined score. */
    void tighten() {}

    /** Takes the defined scores as the estimates, for subclasses that have them at hand. */
    protected final void round() {
        for (int plane = 0; plane < planes; plane++) {
            scores[plane] = (float) definedScore(plane);
        }
    }
}
