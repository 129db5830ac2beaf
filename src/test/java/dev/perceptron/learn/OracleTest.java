package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Figures that the rules give in exact arithmetic. */
class OracleTest {
    private static final Dataset TRAIN = Fixtures.mnist("train");
    private static final Dataset TEST = Fixtures.mnist("t10k");
    private static final Options PLAIN =
            Options.defaults().withMargin(0).withShuffle(false).withScale(1);
    private static final Dataset THREE =
            Dataset.of(new float[] {3, 3, 4, 3, 1, 1}, 2).withLabels(1, 1, -1);

    private static void assertMistakes(Training training, long... expected) {
        assertEquals(Arrays.stream(expected).boxed().toList(), training.mistakes());
    }

    private static void assertFigures(
            Training training, int trainCorrect, int testCorrect, double weightSum, double... bias) {
        LinearModel model = (LinearModel) training.model();
        assertEquals(trainCorrect, training.correct());
        assertEquals(testCorrect, model.evaluate(TEST).correct());
        assertArrayEquals(
                bias,
                IntStream.range(0, model.planes()).mapToDouble(model::bias).toArray(),
                1e-6);
        double sum = IntStream.range(0, model.planes())
                .mapToObj(model::weights)
                .flatMapToDouble(Arrays::stream)
                .map(Math::abs)
                .sum();
        assertEquals(weightSum, 255 * sum, 1e-3);
    }

    @Test
    void highDigitsAgainstLow() {
        Options options =
                PLAIN.withScale(255).withPositive("5", "6", "7", "8", "9").withEpochs(30);
        Training classic = new Trainer(options.withRule(Rule.CLASSIC)).run(TRAIN);
        Training averaged = new Trainer(options).run(TRAIN);
        assertMistakes(
                classic, 12011, 11386, 11170, 11126, 11152, 11120, 11163, 11148, 11108, 11073, 11095, 11115, 11032,
                11145, 11068, 11051, 11066, 10985, 11075, 11115, 11059, 11127, 11093, 11014, 11081, 10919, 11108, 11120,
                11025, 11016);
        assertEquals(classic.mistakes(), averaged.mistakes());
        assertFigures(classic, 49446, 8172, 8872.098, -34);
        assertFigures(averaged, 52364, 8709, 6958.9956, -39.408336);
    }

    @Test
    void tenDigits() {
        Options options = PLAIN.withScale(255).withEpochs(10);
        Training classic = new Trainer(options.withRule(Rule.CLASSIC)).run(TRAIN);
        Training averaged = new Trainer(options).run(TRAIN);
        assertMistakes(classic, 8571, 7198, 6991, 6810, 6751, 6588, 6664, 6541, 6510, 6488);
        assertEquals(classic.mistakes(), averaged.mistakes());
        assertFigures(classic, 53001, 8789, 64652.3686, -61, 32, 12, -23, 10, 102, -28, 52, -89, -7);
        assertFigures(
                averaged,
                55935,
                9264,
                46374.2052,
                -45.314003,
                23.078618,
                18.183327,
                -17.877695,
                2.108018,
                91.85009,
                -21.09478,
                46.078253,
                -83.11545,
                -13.896378);
    }

    @Test
    void defaultsReachTheirAccuracyOnOneShardAndTwo() {
        long one = new Trainer().train(TRAIN).evaluate(TEST).correct();
        long two = new Trainer(Options.defaults().withShards(2))
                .train(TRAIN)
                .evaluate(TEST)
                .correct();
        assertTrue(one >= 9250 && Math.abs(one - two) <= 30, one + " and " + two);
    }

    @Test
    void threePointsInBothForms() {
        for (KernelType kernel : List.of(KernelType.NONE, KernelType.LINEAR)) {
            int[] updates = new int[3];
            Training training = new Trainer(PLAIN.withRule(Rule.CLASSIC).withKernel(kernel))
                    .onUpdate(update -> updates[update.row()]++)
                    .run(THREE);
            LinearModel model = training.model().linearForm().orElseThrow();
            assertMistakes(training, 2, 1, 1, 2, 1, 0);
            assertArrayEquals(new int[] {2, 0, 5}, updates);
            assertArrayEquals(new double[] {1, 1}, model.weights(0));
            assertEquals(-3, model.bias(0));
            assertEquals(StopReason.CONVERGED, training.stopReason());
        }
    }

    @Test
    void theMeanNeedsTwentyEpochsOnThreePoints() {
        for (KernelType kernel : List.of(KernelType.NONE, KernelType.LINEAR)) {
            List<Integer> heard = new ArrayList<>();
            Training training = new Trainer(PLAIN.withKernel(kernel))
                    .onEpoch(epoch -> heard.add(epoch.number()))
                    .run(THREE);
            assertEquals(IntStream.rangeClosed(1, 20).boxed().toList(), heard);
            assertEquals(StopReason.CONVERGED, training.stopReason());
            assertEquals(3, training.model().evaluate(THREE).correct());
        }
    }

    @Test
    void fourPointsUnderTheBatchRule() {
        Dataset four = Dataset.of(new float[] {3, 3, 4, 3, 1, 1, 0, 2}, 2).withLabels(1, 1, -1, -1);
        Training training = new Trainer(PLAIN.withRule(Rule.BATCH).withRate(0.1)).run(four);
        assertMistakes(training, 2, 2, 2, 1, 1, 1, 1, 1, 0);
        assertArrayEquals(new double[] {0.2, -0.05}, ((LinearModel) training.model()).weights(0), 1e-15);
        assertEquals(-0.25, ((LinearModel) training.model()).bias(0), 1e-15);
    }
}
