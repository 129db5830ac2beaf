package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.files.DataFile;
import dev.perceptron.internal.model.score.Learned;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Learning in several runs, from disk, and row by row. */
class PiecesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "shuffle=false",
                "rule=classic",
                "rule=classic shuffle=false",
                "rule=batch",
                "shards=2 l1=0.001 l2=0.001",
                "multiclass=ovr init=random"
            })
    void fiveEpochsAndFiveMoreAreTen(String settings) throws IOException {
        Dataset noisy = Fixtures.points(1, 400, 20, 3, 0.2, random -> 9 + random.nextGaussian())
                .dataset();
        Dataset separable = Fixtures.gaussian(1, 12, 60, 2, 0).dataset();
        for (Dataset data : List.of(noisy, separable)) {
            Trainer five = new Trainer(Given.options(settings).withEpochs(5));
            Model twice = five.from(Fixtures.reloaded(five.train(data))).train(data);
            Model once = new Trainer(Given.options(settings).withEpochs(10)).train(data);
            assertEquals(Fixtures.learned(once), Fixtures.learned(twice));
            assertEquals(once.history(), twice.history());
        }
    }

    @Test
    void aModelGoesOnWithNewClassesButNotWithAnotherRule() {
        Points points = Fixtures.gaussian(1, 900, 5, 3, 0).sortedByClass();
        int lastOfFirstClass =
                (int) Arrays.stream(points.y()).filter(y -> y == 0).count();
        Model first = new Trainer().train(points.slice(lastOfFirstClass, 900).dataset());
        Model second = new Trainer().from(first).train(points.dataset());
        assertEquals(List.of("0", "1", "2"), second.classes());
        assertTrue(second.evaluate(points.dataset()).recall(0) > 0.5);
        assertThrows(OptionException.class, () -> new Trainer(Given.options("rule=classic")).from(first));
    }

    @ParameterizedTest
    @ValueSource(ints = {9, 900_000})
    void aModelGoesOnWithColumnsThatWereEmpty(int last) throws IOException {
        Model first =
                new Trainer().train(Fixtures.file("1 1:1\n-1 " + last + ":1\n").read());
        Dataset later = Fixtures.file("1 5:300\n-1 5:-200\n").read(first.columns());
        Model second = Fixtures.reloaded(new Trainer().from(first).train(later));
        assertEquals(2, second.evaluate(later).correct());
        assertEquals("-1", second.predict(new int[] {last}, new float[] {1}));
    }

    @Test
    void streamingInOrderGivesTheWeightsOfMemory() throws IOException {
        Points points = Fixtures.whole(1, 12_000, 300, 3, 9);
        String libsvm = points.libsvm();
        // Windows of bytes, and then one that does not fit them.
        points.x()[11_000][5] = 0.5f;
        String lateFraction = points.csv();
        for (int i = 0; i < 12_000; i++) {
            points.x()[i][0] = i % 50 == 0 ? Float.NaN : 1000 + i % 7;
        }
        for (DataFile file : List.of(Fixtures.file(points.csv()), Fixtures.file(libsvm), Fixtures.file(lateFraction))) {
            Dataset memory = file.read();
            try (SpooledData disk = file.spool()) {
                for (String settings : List.of(
                        "", "rule=classic shards=3 class-weight=balanced", "rule=batch", "multiclass=ovr l1=0.0001")) {
                    Trainer trainer = new Trainer(Given.options(settings + " shuffle=false epochs=2"));
                    Training streamed = trainer.run(disk);
                    Training expected = trainer.run(memory);
                    assertEquals(Fixtures.json(expected.model()), Fixtures.json(streamed.model()), settings);
                    assertEquals(expected.correct(), streamed.correct());
                }
            }
        }
    }

    @Test
    void streamingShufflesAFileThatIsSortedByClass() throws IOException {
        Points all = Fixtures.points(1, 140_000, 60, 8, 0.02, random -> random.nextInt(9));
        DataFile file = Fixtures.file(all.slice(0, 120_000).sortedByClass().libsvm());
        Dataset test = all.slice(120_000, 140_000).dataset();
        Trainer trainer = new Trainer(Options.defaults().withEpochs(4));
        try (SpooledData disk = file.spool()) {
            Model streamed = trainer.train(disk);
            assertEquals(
                    trainer.train(file.read()).evaluate(test).accuracy(),
                    streamed.evaluate(test).accuracy(),
                    0.005);
            assertEquals(
                    4 * 120_000, ((Learned.Linear) Fixtures.inside(streamed).learned()).last().visits);
            assertEquals(
                    Fixtures.json(streamed),
                    Fixtures.json(new Trainer(Given.options("epochs=4 layout=bytes")).train(disk)));
            assertEquals(
                    Fixtures.json(streamed),
                    Fixtures.json(new Trainer(Given.options("epochs=4 layout=sparse")).train(disk)));
            assertThrows(OptionException.class, () -> new Trainer(Given.options("kernel=rbf")).train(disk));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "rule=classic margin=1", "multiclass=ovr", "scale=3", "positive=1"})
    void rowByRowIsOneEpochInFileOrder(String settings) {
        Points points = Fixtures.gaussian(1, OnlineLearner.SAMPLE_ROWS, 30, 4, 0.1);
        OnlineLearner learner = new OnlineLearner(30, Given.options(settings), "0", "1", "2", "3");
        learner.learn(points.slice(0, 400).dataset());
        Model early = learner.model();
        String earlyFile = Fixtures.json(early);
        for (int i = 400; i < points.y().length; i++) {
            learner.learn(points.x()[i], Integer.toString(points.y()[i]));
        }
        Model expected = new Trainer(Given.options(settings + " epochs=1 shuffle=false")).train(points.dataset());
        assertEquals(Fixtures.learned(expected), Fixtures.learned(learner.model()));
        assertEquals(earlyFile, Fixtures.json(early));
    }

    @Test
    void classesMayArriveInAnyOrder() throws IOException {
        for (List<String> names : List.of(List.of("a", "b", "c"), List.of("c", "b", "a"), List.of("b", "c", "a"))) {
            OnlineLearner learner = new OnlineLearner(3, Options.defaults().withScale(1));
            assertThrows(IllegalStateException.class, learner::model);
            for (int known = 1; known <= 3; known++) {
                for (int i = 0; i < 30 * known; i++) {
                    learner.learn(new int[] {i % known}, new float[] {1}, names.get(i % known));
                }
                Model model = Fixtures.reloaded(learner.model());
                for (int c = 0; c < known; c++) {
                    assertEquals(names.get(c), model.predict(new int[] {c}, new float[] {1}));
                }
            }
        }
    }

    @Test
    void twoClassesThatArriveOneAfterTheOtherLoseNothing() {
        Points points = Fixtures.gaussian(1, 200, 4, 2, 0.2);
        for (int flip = 0; flip < 2; flip++) {
            OnlineLearner late = new OnlineLearner(4, Options.defaults().withScale(1));
            OnlineLearner told = new OnlineLearner(4, Options.defaults().withScale(1), "0", "1");
            for (int i = 0; i < 200; i++) {
                late.learn(points.x()[i], Integer.toString(points.y()[i] ^ flip));
                told.learn(points.x()[i], Integer.toString(points.y()[i] ^ flip));
            }
            assertArrayEquals(told.model().weights(0), late.model().weights(0));
        }
    }

    @Test
    void aColumnThatAppearsLateIsLearnedAndALearnerGoesOnFromAModel() throws IOException {
        OnlineLearner learner = new OnlineLearner(4, Options.defaults());
        for (int i = 0; i < 4000; i++) {
            learner.learn(new int[] {i % 2 + (i < 1500 ? 0 : 2)}, new float[] {5}, i % 2 == 0 ? "even" : "odd");
            learner = i == 1200 ? OnlineLearner.from(Fixtures.reloaded(learner.model())) : learner;
        }
        assertEquals("even", learner.model().predict(0, 0, 5, 0));
        assertEquals("odd", learner.model().predict(0, 0, 0, 5));
        assertThrows(OptionException.class, () -> new OnlineLearner(4, Given.options("l2=0.1")));
    }

    @Test
    void aLearnerGoesOnWithNewFeaturesOfVeryWideData() throws IOException {
        Model first =
                new Trainer().train(Fixtures.file("1 1:1\n-1 90000000:1\n").read());
        OnlineLearner learner = OnlineLearner.from(first);
        for (int i = 0; i < 3000; i++) {
            learner.learn(new int[] {50_000_000 - 7 * (i % 100)}, new float[] {2}, i % 2 == 0 ? "1" : "-1");
        }
        Model second = Fixtures.reloaded(learner.model());
        for (int i = 0; i < 100; i++) {
            assertEquals(i % 2 == 0 ? "1" : "-1", second.predict(new int[] {50_000_000 - 7 * i}, new float[] {2}));
        }
        assertEquals("-1", second.predict(new int[] {90_000_000}, new float[] {9}));
        assertEquals(102, Fixtures.inside(second).spec().scaling().width());
    }

    @ParameterizedTest
    @ValueSource(strings = {"l1=0.001", "l2=0.001 rule=classic", "margin=1"})
    void aLearnerGoesOnFromAPenalizedModelAsAnotherEpochWould(String settings) {
        Dataset data = Fixtures.points(1, 500, 8, 3, 0.1, random -> random.nextDouble() - 0.5)
                .dataset();
        Trainer trainer = new Trainer(Given.options(settings + " shuffle=false epochs=1 scale=none"));
        Model first = trainer.train(data);
        OnlineLearner learner = OnlineLearner.from(first);
        assertEquals(Fixtures.learned(first), Fixtures.learned(learner.model()));
        learner.learn(data);
        assertEquals(Fixtures.learned(trainer.from(first).train(data)), Fixtures.learned(learner.model()));
    }

    @Test
    void aLearnerGoesOnBalancingClasses() {
        Random random = new Random(1);
        int[] y = IntStream.range(0, 20_000).map(i -> i % 40 == 0 ? 1 : 0).toArray();
        Points points = new Points(
                IntStream.of(y)
                        .mapToObj(c -> new float[] {(float) random.nextGaussian() + 1.5f * c})
                        .toArray(float[][]::new),
                y);
        OnlineLearner learner = OnlineLearner.from(new Trainer(Given.options("class-weight=balanced epochs=1"))
                .train(points.slice(0, 400).dataset()));
        learner.learn(points.dataset());
        assertTrue(learner.model().evaluate(points.dataset()).recall(1) > 0.5);
    }
}
