package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.train.Splits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TunerTest {
    @Test
    void randomLabelsScoreAboutChance() {
        Dataset data = Fixtures.gaussian(1, 600, 300, 2, 1).dataset();
        Tuner.Result result = new Tuner(Options.defaults(), 5)
                .over(Option.KERNEL, "none", "rbf")
                .run(data);
        result.trials().forEach(trial -> assertEquals(0.5, trial.accuracy(), 0.07));
    }

    @Test
    void eachFoldEqualsTrainingOnItsOwnFile() throws IOException {
        // An outlier, a far column and gaps: any of them would show if a held-out row reached the scaling.
        Points points = Fixtures.points(1, 120, 4, 3, 0.2, random -> 50 + random.nextGaussian());
        points.x()[5][0] = 1e6f;
        for (int i = 0; i < 120; i += 7) {
            points.x()[i][0] = Float.NaN;
        }
        Dataset data = Fixtures.file(points.csv()).read();
        Options options = Options.defaults().withEpochs(5);
        List<Double> folds = new Tuner(options, 3).run(data).best().folds();
        IntFunction<int[][]> splits = Splits.folds(
                Contents.IN_MEMORY.unwrap(data).examples(), new Classes(data.labelNames(), List.of()), 3, 1);
        for (int fold = 0; fold < 3; fold++) {
            Model model = new Trainer(options)
                    .train(Fixtures.file(csv(points, splits.apply(fold)[0])).read());
            Evaluation held = model.evaluate(
                    Fixtures.file(csv(points, splits.apply(fold)[1])).read(model.columns()));
            assertEquals(held.accuracy(), folds.get(fold));
            assertEquals(IntStream.of(points.y()).filter(y -> y == 0).count() / 3.0, (double) held.support(0), 0.99);
        }
    }

    private static String csv(Points points, int[] rows) {
        return new Points(
                        IntStream.of(rows).mapToObj(i -> points.x()[i]).toArray(float[][]::new),
                        IntStream.of(rows).map(i -> points.y()[i]).toArray())
                .csv();
    }

    @Test
    void theGridFindsTheKernelForARingOnAnyNumberOfThreads() {
        float[][] x = Fixtures.gaussian(1, 300, 2, 2, 0).x();
        Dataset ring = Dataset.of(x)
                .withLabels(IntStream.range(0, 300)
                        .map(i -> Math.hypot(x[i][0], x[i][1]) > 1.1 ? 1 : 0)
                        .toArray());
        List<Tuner.Result> results = IntStream.of(1, 3)
                .mapToObj(threads -> new Tuner(Options.defaults().withEpochs(10).withThreads(threads), 4)
                        .over(Option.KERNEL, "none", "rbf")
                        .over(Option.MARGIN, "0", "1000")
                        .run(ring))
                .toList();
        assertEquals(4, results.get(0).trials().size());
        assertEquals(
                Map.of("kernel", "rbf", "margin", "0"), results.get(0).best().varied());
        assertTrue(results.get(0).best().accuracy() > 0.9);
        assertEquals(results.get(0).best().folds(), results.get(1).best().folds());
    }

    @Test
    void aGridWithARefusedPointIsRefusedAsAWhole() {
        Tuner tuner = new Tuner(Options.defaults(), 5)
                .over(Option.RULE, "classic", "batch")
                .over(Option.MARGIN, "1");
        assertThrows(OptionException.class, tuner::trials);
    }
}
