package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Weights;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The base of local and cluster epochs in the primal form. It handles the visit count, penalties and averaging. */
public abstract class LinearEpochs implements Epochs {
    protected final ModelSpec spec;
    protected final LinearState state;
    private final int rows;
    private final Penalties penalties;
    private Learned.@Nullable Linear finished;

    protected LinearEpochs(ModelSpec spec, LinearState state, int rows) {
        this.spec = spec;
        this.state = state;
        this.rows = rows;
        penalties = Penalties.of(spec, rows);
    }

    /** Visits every row once, in the given epoch's order, and returns the number of mistakes. */
    protected abstract long visitRows(int epoch, @Nullable IntConsumer trace);

    /** Returns how many training rows the weights get wrong. May stop counting at {@code limit}. */
    protected abstract int wrong(Weights weights, double unit, int limit);

    /** Updates {@link #state} from the tasks' working copies, if there are any. */
    protected void gather() {}

    /** Updates the tasks' working copies from {@link #state}, after that has changed. */
    protected void scatter() {}

    @Override
    public final int rows() {
        return rows;
    }

    @Override
    public final long run(int epoch, @Nullable IntConsumer trace, DoubleConsumer progress) {
        long mistakes = visitRows(epoch, trace);
        state.visits += rows;
        if (mistakes > 0 && penalties.areOn()) {
            gather();
            penalties.apply(state);
            scatter();
        }
        return mistakes;
    }

    @Override
    public final void idle() {
        state.visits += rows;
    }

    @Override
    public final int wrong(int limit) {
        gather();
        Learned.Linear learned = finished == null ? penalties.learned(state) : finished;
        return wrong(learned.weights(), spec.unit() * learned.factor(), limit);
    }

    @Override
    public final Learned snapshot(boolean last) {
        gather();
        Learned.Linear learned = penalties.learned(state.copy());
        return last ? new Learned.Linear(learned.last().weights, 1, learned.last()) : learned;
    }

    @Override
    public final Learned finish() {
        gather();
        finished = penalties.learned(state);
        return finished;
    }
}
