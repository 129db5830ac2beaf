package dev.perceptron.learn;

import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.TrainedModel;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A decision threshold: the minimum probability at which a class is predicted. A null {@code className} means the
 * second of two classes.
 */
record Threshold(@Nullable String className, double probability) {
    Threshold {
        if (!(probability >= 0 && probability <= 1)) {
            throw new OptionException("`threshold` takes a probability from 0 to 1, which may follow a class and =");
        }
    }

    int classIndex(Classes classes, List<Double> shares) {
        return classes.targetClass(
                className,
                shares,
                "threshold CLASS=" + BigDecimal.valueOf(probability).toPlainString());
    }

    TrainedModel applyTo(TrainedModel model) {
        Calibration calibration = model.requireCalibration();
        return model.with(new Calibration(
                calibration.slope(),
                calibration.offset(),
                calibration.gains(),
                calibration.offsets(),
                calibration.shares(),
                probability,
                classIndex(model.spec().classes(), calibration.shares())));
    }
}
