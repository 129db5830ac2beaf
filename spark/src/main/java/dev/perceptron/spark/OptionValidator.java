package dev.perceptron.spark;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.io.Serializable;
import scala.Function1;

/** Accepts a parameter's value if the library does, except for the batch rule, which cannot train on a cluster. */
record OptionValidator<T>(Option option) implements Function1<T, Object>, Serializable {
    /** Stands for {@code auto} in a parameter that holds a number. */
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
