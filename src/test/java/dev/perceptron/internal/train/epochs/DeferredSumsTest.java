package dev.perceptron.internal.train.epochs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.perceptron.internal.features.UpdateScale;
import dev.perceptron.internal.model.score.UpdateSums;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.FloatRows;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DeferredSumsTest {
    private static final int ROWS = 500, WIDTH = 256, UPDATES = 100 * ROWS;

    /** A warm-up may begin or end between any two batches, which moves the replay to another thread. */
    @Test
    void theSumsDoNotDependOnWhichThreadReplays() {
        Random random = new Random(1);
        float[] values = new float[ROWS * WIDTH];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        double[] expected = new double[WIDTH];
        UpdateSums sums = new UpdateSums(1, WIDTH);
        try (Execution execution = Execution.on(2)) {
            DeferredSums deferred = new DeferredSums(
                    new FloatRows(values, WIDTH), sums, UpdateScale.UNIT, execution, new Random(2)::nextBoolean);
            for (int update = 0; update < UPDATES; update++) {
                deferred.add(update % ROWS, 0, update);
            }
            deferred.store();
        }
        for (int update = 0; update < UPDATES; update++) {
            for (int column = 0; column < WIDTH; column++) {
                expected[column] += (double) update * values[update % ROWS * WIDTH + column];
            }
        }
        assertArrayEquals(expected, sums.values);
    }
}
