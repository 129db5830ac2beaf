package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import java.util.Arrays;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/**
 * Benchmarks predicting classes and scores for a {@code float[]} of 20,000 × 384, with 77 classes. Every call wraps the
 * array in a new {@link Dataset}, so nothing is cached between calls.
 */
public class PlainArrays extends Timing {
    private static final int WIDTH = 384;

    private final float[] values = new float[20_000 * WIDTH];
    private Model model;

    @Setup
    public void generate() {
        Random random = new Random(1);
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat() - 0.5f;
        }
        Dataset data = Dataset.of(values, WIDTH)
                .withLabels(random.ints(values.length / WIDTH, 0, 77).toArray());
        model = new Trainer(Options.defaults().withEpochs(1)).train(data);
    }

    @Benchmark
    public void classes() {
        String[] classes = model.predict(Dataset.of(values, WIDTH));
        Answer.is(() -> Arrays.hashCode(classes));
    }

    @Benchmark
    public void scores() {
        double[] scores = model.scores(Dataset.of(values, WIDTH));
        Answer.is(() -> Arrays.hashCode(scores));
    }
}
