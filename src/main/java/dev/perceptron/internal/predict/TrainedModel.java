package dev.perceptron.internal.predict;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.front.Front;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.score.ColumnMajorScorer;
import dev.perceptron.internal.score.Learned;
import dev.perceptron.internal.score.LinearScorer;
import dev.perceptron.internal.score.LinearState;
import dev.perceptron.internal.score.Scorer;
import dev.perceptron.internal.score.Trainable;
import dev.perceptron.internal.score.UpdateSums;
import dev.perceptron.internal.score.Weights;
import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.RowOrder;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import dev.perceptron.learn.Calibration;
import dev.perceptron.learn.History;
import dev.perceptron.learn.Option;
import org.jspecify.annotations.Nullable;

/** What is inside a model; it has a {@code calibration} only if it gives probabilities. */
public record TrainedModel(ModelSpec spec, History history, Learned learned, @Nullable Calibration calibration) {
    public TrainedModel(ModelSpec spec, History history, Learned learned) {
        this(spec, history, learned, null);
    }

    public TrainedModel with(Calibration other) {
        return new TrainedModel(spec, history, learned, other);
    }

    /** Returns the calibration, or says how to get one. */
    public Calibration requireCalibration() {
        if (calibration == null) {
            throw new IllegalArgumentException("the model has no probabilities; train it with `calibrate`");
        }
        return calibration;
    }

    /** Returns the class of the scorer's row. */
    public int decide(Scorer scorer) {
        return (calibration == null || calibration.threshold() < 0)
                ? scorer.predict(unit())
                : isSecondClass(inUnits(unit(), scorer.definedScore(0))) ? 1 : 0;
    }

    /** Returns whether a score means the second of two classes: by its probability if there is a threshold, else by its sign. */
    public boolean isSecondClass(double score) {
        return (calibration == null || calibration.threshold() < 0)
                ? score >= 0
                : calibration.sigmoid(score) >= calibration.threshold();
    }

    public static final Front<TrainedModel> FRONT = new Front<>();

    /** Returns what a scorer's score of 1 stands for. */
    public double unit() {
        return spec.unit() * learned.factor();
    }

    /** Writes the model's scores of the scorer's row to {@code out}, from {@code at} on. */
    public static void writeScores(double unit, Scorer scorer, double[] out, int at) {
        for (int plane = 0; plane < scorer.count(); plane++) {
            out[at + plane] = inUnits(unit, scorer.definedScore(plane));
        }
    }

    /** Turns a scorer's score into the model's. */
    public static double inUnits(double unit, double score) {
        if (!Double.isFinite(unit * score)) {
            throw new IllegalArgumentException(
                    "a score overflows; the row's values are far larger than the model allows");
        }
        return unit * score;
    }

    /** Returns a model with a linear kernel as weights, {@code w = Σ aᵢ xᵢ}. */
    public TrainedModel primalForm(Learned.Dual dual) {
        int planes = dual.bias().length;
        Weights weights = new Weights(planes, spec.scaling().width());
        UpdateSums sums = new UpdateSums(planes, weights.width);
        LinearScorer adder =
                new ColumnMajorScorer(dual.vectors(), new Trainable(weights, sums, UpdateScale.UNIT), Routines.SCALAR);
        Visits vectors = new Visits(
                RowOrder.identity(dual.vectors().count()),
                new int[0],
                dual.vectors().count());
        Row row = new Row();
        for (int vector = 0; vector < dual.vectors().count(); vector++) {
            adder.moveTo(vectors, vector);
            dual.coefficients().read(vector, row);
            for (int i = 0; i < row.size(); i++) {
                adder.addToSums(row.columns()[i], row.values()[i]);
            }
        }
        for (int i = 0; i < weights.size(); i++) {
            weights.values[i] = (float) (sums.values[i] * spec.scaling().inverse(i / planes));
        }
        System.arraycopy(dual.bias(), 0, weights.bias, 0, planes);
        // With no mean to carry on, these weights are a classic model's.
        Settings primal = spec.settings().with(Option.KERNEL, "none").with(Option.RULE, "classic");
        return new TrainedModel(
                new ModelSpec(spec.columns(), spec.classes(), spec.scaling(), primal, spec.margin()),
                history,
                new Learned.Linear(weights, dual.factor(), new LinearState(weights, UpdateSums.NONE, 0)),
                calibration);
    }
}
