package dev.perceptron.internal.model.score;

import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;

/**
 * A set of hyperplanes that score one row at a time, the <em>current row</em>. For one thread.
 *
 * <p>The <em>defined score</em> is {@code w·x + b} summed in double, in column order, and is the same on every machine.
 * An <em>estimate</em> is a faster float sum. It may differ from the defined score by up to {@link #errorBound}, plus
 * its final rounding to a float.
 */
public abstract class Planes {
    public final int planes;

    /** The estimates: {@code planes + PADDING} elements for each of the rows that are estimated at once. */
    final float[] scores;

    /** Where the current row's estimates start in {@link #scores}. */
    int scoreOffset;

    /** The power of two that an element of {@link #scores} is multiplied by to give an estimate. */
    double scoreScale = 1;

    /**
     * The largest possible error of the current row's estimates. It is infinite if they may be NaN, or were not
     * computed.
     */
    double errorBound;

    protected Planes(int planes, int rowsAtOnce) {
        this(planes, new float[rowsAtOnce * (planes + Routines.PADDING)]);
    }

    Planes(int planes, float[] scores) {
        this.planes = planes;
        this.scores = scores;
    }

    /**
     * Makes the row of visit {@code from} current, and estimates its scores. It may first skip rows whose true class is
     * certain to lead by more than {@link Visits#margin}. Returns the visit reached, or {@code visits.end} if none is
     * left. Visits must be taken in order from 0, because blocks of rows are scored ahead.
     */
    public abstract int estimate(Visits visits, int from);

    /** Returns the current row's defined score. */
    public abstract double definedScore(int plane);

    void definedScores(double[] out, int offset) {
        for (int plane = 0; plane < planes; plane++) {
            out[offset + plane] = definedScore(plane);
        }
    }

    /**
     * Adds {@code amount} times the current row to a plane. Fixed planes do not support this, and {@link LanePlanes}
     * supports only {@link #move}.
     */
    public void add(int plane, float amount) {
        throw new UnsupportedOperationException();
    }

    /** Adds {@code amount} times the current row to plane {@code gainer}, and subtracts it from plane {@code loser}. */
    public void move(int gainer, int loser, float amount) {
        add(gainer, amount);
        add(loser, -amount);
    }

    /** Writes the weights back to their {@link Weights}, if these planes work on a copy. */
    public void store() {}

    /** Reads the {@link Weights} again, after other code has changed them. */
    public void load() {}

    /** Tries to lower the error bound, if that is cheaper than computing a defined score. */
    void tighten() {}

    /** Sets the estimates to the defined scores rounded to float, for subclasses that have already computed those. */
    protected final void round() {
        for (int plane = 0; plane < planes; plane++) {
            scores[plane] = (float) definedScore(plane);
        }
    }
}
