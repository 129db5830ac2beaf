package dev.perceptron;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.learn.Model;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Data and small conveniences that many tests share. */
public final class Fixtures {
    public static final Path MNIST = Path.of("src/main/resources/dev/perceptron/cli/mnist");

    private Fixtures() {}

    /** Rows and their classes, as plain arrays. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Points(float[][] x, int[] y) {
        public Dataset dataset() {
            return Dataset.of(x).withLabels(y);
        }

        public Dataset sparse() {
            int[][] indices = new int[x.length][];
            Arrays.setAll(indices, i -> IntStream.range(0, x[i].length)
                    .filter(j -> x[i][j] != 0)
                    .toArray());
            float[][] values = new float[x.length][];
            for (int i = 0; i < x.length; i++) {
                values[i] = new float[indices[i].length];
                for (int k = 0; k < values[i].length; k++) {
                    values[i][k] = x[i][indices[i][k]];
                }
            }
            return Dataset.sparse(x[0].length, indices, values).withLabels(y);
        }

        public Points slice(int from, int to) {
            return new Points(Arrays.copyOfRange(x, from, to), Arrays.copyOfRange(y, from, to));
        }

        public Points sortedByClass() {
            Integer[] order = new Integer[y.length];
            Arrays.setAll(order, i -> i);
            Arrays.sort(order, (a, b) -> Integer.compare(y[a], y[b]));
            return new Points(
                    Arrays.stream(order).map(i -> x[i]).toArray(float[][]::new),
                    Arrays.stream(order).mapToInt(i -> y[i]).toArray());
        }

        /** With a header, and the label last. */
        public String csv() {
            StringBuilder text = new StringBuilder();
            for (int j = 0; j < x[0].length; j++) {
                text.append('x').append(j).append(',');
            }
            text.append("label\n");
            for (int i = 0; i < y.length; i++) {
                for (float value : x[i]) {
                    text.append(value).append(',');
                }
                text.append(y[i]).append('\n');
            }
            return text.toString();
        }

        /** With indices from 0. */
        public String libsvm() {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < y.length; i++) {
                text.append(y[i]);
                for (int j = 0; j < x[i].length; j++) {
                    if (x[i][j] != 0 || j == x[i].length - 1) {
                        text.append(' ').append(j).append(':').append(x[i][j]);
                    }
                }
                text.append('\n');
            }
            return text.toString();
        }
    }

    /** Rows of values from {@code draw}, labelled by random planes through their mean; {@code noise} is then redrawn. */
    public static Points points(
            long seed, int rows, int width, int classes, double noise, ToDoubleFunction<Random> draw) {
        Random random = new Random(seed);
        float[][] x = new float[rows][width];
        double[] mean = new double[width];
        for (float[] row : x) {
            for (int j = 0; j < width; j++) {
                row[j] = (float) draw.applyAsDouble(random);
                mean[j] += row[j] / (double) rows;
            }
        }
        double[][] planes = new double[classes][];
        Arrays.setAll(planes, c -> random.doubles(width, -1, 1).toArray());
        int[] y = new int[rows];
        for (int i = 0; i < rows; i++) {
            double best = Double.NEGATIVE_INFINITY;
            for (int c = 0; c < classes; c++) {
                double score = 0;
                for (int j = 0; j < width; j++) {
                    score += planes[c][j] * (x[i][j] - mean[j]);
                }
                y[i] = score > best ? c : y[i];
                best = Math.max(best, score);
            }
            y[i] = random.nextDouble() < noise ? random.nextInt(classes) : y[i];
        }
        return new Points(x, y);
    }

    public static Points gaussian(long seed, int rows, int width, int classes, double noise) {
        return points(seed, rows, width, classes, noise, Random::nextGaussian);
    }

    /** Whole numbers under {@code bound}, half of them zero. */
    public static Points whole(long seed, int rows, int width, int classes, int bound) {
        return points(seed, rows, width, classes, 0.1, random -> random.nextBoolean() ? 0 : random.nextInt(bound));
    }

    public static Rows rows(Dataset data, Layout layout) {
        try (Execution execution = Execution.on(2).in(layout)) {
            return Contents.IN_MEMORY.unwrap(data).examples().rows().arranged(execution);
        }
    }

    public static TrainedModel inside(Model model) {
        return TrainedModel.FRONT.unwrap(model);
    }

    public static DataFile file(String text) {
        return file(text.getBytes(UTF_8));
    }

    public static DataFile file(byte[] bytes) {
        return DataFile.of("data", () -> new ByteArrayInputStream(bytes));
    }

    public static Dataset mnist(String split) {
        try {
            return DataFile.of(MNIST.resolve(split + "-images-idx3-ubyte.gz")).read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a model's file, which holds every bit of it. */
    public static String json(Model model) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            ModelFile.write(model, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(UTF_8);
    }

    /** Returns what a model has learned, without how it was asked to. */
    public static String learned(Model model) {
        String json = json(model);
        return json.substring(json.indexOf("\"scaling\""));
    }

    public static Model reloaded(Model model) throws IOException {
        return ModelFile.load(
                "model", () -> new ByteArrayInputStream(json(model).getBytes(UTF_8)));
    }

    /** Waits until the library's helper threads have ended, which one that is left at work never does. */
    public static void awaitWorkers() throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("perceptron-worker")) {
                thread.join(120_000);
                assertFalse(thread.isAlive());
            }
        }
    }
}
