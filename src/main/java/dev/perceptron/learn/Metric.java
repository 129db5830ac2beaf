package dev.perceptron.learn;

import java.util.Locale;

/** The metric by which a {@link Tuner} chooses its best trial. Higher is better, except for the log loss. */
public enum Metric {
    /** The fraction of rows predicted correctly. */
    ACCURACY,
    /** The mean recall of the classes. */
    BALANCED_ACCURACY,
    /**
     * The F1 of the class named in {@link Tuner#by(Metric, String)}. If none is named, it is the F1 of the second of
     * two classes, or the macro F1 of more.
     */
    F1,
    /** The area under the ROC curve, for two classes. */
    AUC,
    /** The average precision of the named class, or by default of the second of two classes. */
    AVERAGE_PRECISION,
    /**
     * The mean of {@code -ln p}, where {@code p} is the probability of the true class. The tuner calibrates every model
     * to compute it.
     */
    LOG_LOSS;

    boolean takesClass() {
        return this == F1 || this == AVERAGE_PRECISION;
    }

    /** Returns this metric's value for class {@code c}, or over all classes if {@code c} is -1. */
    double of(Evaluation evaluation, int c) {
        return switch (this) {
            case ACCURACY -> evaluation.accuracy();
            case BALANCED_ACCURACY -> evaluation.balancedAccuracy();
            case F1 -> c < 0 ? evaluation.macroF1() : evaluation.f1(requireRows(evaluation, c));
            case LOG_LOSS -> evaluation.logLoss().orElseThrow();
            case AVERAGE_PRECISION ->
                evaluation.averagePrecision(requireRows(evaluation, c)).orElseThrow();
            case AUC ->
                evaluation
                        .auc()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "`metric auc` needs two classes, each with at least as many rows as there are folds"));
        };
    }

    private int requireRows(Evaluation evaluation, int c) {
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
