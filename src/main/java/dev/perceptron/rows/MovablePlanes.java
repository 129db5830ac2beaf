package dev.perceptron.rows;

/** Planes that can learn. */
public abstract class MovablePlanes extends Planes {
    /** Starts with {@code count} planes. */
    protected MovablePlanes(int count) {
        super(count);
    }

    /** Moves a plane by {@code amount} times a row, as the change that follows {@code visits} visits. */
    public abstract void add(int row, int plane, float amount, long visits);
}
