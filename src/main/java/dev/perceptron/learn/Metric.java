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
            case F1 -> c < 0 ? evaluation.macroF1() : evaluation.f1(present(evaluation, c));
            case LOG_LOSS -> evaluation.logLoss().orElseThrow();
            case AVERAGE_PRECISION ->
                evaluation.averagePrecision(present(evaluation, c)).orElseThrow();
            case AUC ->
                evaluation
                        .auc()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "`metric auc` needs two classes, each with at least as many rows as there are folds"));
        };
    }

    private int present(Evaluation evaluation, int c) {
        if (evaluation.support(c) == 0) {
            throw new IllegalArgumentException("`metric " + key() + "` needs at least as many rows of '"
                    + evaluation.classes().get(c) + "' as there are folds");
        }
        return c;
    }

    /** Returns the name, as in {@code balanced-accuracy}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
