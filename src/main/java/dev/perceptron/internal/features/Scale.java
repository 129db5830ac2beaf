package dev.perceptron.internal.features;

import java.io.Serializable;

/**
 * The setting that says how columns are scaled.
 *
 * @param isAuto whether each column's centre and divisor are learned from the data
 * @param number the divisor for all columns; 0 if none was given
 */
public record Scale(boolean isAuto, double number) implements Serializable {
    public static final Scale AUTO = new Scale(true, 0);
    public static final Scale NONE = new Scale(false, 0);

    /** Returns the divisor that all columns share. */
    public double divisor() {
        return number == 0 ? 1 : number;
    }
}
