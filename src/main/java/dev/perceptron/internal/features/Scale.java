package dev.perceptron.internal.features;

import java.io.Serializable;

/**
 * How columns are to be scaled.
 *
 * @param isAuto whether each column gets its own centre and divisor from the data
 * @param number what divides all columns; 0 if no number was given
 */
public record Scale(boolean isAuto, double number) implements Serializable {
    public static final Scale AUTO = new Scale(true, 0);
    public static final Scale NONE = new Scale(false, 0);

    /** Returns the divisor that all columns share. */
    public double divisor() {
        return number == 0 ? 1 : number;
    }
}
