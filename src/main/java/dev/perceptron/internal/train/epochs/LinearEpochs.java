package dev.perceptron.internal.train.epochs;

import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Weights;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What all epochs on weights share, wherever their rows are: the count of visits, the penalties, and the mean. */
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

    /** Visits every row once, in the order of epoch {@code number}, and returns the mistakes. */
    protected abstract long visitRows(int number, @Nullable IntConsumer trace);

    /** Returns how many rows some weights get wrong; may stop counting at {@code enough}. */
    protected abstract int wrong(Weights weights, double unit, int enough);

    /** Brings the state up to date, if it is kept elsewhere between epochs. */
    protected void gather() {}

    /** Hands the state to any such copies, after it has changed. */
    protected void scatter() {}

    @Override
    public final int rows() {
        return rows;
    }

    @Override
    public final long run(int number, @Nullable IntConsumer trace, DoubleConsumer progress) {
        long mistakes = visitRows(number, trace);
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
    public final int wrong(int enough) {
        gather();
        Learned.Linear learned = finished == null ? penalties.learned(state) : finished;
        return wrong(learned.weights(), spec.unit() * learned.factor(), enough);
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
