package dev.perceptron.internal.train;

import dev.perceptron.internal.score.Scorer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What a rule does with one row, for every layout and backend. */
public interface RowRule<S extends Scorer> {
    /** Visits a row of class {@code label} after {@code visits} earlier visits, and returns the mistakes made. */
    int visit(S scorer, int row, int label, float weight, long visits);

    /** Returns this rule, telling {@code listener}, if there is one, of each row that it updates on. */
    default RowRule<S> traced(@Nullable IntConsumer listener) {
        return listener == null
                ? this
                : (scorer, row, label, weight, visits) -> {
                    int mistakes = visit(scorer, row, label, weight, visits);
                    if (mistakes > 0) {
                        listener.accept(row);
                    }
                    return mistakes;
                };
    }
}
