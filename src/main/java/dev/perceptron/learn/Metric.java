package dev.perceptron.learn;

import java.util.Locale;

/** What a {@link Tuner} makes as high as it can. */
public enum Metric {
    /** The share of rows that are right. */
    ACCURACY,
    /** The mean recall of the classes. */
    BALANCED_ACCURACY,
    /** The F1 of the second of two classes, or else the mean F1. */
    F1,
    /** The area under the ROC curve, for two classes. */
    AUC;

    double of(Evaluation evaluation) {
        return switch (this) {
            case ACCURACY -> evaluation.accuracy();
            case BALANCED_ACCURACY -> evaluation.balancedAccuracy();
            case F1 -> evaluation.classes().size() == 2 ? evaluation.f1(1) : evaluation.macroF1();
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
