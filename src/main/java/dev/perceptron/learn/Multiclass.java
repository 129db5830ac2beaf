package dev.perceptron.learn;

/** How more than two classes are trained. Either way, the highest score wins. */
public enum Multiclass {
    /** Unless the true class scores strictly highest, add the row to it and subtract it from the best rival. */
    JOINT,
    /** One versus the rest: an independent two-class perceptron for each class. */
    OVR
}
