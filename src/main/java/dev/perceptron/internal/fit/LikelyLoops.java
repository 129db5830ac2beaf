package dev.perceptron.internal.fit;

import dev.perceptron.internal.train.ModelSpec;
import dev.perceptron.internal.train.Settings;
import dev.perceptron.internal.vector.WarmUp;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Rule;
import dev.perceptron.simd.Backend;
import java.util.EnumSet;
import java.util.Set;

/** Tells the warm-up which vector loops a trainer or a model is likely to run, before any data is known. */
public final class LikelyLoops {
    private LikelyLoops() {}

    public static void ofTraining(Settings settings) {
        Set<WarmUp> loops = EnumSet.of(WarmUp.PACKED_SCORES);
        if (!settings.scale().isAuto()) {
            loops.add(WarmUp.PACKED_UPDATES);
        }
        // One divisor for all columns speaks of pixels or counts.
        if (settings.scale().number() == 0) {
            loops.addAll(EnumSet.of(WarmUp.FLOAT_SCORES, WarmUp.FLOAT_UPDATES));
        }
        if (settings.positive().isEmpty()) {
            loops.add(WarmUp.MANY_SCORES);
        }
        if (settings.rule() != Rule.CLASSIC) {
            loops.add(WarmUp.MEAN);
        }
        expect(settings, loops);
    }

    public static void ofPrediction(ModelSpec spec) {
        expect(
                spec.settings(),
                spec.classes().planes() > 1
                        ? EnumSet.of(WarmUp.MANY_SCORES)
                        : EnumSet.of(WarmUp.PACKED_SCORES, WarmUp.FLOAT_SCORES));
    }

    private static void expect(Settings settings, Set<WarmUp> linear) {
        Set<WarmUp> loops = settings.kernel() == KernelType.NONE ? linear : EnumSet.of(WarmUp.DUAL);
        WarmUp.expect(settings.backend() == Backend.SCALAR ? Set.of() : loops);
    }
}
