package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Rule;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;

/** The data and options that the benchmarks share. */
final class Workloads {
    static final int CLASSIC_EPOCHS = 30;

    /** The classic experiment: MNIST digits 5 to 9 against 0 to 4, with the classic rule and no shuffling. */
    static final Options CLASSIC = Options.defaults()
            .withPositive("5", "6", "7", "8", "9")
            .withScale(255)
            .withRule(Rule.CLASSIC)
            .withShuffle(false)
            .withRate(0.0001)
            .withEpochs(CLASSIC_EPOCHS);

    private Workloads() {}

    static DataFile mnistFile() {
        return DataFile.of("mnist", () -> resource("train-images-idx3-ubyte.gz"))
                .labels(DataFile.of("labels", () -> resource("train-labels-idx1-ubyte.gz")));
    }

    static DataFile file(byte[] bytes) {
        return DataFile.of("bytes", () -> new ByteArrayInputStream(bytes));
    }

    private static InputStream resource(String name) {
        return Objects.requireNonNull(Workloads.class.getResourceAsStream("/dev/perceptron/cli/mnist/" + name));
    }

    static Dataset mnist() {
        try {
            return mnistFile().read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Generates sparse rows with about 60 ones among a million columns, whose frequencies are Zipf-like. The label is
     * the sign of a fixed linear function with weights of ±1, and is flipped in 5% of the rows.
     */
    static Dataset sparse(int rows) {
        int width = 1_000_000;
        Random random = new Random(1);
        int[][] indices = new int[rows][];
        float[][] values = new float[rows][];
        int[] labels = new int[rows];
        for (int row = 0; row < rows; row++) {
            indices[row] = random.doubles(66)
                    .mapToInt(u -> (int) (((long) Math.pow(width, u)) * 7919 % width))
                    .distinct()
                    .toArray();
            values[row] = new float[indices[row].length];
            Arrays.fill(values[row], 1);
            int score = Arrays.stream(indices[row])
                    .map(column -> (Integer.bitCount(column * 0x9E3779B9) & 1) * 2 - 1)
                    .sum();
            labels[row] = score > 0 ^ random.nextInt(20) == 0 ? 1 : 0;
        }
        return Dataset.sparse(width, indices, values).withLabels(labels);
    }
}
