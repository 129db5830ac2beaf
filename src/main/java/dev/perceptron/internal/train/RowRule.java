package dev.perceptron.internal.train;

import dev.perceptron.internal.score.Scorer;
import java.io.Serializable;

/** What a rule does with one row, for every layout and backend. */
public interface RowRule<S extends Scorer> extends Serializable {
    /** Visits the scorer's current row, of class {@code label}, after {@code visits} visits; returns the mistakes made. */
    int visit(S scorer, int label, float weight, long visits);

    /** Returns the class that the scorer's first plane is positive for. */
    int firstClass();

    /** Returns the lead over which the rule leaves a row alone. */
    double margin();
}
