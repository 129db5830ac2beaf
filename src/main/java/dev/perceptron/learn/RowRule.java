package dev.perceptron.learn;

import dev.perceptron.rows.Planes;

/** What a rule does with one row, for every layout and backend. */
interface RowRule<P extends Planes> {
    /** Visits a row of class {@code label} after {@code visits} earlier visits, and returns the mistakes made. */
    int visit(P planes, int row, int label, float weight, long visits);
}
