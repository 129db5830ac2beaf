package dev.perceptron.learn;

import java.util.Locale;

/** What a {@link Tuner} chooses its best trial by. Higher is better, except for the log loss. */
public enum Metric {
    /** The share of rows that are right. */
    ACCURACY,
    /** The mean recall of the classes. */
    BALANCED_ACCURACY,
    /** The F1 of the named class; else that of the second of two classes, or the mean F1 of more. */
    F1,
    /** The area under the ROC curve, for two classes. */
    AUC,
    /** The average precision of the named class, or else of the second of two. */
    AVERAGE_PRECISION,
    /** The mean of {@code -ln p} for the true class. Each trial is calibrated for it. */
    LOG_LOSS;

    boolean takesClass() {
        return this == F1 || this == AVERAGE_PRECISION;
    }

    /** Measures an evaluation, for class {@code c} unless that is -1. */
    double of(Evaluation evaluation, int c) {
        return switch (this) {
            case ACCURACY -> evaluation.accuracy();
            case BALANCED_ACCURACY -> evaluation.balancedAccuracy();
            case F1 -> c < 0 ? evaluation.macroF1() : evaluation.f1(c);
            case LOG_LOSS -> evaluation.logLoss().orElseThrow();
            case AVERAGE_PRECISION ->
                evaluation
                        .averagePrecision(c)
                        .orElseThrow(
                                () -> new IllegalArgumentException(
                                        "`metric average-precision` needs a class with at least as many rows as there are folds"));
            case AUC ->
                evaluation
                        .auc()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "`metric auc` needs two classes, each with at least as many rows as there are folds"));
        };
    }

    /** Returns the name, as in {@code balanced-accuracy}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
