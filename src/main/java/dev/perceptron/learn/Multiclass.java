package dev.perceptron.learn;

/** The strategy for training more than two classes. With either, the class with the highest score is predicted. */
public enum Multiclass {
    /**
     * The multiclass perceptron. Unless the true class has the strictly highest score, the row is added to that class's
     * weights and subtracted from those of the highest-scoring other class.
     */
    JOINT,
    /** One versus the rest: an independent two-class perceptron for each class. */
    OVR
}
