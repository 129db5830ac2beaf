package dev.perceptron.internal.model;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.front.Front;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.model.score.Scorer;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.model.score.Weights;
import dev.perceptron.internal.rows.RowView;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.History;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Rule;
import org.jspecify.annotations.Nullable;

/** A trained model, which the public {@code Model} wraps. {@code calibration} is null if it gives no probabilities. */
public record TrainedModel(ModelSpec spec, History history, Learned learned, @Nullable Calibration calibration) {
    /** Converts to and from the public {@code Model}. */
    public static final Front<TrainedModel> FRONT = new Front<>();

    public TrainedModel(ModelSpec spec, History history, Learned learned) {
        this(spec, history, learned, null);
    }

    public TrainedModel with(@Nullable Calibration newCalibration) {
        return new TrainedModel(spec, history, learned, newCalibration);
    }

    /** Returns the calibration, or throws with advice on how to get one. */
    public Calibration requireCalibration() {
        if (calibration == null) {
            throw new IllegalArgumentException("the model has no probabilities; train it with `calibrate`");
        }
        return calibration;
    }

    /** Returns the factor from a {@link Scorer}'s raw scores to the model's scores. */
    public double unit() {
        return spec.unit() * learned.factor();
    }

    /**
     * Writes the model's scores for the scorer's current row to {@code out} from {@code offset}, one for each plane
     * (weight vector). They are the defined scores, summed in double in column order, and not the faster estimates.
     */
    public static void writeScores(double unit, Scorer scorer, double[] out, int offset) {
        scorer.definedScores(out, offset);
        for (int i = offset; i < offset + scorer.planes(); i++) {
            out[i] = inUnits(unit, out[i]);
        }
    }

    /** Converts a raw score to the model's score, or throws if that overflows. */
    public static double inUnits(double unit, double score) {
        if (!Double.isFinite(unit * score)) {
            throw new IllegalArgumentException(
                    "a score overflows; the row's values are far larger than the model allows");
        }
        return unit * score;
    }

    /** Converts a model with a linear kernel to the primal form, with the weights {@code w = Σ aᵢ xᵢ}. */
    public TrainedModel primalForm(Learned.Dual dual) {
        int planes = dual.bias().length;
        Weights weights = new Weights(planes, spec.scaling().width());
        UpdateSums sums = new UpdateSums(planes, weights.width);
        RowView vector = new RowView(dual.vectors());
        RowView coefficients = new RowView(dual.coefficients());
        for (int number = 0; number < dual.vectors().count(); number++) {
            vector.moveTo(number);
            coefficients.moveTo(number);
            for (int i = 0; i < coefficients.size; i++) {
                int plane = coefficients.columns[coefficients.firstColumn + i];
                float coefficient = coefficients.values[coefficients.firstValue + i];
                sums.add(vector, plane, coefficient, UpdateScale.UNIT, Routines.SCALAR);
            }
        }
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] = (float) (sums.values[i] * spec.scaling().inverse(i / planes));
        }
        System.arraycopy(dual.bias(), 0, weights.bias, 0, planes);
        // There are no time-weighted updates to resume averaging from, so the result has the classic rule.
        Settings primal = spec.settings().with(Setting.KERNEL, KernelType.NONE).with(Setting.RULE, Rule.CLASSIC);
        return new TrainedModel(
                new ModelSpec(spec.columns(), spec.classes(), spec.scaling(), primal, spec.margin(), spec.seen()),
                history,
                new Learned.Linear(weights, dual.factor(), new LinearState(weights, UpdateSums.NONE, 0)),
                calibration);
    }
}
