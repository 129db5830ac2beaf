package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A model that goes on learning follows its data, and no one batch or value wrecks it. */
class FreshnessTest {
    /** Rows whose first column is a temperature, with a class by some planes. */
    @SuppressWarnings("ArrayRecordComponent")
    private record World(double[][] planes, double noise, Random random) {
        static World of(long seed, int width, int classes, double noise) {
            Random random = new Random(seed * 7919);
            return new World(
                    Stream.generate(() -> DoubleStream.generate(random::nextGaussian)
                                    .limit(width)
                                    .toArray())
                            .limit(classes)
                            .toArray(double[][]::new),
                    noise,
                    random);
        }

        float[] row() {
            float[] row = new float[planes[0].length];
            for (int j = 0; j < row.length; j++) {
                row[j] = (float) (j == 0 ? 15 + 10 * random.nextGaussian() : random.nextGaussian());
            }
            return row;
        }

        int classOf(float[] row) {
            ToDoubleFunction<Integer> score = c -> IntStream.range(0, row.length)
                    .mapToDouble(j -> planes[c][j] * (j == 0 ? (row[j] - 15) / 10 : row[j]))
                    .sum();
            return random.nextDouble() < noise
                    ? random.nextInt(planes.length)
                    : IntStream.range(0, planes.length)
                            .boxed()
                            .max(Comparator.comparingDouble(score))
                            .orElseThrow();
        }

        Points points(int count, Consumer<float[]> change) {
            float[][] rows = Stream.generate(this::row).limit(count).toArray(float[][]::new);
            Stream.of(rows).forEach(change);
            return new Points(rows, Stream.of(rows).mapToInt(this::classOf).toArray());
        }

        Dataset data(int count) {
            return points(count, row -> {}).dataset();
        }

        double accuracy(Model model) {
            return model.evaluate(new World(planes, 0, new Random(1)).data(2000))
                    .accuracy();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tiny", "constant", "shifted", "one class", "outliers", "a new class"})
    void anOddBatchLeavesAGoodModelGood(String kind) throws IOException {
        for (int seed = 0; seed < 12; seed++) {
            World world = World.of(seed, 3 + seed, 2 + seed % 3, seed % 2 * 0.1);
            Model good = Fixtures.reloaded(new Trainer().train(world.data(5000)));
            int count = kind.equals("tiny") ? 1 + seed % 4 : 20 + 8 * seed;
            Points batch = world.points(
                    count,
                    row -> row[0] = kind.equals("constant") ? 16 : kind.equals("shifted") ? row[0] + 30 : row[0]);
            if (kind.equals("one class")) {
                batch = world.points(50 * count, row -> {}).sortedByClass().slice(0, count);
            } else if (kind.equals("outliers")) {
                batch.x()[0][0] = 9999;
                batch.x()[1][2] = -1e30f;
            } else if (kind.equals("a new class")) {
                Stream.of(batch.x()).forEach(row -> row[1] += 5);
                Arrays.fill(batch.y(), 9);
            }
            OnlineLearner learner = OnlineLearner.from(good);
            learner.learn(batch.dataset());
            assertEquals(
                    world.accuracy(good),
                    world.accuracy(new Trainer().from(good).train(batch.dataset())),
                    0.02,
                    "seed " + seed);
            assertEquals(world.accuracy(good), world.accuracy(learner.model()), 0.02, "seed " + seed);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 200})
    void oneWildValueChangesLittleEvenIfItsLabelIsWrong(int width) {
        World world = World.of(1, width, 2, 0);
        OnlineLearner first = new OnlineLearner(width, Options.defaults());
        first.learn(world.data(30_000));
        for (String label : List.of("0", "1")) {
            OnlineLearner learner = OnlineLearner.from(first.model());
            float[] wild = world.row();
            wild[0] = 9999;
            learner.learn(wild, label);
            learner.learn(world.data(5000));
            assertEquals(world.accuracy(first.model()), world.accuracy(learner.model()), 0.01);
        }
    }

    @Test
    void driftIsFollowedAndSteadyRowsRestartNothing() {
        World before = World.of(1, 10, 2, 0.05), after = World.of(2, 10, 2, 0.05);
        OnlineLearner learner = new OnlineLearner(10, Options.defaults());
        learner.learn(before.data(100_000));
        Model old = learner.model();
        assertEquals(0, learner.restarts());
        assertFalse(new Trainer().from(old).run(before.data(10_000)).drifted());
        assertTrue(after.accuracy(old) < 0.8);
        learner.learn(after.data(10_000));
        assertTrue(learner.restarts() > 0 && after.accuracy(learner.model()) > 0.96);
        Training more = new Trainer().from(old).run(after.data(10_000));
        assertTrue(more.drifted() && after.accuracy(more.model()) > 0.96);
    }

    @Test
    void tenPiecesComeNearTheWholeAndLateClassesAreLearned() {
        World world = World.of(3, 20, 6, 0.05);
        Points all = world.points(10_000, row -> {});
        Model whole = new Trainer().train(all.dataset()),
                pieces = new Trainer().train(all.slice(0, 1000).dataset());
        for (int from = 1000; from < 10_000; from += 1000) {
            pieces = new Trainer()
                    .from(pieces)
                    .train(all.slice(from, from + 1000).dataset());
        }
        assertEquals(world.accuracy(whole), world.accuracy(pieces), 0.01);
        Model part = new Trainer()
                .train(all.sortedByClass()
                        .slice(0, (int) IntStream.of(all.y()).filter(y -> y < 4).count())
                        .dataset());
        assertEquals(
                world.accuracy(whole), world.accuracy(new Trainer().from(part).train(all.dataset())), 0.02);
    }

    private static List<Map<String, Object>> records(int seed, String good, String bad, String shop) {
        Random random = new Random(seed);
        List<String> fillers = List.of("the", "room", "was", "quite", "meal,", "\"so\"", "very\nvery");
        return IntStream.range(0, 400)
                .mapToObj(i -> Map.<String, Object>of(
                        "note",
                        fillers.get(random.nextInt(7)) + " " + fillers.get(random.nextInt(7)) + " "
                                + (i % 2 == 0 ? good : bad),
                        "shop",
                        random.nextBoolean() ? "north" : shop,
                        "size",
                        random.nextFloat(),
                        "day",
                        LocalDate.of(2024, 1, 1 + random.nextInt(28)),
                        "label",
                        i % 2 == 0 ? "Good" : "Bad"))
                .toList();
    }

    private static long right(Model model, List<Map<String, Object>> records) {
        return records.stream()
                .filter(record -> model.predict(record).equals(record.get("label")))
                .count();
    }

    @Test
    void newWordsAndValuesJoinFromRecordsInEveryWay() throws IOException {
        DataFile firstFile = DataFile.ofRecords(records(1, "lovely", "awful", "south"));
        Dataset firstData = firstFile.words("note").read();
        Model first = new Trainer().train(firstData);
        List<Map<String, Object>> later = records(2, "tasty", "rancid", "West"),
                test = records(3, "tasty", "rancid", "west");
        Dataset batch = DataFile.ofRecords(later).read(first.columns());
        assertEquals(first.columns().width(), batch.row(0).length);
        assertTrue(right(first, test) < 300);
        OnlineLearner byRecord = OnlineLearner.from(first), byBatch = OnlineLearner.from(first);
        later.forEach(record ->
                byRecord.learn(record, String.valueOf(record.get("label")).toLowerCase(Locale.ROOT)));
        DataFile.ofRecords(later).forEachBatch(first.columns(), 37, byBatch::learn);
        assertArrayEquals(byRecord.model().scores(batch), byBatch.model().scores(batch), 1e-6);
        for (Model learned : List.of(new Trainer().from(first).train(batch), byRecord.model(), byBatch.model())) {
            Model model = Fixtures.reloaded(learned);
            assertEquals(List.of("Bad", "Good"), model.classes());
            assertTrue(IntStream.range(0, model.columns().width())
                    .mapToObj(model.columns()::name)
                    .toList()
                    .containsAll(List.of("shop=West", "note: tasty", "note: was rancid")));
            assertTrue(right(model, test) >= 396, right(model, test) + " of 400");
            // Data that was read for the earlier model still suits the later one.
            assertArrayEquals(
                    later.stream()
                            .mapToDouble(record -> model.scores(record)[0])
                            .toArray(),
                    model.scores(batch));
            assertArrayEquals(model.scores(firstFile.read(model.columns())), model.scores(firstData));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 90_000_000})
    void newIndicesJoin(int index) throws IOException {
        Model first = new Trainer().train(Fixtures.file("1 1:1\n-1 2:1\n").read());
        Dataset later = Fixtures.file(("1 " + index + ":3\n-1 " + (index + 1) + ":3\n").repeat(30))
                .read(first.columns());
        OnlineLearner learner = OnlineLearner.from(first);
        learner.learn(later);
        for (Model learned : List.of(new Trainer().from(first).train(later), learner.model())) {
            Model model = Fixtures.reloaded(learned);
            assertEquals(index + 2, model.columns().width());
            assertEquals(60, model.evaluate(later).correct());
            assertEquals("-1", model.predict(new int[] {2}, new float[] {1}));
        }
    }

    private static double logLoss(Model model, Points test) {
        double[] probabilities = model.probabilities(test.dataset());
        return IntStream.range(0, test.y().length)
                .mapToDouble(
                        row -> -Math.log(probabilities[row * model.classes().size() + test.y()[row]]))
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aCalibratedModelStaysCalibrated(int classes) {
        World world = World.of(4, 5, classes, 0.05), noisier = new World(world.planes(), 0.5, world.random());
        Model plain = new Trainer().calibrating().train(world.data(3000)),
                first = classes == 2 ? plain.withThreshold(0.3) : plain;
        assertEquals(
                first.calibration(),
                new Trainer().from(first).train(noisier.data(30)).calibration());
        Dataset later = noisier.data(20_000);
        Points test = noisier.points(5000, row -> {});
        double best = logLoss(new Trainer().calibrating().train(later), test);
        assertTrue(logLoss(first, test) > 1.1 * best);
        OnlineLearner learner = OnlineLearner.from(first);
        learner.learn(later);
        for (Model model : List.of(new Trainer().from(first).train(later), learner.model())) {
            assertEquals(best, logLoss(model, test), 0.03 * best);
            assertEquals(
                    first.calibration().orElseThrow().threshold(),
                    model.calibration().orElseThrow().threshold());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "v1-averaged-table.json, table.csv",
        "v1-classic-wide.json, wide.svm",
        "v1-batch-image.json, images-idx3-ubyte",
        "v2-words.json, words.csv"
    })
    void earlierFormatsTrainOn(String name, String file) throws IOException {
        Path folder = Path.of("src/test/resources/models");
        Model old = ModelFile.load(folder.resolve(name));
        Dataset data = DataFile.of(folder.resolve(file)).read(old.columns());
        Model more = Fixtures.reloaded(new Trainer(old.options()).from(old).train(data));
        assertTrue(more.evaluate(data).accuracy() >= old.evaluate(data).accuracy() - 0.05);
        assertEquals(old.calibration().isPresent(), more.calibration().isPresent());
    }

    @Test
    void aFewRowsOfANewClassLeaveTheOldOnesAlone() {
        World world = World.of(1, 5, 2, 0);
        Model model = new Trainer().train(world.data(20_000));
        float[][] rows = Stream.generate(world::row).limit(31).toArray(float[][]::new);
        Stream.of(rows).skip(1).forEach(row -> row[1] += 6);
        Dataset batch = Dataset.of(rows)
                .withLabels(IntStream.range(0, 31)
                        .map(i -> i == 0 ? world.classOf(rows[0]) : 7)
                        .toArray());
        assertTrue(new Trainer()
                        .from(model)
                        .train(batch)
                        .evaluate(world.data(2000))
                        .accuracy()
                > 0.98);
    }

    @Test
    void aColumnThatStartsTinyRecovers() {
        World world = World.of(2, 3, 2, 0);
        Points flat = world.points(2000, row -> row[2] = 0), tiny = world.points(40, row -> row[2] *= 1e-6f);
        OnlineLearner learner = OnlineLearner.from(new Trainer().train(flat.dataset()));
        learner.learn(tiny.dataset());
        learner.learn(world.data(10_000));
        assertTrue(learner.model().evaluate(world.data(2000)).accuracy() > 0.97);
    }

    @Test
    void theLargestFloatLeavesALearnerWorking() {
        World world = World.of(3, 3, 2, 0);
        OnlineLearner learner = OnlineLearner.from(
                new Trainer().train(world.points(2000, row -> row[2] /= 100).dataset()));
        learner.learn(new float[] {15, 0, Float.MAX_VALUE}, "0");
        learner.learn(new float[] {15, 0, Float.MAX_VALUE}, "1");
        assertTrue(learner.model()
                        .evaluate(world.points(2000, row -> row[2] /= 100).dataset())
                        .accuracy()
                > 0.97);
    }

    @Test
    void aRecordWithoutALabelIsSkipped() throws IOException {
        Model model =
                new Trainer().train(DataFile.of(Path.of("examples/fruit.csv")).read());
        OnlineLearner learner = OnlineLearner.from(model);
        for (String label : Arrays.asList(null, "", "NA", " ? ")) {
            learner.learn(Map.of("grams", 170, "width_cm", 7.8, "colour", "mauve"), label);
        }
        assertEquals(model.classes(), learner.model().classes());
        assertEquals(model.columns(), learner.model().columns());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFreshLearnerMakesTheClassesThatATrainerDoes(boolean asWritten) throws IOException {
        List<Map<String, Object>> records = Stream.of("Yes", "Yes", "yes", "0250", "250", "NA\u00A0")
                .map(label -> Map.<String, Object>of("x", label.length(), "label", label))
                .toList();
        DataFile file = DataFile.ofRecords(records).label("label");
        Dataset data = (asWritten ? file.text("label") : file).read();
        OnlineLearner learner = new OnlineLearner(data.columns(), Options.defaults());
        records.forEach(record -> learner.learn(record, (String) record.get("label")));
        assertEquals(new Trainer().train(data).classes(), learner.model().classes());
    }

    @Test
    void aFloatInARecordIsReadAsInTraining() throws IOException {
        List<Map<String, Object>> records = IntStream.range(0, 100)
                .mapToObj(i -> Map.<String, Object>of("latitude", 47.6062f + i * 8e-6f, "label", i < 50 ? "a" : "b"))
                .toList();
        Dataset data = DataFile.ofRecords(records).label("label").read();
        Model model = new Trainer().train(data);
        assertArrayEquals(
                model.scores(data),
                records.stream().mapToDouble(record -> model.scores(record)[0]).toArray());
    }
}
