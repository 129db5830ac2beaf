package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The automatic margin, and rows of unit length. */
class DefaultsTest {
    @Test
    void aSmallSeparableSetEndsWithEveryRowRightIfItWouldWithoutAMargin() {
        int separated = 0;
        for (int seed = 0; seed < 30; seed++) {
            Dataset data = Fixtures.gaussian(seed, 100, 3, 2, 0).dataset();
            if (new Trainer(Options.defaults().withMargin(0)).run(data).correct() == 100) {
                assertEquals(100, new Trainer().run(data).correct(), "seed " + seed);
                separated++;
            }
        }
        assertTrue(separated > 15);
    }

    @Test
    void theRateDoesNotChangeTheMistakes() {
        Dataset data = Fixtures.gaussian(1, 2000, 5, 3, 0.3).dataset();
        assertEquals(
                new Trainer().run(data).mistakes(),
                new Trainer(Given.options("rate=0.25")).run(data).mistakes());
    }

    @Test
    void rowsOfUnitLengthAreNotScaled() {
        Fixtures.Points points = Fixtures.gaussian(1, 2000, 8, 2, 0.3);
        for (float[] row : points.x()) {
            float length = (float) Math.sqrt(
                    IntStream.range(0, 8).mapToDouble(i -> row[i] * row[i]).sum());
            for (int i = 0; i < row.length; i++) {
                row[i] /= length;
            }
        }
        Dataset data = points.dataset();
        assertArrayEquals(
                new Trainer(Given.options("scale=none")).train(data).scores(data),
                new Trainer().train(data).scores(data));
    }
}
