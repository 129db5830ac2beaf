package dev.perceptron.learn;

import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.TrainedModel;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The least probability that predicts a class, which is the second of two if it has no {@code name}. */
record Threshold(@Nullable String name, double least) {
    Threshold {
        if (!(least >= 0 && least <= 1)) {
            throw new OptionException("`threshold` takes a probability from 0 to 1, which may follow a class and =");
        }
    }

    int classAmong(Classes classes, List<Double> shares) {
        return classes.chosen(
                name, shares, "threshold CLASS=" + BigDecimal.valueOf(least).toPlainString());
    }

    TrainedModel setOn(TrainedModel model) {
        Calibration own = model.requireCalibration();
        return model.with(new Calibration(
                own.slope(),
                own.offset(),
                own.gains(),
                own.offsets(),
                own.shares(),
                least,
                classAmong(model.spec().classes(), own.shares())));
    }
}
