package dev.perceptron.internal.train;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.rows.Layouts;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.vector.WarmUp;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Rule;
import dev.perceptron.simd.Backend;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BiFunction;

/** Which vector loops a job runs, so that they can be warmed up before it starts. */
public final class LikelyLoops {
    private LikelyLoops() {}

    /** Returns the loops that train {@code planes} planes on rows in a layout. */
    public static Set<WarmUp> ofTraining(Settings settings, Layout layout, int planes) {
        if (settings.kernel() != KernelType.NONE || layout == Layout.SPARSE) {
            return settings.kernel() != KernelType.NONE
                    ? Set.of(WarmUp.DUAL)
                    : planes > 1 ? Set.of(WarmUp.ENTRIES) : Set.of();
        }
        boolean isPacked = layout == Layout.BYTES;
        Set<WarmUp> loops = EnumSet.of(WarmUp.ROW_BOUND);
        loops.add(planes > 1 ? WarmUp.MANY_PLANES : isPacked ? WarmUp.PACKED_SCORES : WarmUp.FLOAT_SCORES);
        if (planes > 1) {
            loops.add(WarmUp.BLOCK_BOUND); // for the count at the end
        }
        loops.add(isPacked && planes == 1 && !settings.scale().isAuto() ? WarmUp.PACKED_UPDATES : WarmUp.FLOAT_UPDATES);
        if (isPacked) {
            loops.add(WarmUp.UNPACK);
        }
        if (settings.rule() != Rule.CLASSIC) {
            loops.add(WarmUp.MEAN);
        }
        return loops;
    }

    /** Returns the loops that find the classes of rows. */
    public static Set<WarmUp> ofPrediction(Settings settings, Layout layout, int planes) {
        if (settings.kernel() != KernelType.NONE || layout == Layout.SPARSE) {
            return ofTraining(settings, layout, planes);
        }
        if (layout == Layout.BYTES && planes == 1) {
            return Set.of(WarmUp.PACKED_SCORES, WarmUp.ROW_BOUND, WarmUp.UNPACK);
        }
        WarmUp dots = planes > 1 ? WarmUp.MANY_PLANES : WarmUp.ONE_PLANE;
        return layout == Layout.BYTES
                ? Set.of(dots, WarmUp.BLOCK_BOUND, WarmUp.UNPACK)
                : Set.of(dots, WarmUp.BLOCK_BOUND);
    }

    /** Notes what a trainer will run on the next file. */
    public static void expectTraining(Settings settings) {
        expect(
                settings,
                (layout, planes) ->
                        ofTraining(settings, layout, settings.positive().isEmpty() ? planes : 1));
    }

    /** Notes what a model will run on the next file. */
    public static void expectPrediction(ModelSpec spec) {
        expect(
                spec.settings(),
                (layout, planes) ->
                        ofPrediction(spec.settings(), layout, spec.classes().planes()));
    }

    private static volatile BiFunction<Layout, Integer, Set<WarmUp>> expected =
            (layout, planes) -> ofTraining(Settings.DEFAULTS, layout, planes);

    private static void expect(Settings settings, BiFunction<Layout, Integer, Set<WarmUp>> loops) {
        expected = settings.backend() == Backend.SCALAR ? (layout, planes) -> Set.of() : loops;
    }

    /** Starts to warm up the loops that the latest trainer or model would run on a file that starts with these rows. */
    public static Thread warmUpFor(RowSource firstRows, int classes) {
        return WarmUp.start(() -> {
            Set<WarmUp> loops =
                    expected.apply(Layouts.arrange(firstRows, Layout.AUTO, 1).layout(), classes > 2 ? classes : 1);
            WarmUp.run(loops);
        });
    }
}
