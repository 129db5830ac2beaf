package dev.perceptron.spark;

import dev.perceptron.learn.Option;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.shared.HasWeightCol;

/**
 * The parameters that the classifier and its model share. Most are the library's {@link Option}s, and take the same
 * values. Each call creates a new {@link Param}, which is safe because Spark compares parameters by stage uid and name.
 */
public interface PerceptronParams extends HasWeightCol {
    /** Returns the parameter for the learning rule: {@code classic} or {@code averaged}. */
    default Param<String> rule() {
        return new Param<>(this, "rule", "the learning rule: classic or averaged", new OptionValidator<>(Option.RULE));
    }

    /** Returns the parameter for the multiclass strategy: {@code joint} or {@code ovr}. */
    default Param<String> multiclass() {
        return new Param<>(this, "multiclass", help(Option.MULTICLASS), new OptionValidator<>(Option.MULTICLASS));
    }

    /** Returns the parameter for the maximum number of epochs; -1 is {@code auto}. */
    default IntParam epochs() {
        return new IntParam(this, "epochs", help(Option.EPOCHS) + "; -1 is auto", new OptionValidator<>(Option.EPOCHS));
    }

    /** Returns the parameter for the learning rate. */
    default DoubleParam rate() {
        return new DoubleParam(this, "rate", help(Option.RATE), new OptionValidator<>(Option.RATE));
    }

    /** Returns the parameter for the initial weights: {@code zero} or {@code random}. */
    default Param<String> init() {
        return new Param<>(this, "init", help(Option.INIT), new OptionValidator<>(Option.INIT));
    }

    /**
     * Returns the parameter for shuffling. If it is on, rows are also redistributed among partitions that are sorted by
     * class or very unequal in size.
     */
    default BooleanParam shuffle() {
        return new BooleanParam(this, "shuffle", help(Option.SHUFFLE));
    }

    /** Returns the parameter for the seed. */
    default LongParam seed() {
        return new LongParam(this, "seed", help(Option.SEED));
    }

    /** Returns the parameter for feature scaling: {@code auto}, {@code none} or a number to divide by. */
    default Param<String> scale() {
        return new Param<>(this, "scale", help(Option.SCALE), new OptionValidator<>(Option.SCALE));
    }

    /** Returns the parameter for the margin; -1 is {@code auto}. */
    default DoubleParam margin() {
        return new DoubleParam(
                this, "margin", help(Option.MARGIN) + "; -1 is auto", new OptionValidator<>(Option.MARGIN));
    }

    /** Returns the parameter for the L1 penalty. */
    default DoubleParam l1() {
        return new DoubleParam(this, "l1", help(Option.L1), new OptionValidator<>(Option.L1));
    }

    /** Returns the parameter for the L2 penalty. */
    default DoubleParam l2() {
        return new DoubleParam(this, "l2", help(Option.L2), new OptionValidator<>(Option.L2));
    }

    /** Returns the parameter for class weights: {@code none} or {@code balanced}. */
    default Param<String> classWeight() {
        return new Param<>(this, "classWeight", help(Option.CLASS_WEIGHT), new OptionValidator<>(Option.CLASS_WEIGHT));
    }

    /** Returns the parameter for the column of weights. */
    @Override
    default Param<String> weightCol() {
        return new Param<>(this, "weightCol", "the column whose numbers multiply each row's updates");
    }

    /**
     * Does nothing. Scala's trait initialiser calls this to set the field of {@link HasWeightCol}, but
     * {@link #weightCol} uses no field.
     */
    @Override
    default void org$apache$spark$ml$param$shared$HasWeightCol$_setter_$weightCol_$eq(Param<String> param) {}

    /** Returns the parameter that says whether a vector's first element is feature 1 of the model file. */
    default BooleanParam oneBased() {
        return new BooleanParam(
                this,
                "oneBased",
                "whether a vector's first element is feature 1; by default, if the column came from Spark's libsvm source");
    }

    private static String help(Option option) {
        return option.help() + " (" + option.argument() + ")";
    }
}
