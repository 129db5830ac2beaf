package dev.perceptron.internal.model.score;

/** Planes that learn. They may work on a copy of the weights that they were made from. */
public interface Planes extends Estimates {
    /** Moves a plane by {@code amount} times the current row. */
    void add(int plane, float amount);

    /** Writes the copy back to the weights. */
    default void store() {}

    /** Takes the weights anew, after they were changed from outside. */
    default void load() {}
}
