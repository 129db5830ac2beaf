package dev.perceptron.spark;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.io.Serializable;
import scala.Function1;

/**
 * A validator for a Spark parameter. It accepts the values that the library accepts for the option, except the batch
 * rule, which cannot train on a cluster.
 */
record OptionValidator<T>(Option option) implements Function1<T, Object>, Serializable {
    /** The value that means {@code auto} in a numeric parameter. */
    static final int AUTO = -1;

    /** Returns a parameter's value as the library spells it. */
    static String text(Option option, Object value) {
        boolean isAuto =
                option.fallback().equals("auto") && value instanceof Number number && number.doubleValue() == AUTO;
        return isAuto ? "auto" : String.valueOf(value);
    }

    @Override
    public Object apply(T value) {
        try {
            return !Options.defaults()
                    .with(option, text(option, value))
                    .get(Option.RULE)
                    .equals("batch");
        } catch (OptionException refused) {
            return false;
        }
    }
}
