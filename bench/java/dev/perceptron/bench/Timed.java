package dev.perceptron.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OnlineLearner;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import dev.perceptron.learn.Training;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A program that times this library for the Python comparison scripts, and prints the result as JSON. Arguments: {@code
 * TRAIN_FOLDER TEST_FOLDER TASK [OPTION=VALUE]...}, where each folder is an {@link ArrayFolder}. The tasks are:
 *
 * <ul>
 * <li>{@code train}, {@code predict}, {@code scores}: that call, including building the data set from the arrays
 * <li>{@code epoch}: one epoch, without the set-up
 * <li>{@code fit}: both {@code epoch} and {@code train}
 * <li>{@code row}: scoring one row
 * <li>{@code online}: one pass of row-by-row learning
 * <li>{@code once}: training and evaluating once, including the JVM's warm-up
 * </ul>
 */
public final class Timed {
    /** How long each measurement is repeated for. Roughly the first half of this time warms up the JVM. */
    private static final long BUDGET_NANOS = 3_000_000_000L;

    private Timed() {}

    public static void main(String[] args) throws IOException {
        Options options = Options.defaults();
        for (String setting : Arrays.copyOfRange(args, 3, args.length)) {
            String[] parts = setting.split("=", 2);
            options = options.with(Option.named(parts[0]), parts[1]);
        }
        Supplier<Dataset> arrays = ArrayFolder.read(Path.of(args[0])).asDataset();
        Dataset data = arrays.get();
        Map<String, Object> result = new LinkedHashMap<>();
        Supplier<Dataset> test = args[1].equals(args[0])
                ? arrays
                : ArrayFolder.read(Path.of(args[1])).asDataset();
        Trainer trainer = new Trainer(options);
        if (args[2].equals("once")) {
            long start = System.nanoTime();
            result.put(
                    "accuracy", trainer.train(arrays.get()).evaluate(test.get()).accuracy());
            result.put("seconds", (System.nanoTime() - start) / 1e9);
        } else {
            Training training = trainer.run(data);
            Model model = training.model();
            result.put(
                    "seconds",
                    switch (args[2]) {
                        case "predict" -> best(() -> model.predict(test.get()));
                        case "scores" -> best(() -> model.scores(test.get()));
                        case "train" -> best(() -> trainer.train(arrays.get()));
                        case "row" -> oneRow(model, data);
                        case "online" -> online(options, data, test.get(), result);
                        default -> epoch(trainer, data);
                    });
            if (args[2].equals("fit")) {
                result.put("fit", best(() -> trainer.train(arrays.get())));
            }
            result.put("path", training.path());
            result.putIfAbsent("accuracy", model.evaluate(test.get()).accuracy());
        }
        System.out.println(new ObjectMapper().writeValueAsString(result));
    }

    private static double oneRow(Model model, Dataset data) {
        float[][] rows = new float[200][];
        Arrays.setAll(rows, data::row);
        double[] scores = new double[model.planes()];
        return best(() -> Arrays.stream(rows).forEach(row -> model.scores(row, scores))) / rows.length;
    }

    /**
     * Returns the seconds that a new {@link OnlineLearner} takes to learn all rows one at a time. Also puts the model's
     * test accuracy into {@code result}.
     */
    private static double online(Options options, Dataset data, Dataset test, Map<String, Object> result) {
        float[][] rows = new float[data.size()][];
        String[] labels = new String[rows.length];
        Arrays.setAll(rows, data::row);
        Arrays.setAll(labels, row -> data.labelNames().get(data.labelCode(row)));
        Model[] last = new Model[1];
        double seconds = best(() -> {
            OnlineLearner learner = new OnlineLearner(data.columns(), options);
            for (int row = 0; row < rows.length; row++) {
                learner.learn(rows[row], labels[row]);
            }
            last[0] = learner.model();
        });
        result.put("accuracy", last[0].evaluate(test).accuracy());
        return seconds;
    }

    /**
     * Returns the mean seconds per epoch in the fastest of several fits. The first epoch is left out because it
     * includes the set-up, and so are epochs without mistakes, which may not pass over the rows.
     */
    private static double epoch(Trainer trainer, Dataset data) {
        List<Long> epochEnds = new ArrayList<>();
        Trainer timed = trainer.onEpoch(epoch -> {
            if (epoch.mistakes() > 0) {
                epochEnds.add(System.nanoTime());
            }
        });
        double[] best = {Double.POSITIVE_INFINITY};
        best(() -> {
            epochEnds.clear();
            timed.train(data);
            best[0] = Math.min(
                    best[0], (epochEnds.get(epochEnds.size() - 1) - epochEnds.get(0)) / 1e9 / (epochEnds.size() - 1));
        });
        return best[0];
    }

    /**
     * Calls {@code work} until the time budget is used up, and at least twice. Returns the shortest time in seconds.
     */
    private static double best(Runnable work) {
        long end = System.nanoTime() + BUDGET_NANOS;
        long best = Long.MAX_VALUE;
        int calls = 0;
        while (calls < 2 || System.nanoTime() < end) {
            calls++;
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e9;
    }
}
