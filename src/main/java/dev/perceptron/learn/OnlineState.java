package dev.perceptron.learn;

import dev.perceptron.data.Limits;
import dev.perceptron.rows.LinearPlanes;
import dev.perceptron.rows.Row;
import dev.perceptron.rows.Step;
import java.util.List;

/** An {@link OnlineLearner} once it has its scaling: weights that take on new classes and columns as they come. */
final class OnlineState {
    private final Row row = new Row();
    private final Setup first;

    /** Empty unless scaling is automatic. A column that had no spread in the sample gets its own when next seen. */
    private final float[] inverses;

    /** The geometric mean of the others: a first value that happens to be tiny must not make for giant steps. */
    private final float cautiousInverse;

    private Classes classes;
    private LinearState state;
    private LinearPlanes planes;
    private RowRule<LinearPlanes> rule;

    OnlineState(Setup setup, LinearState state) {
        first = setup;
        classes = setup.classes();
        this.state = state;
        inverses = setup.scaling().save().inverses();
        double sum = 0;
        int varied = 0;
        for (float inverse : inverses) {
            sum += inverse == 0 ? 0 : StrictMath.log(inverse);
            varied += inverse == 0 ? 0 : 1;
        }
        cautiousInverse = varied == 0 ? Float.MAX_VALUE : (float) StrictMath.exp(sum / varied);
        planes = bind();
        rule = OnlineRule.of(setup.options(), classes.planes(), 0);
    }

    private LinearPlanes bind() {
        Options options = first.options();
        Step step = new Step(inverses.length == 0 ? null : inverses, options.biasStep());
        return LinearPlanes.bind(row, state.weights, step, options.backend().routines(0));
    }

    void learn(Row raw, String label, float weight) {
        row.set(raw);
        first.scaling().apply(row);
        if (classes.indexOf(label) < 0) {
            admit(label);
        }
        for (int i = 0; i < row.size() && inverses.length > 0; i++) {
            if (inverses[row.columns()[i]] == 0 && row.values()[i] != 0) {
                inverses[row.columns()[i]] = Math.min(cautiousInverse, Scaling.reciprocal(Math.abs(row.values()[i])));
            }
        }
        rule.visit(planes, 0, classes.indexOf(label), weight, state.visits++);
    }

    private void admit(String label) {
        if (classes.size() == Limits.CLASSES) {
            throw new IllegalArgumentException("the limit is " + Limits.CLASSES + " classes");
        }
        Classes more = classes.plus(List.of(label), first.options());
        state = state.forClasses(classes, more);
        classes = more;
        planes = bind();
        rule = OnlineRule.of(first.options(), classes.planes(), 0);
    }

    LinearModel model(History history) {
        Setup setup =
                new Setup(first.columns(), classes, first.scaling().withInverses(inverses.clone()), first.options());
        return new LinearModel(setup, history, state.snapshot(Penalties.of(setup, 0)));
    }
}
