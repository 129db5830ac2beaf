package dev.perceptron.learn;

import dev.perceptron.Fixtures.Points;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The primal rules as plain loops in double, in file order, with the mean summed after every row. The bias is last. */
final class Textbook {
    final List<Long> mistakes = new ArrayList<>();
    private final Settings settings;
    private final double[][] x;
    private final int[] y;
    private final double[] rowWeights;
    private final double rate;
    private final boolean joint;
    private final double[][] total;
    private double[][] w;
    private long visits;

    Textbook(Points points, float[] weights, Options options) {
        settings = options.settings;
        y = points.y();
        rate = settings.get(Setting.RATE);
        int width = points.x()[0].length;
        x = new double[y.length][width + 1];
        int classes = Arrays.stream(y).max().orElseThrow() + 1;
        rowWeights = new double[y.length];
        double meanWeight = IntStream.range(0, y.length)
                .mapToDouble(row -> weights[row])
                .average()
                .orElseThrow();
        for (int i = 0; i < y.length; i++) {
            for (int j = 0; j <= width; j++) {
                x[i][j] = j == width
                        ? 1
                        : points.x()[i][j] / settings.get(Setting.SCALE).divisor();
            }
            int label = y[i];
            double balance = y.length
                    / (double)
                            (classes * Arrays.stream(y).filter(c -> c == label).count());

            rowWeights[i] = weights[i]
                    / (settings.hasAutoMargin() ? meanWeight : 1)
                    * (settings.isOn(Setting.CLASS_WEIGHT) ? balance : 1);
        }
        w = new double[classes == 2 ? 1 : classes][width + 1];
        total = new double[w.length][width + 1];
        joint = settings.isJoint(w.length);
        for (int epoch = 0; epoch < settings.epochLimit(y.length); epoch++) {
            mistakes.add(settings.isBatch() ? batchEpoch() : onlineEpoch());
            penalize();
        }
    }

    private long onlineEpoch() {
        int shards = settings.get(Setting.SHARDS);
        double squares = 0;
        for (double[] row : x) {
            squares += Arrays.stream(row, 0, row.length - 1)
                    .map(value -> value * value)
                    .sum();
        }
        double margin = settings.hasAutoMargin()
                ? 3 * settings.get(Setting.RATE) * squares / x.length / settings.get(Setting.SHARDS)
                : Math.max(0, settings.get(Setting.MARGIN));
        double[][] mixed = new double[w.length][w[0].length];
        long wrong = 0;
        for (int shard = 0; shard < shards; shard++) {
            double[][] own = Arrays.stream(w).map(double[]::clone).toArray(double[][]::new);
            for (int i = y.length * shard / shards; i < y.length * (shard + 1) / shards; i++) {
                double[] scores = scores(own, i);
                int rival = highest(scores, y[i]);
                if (joint && scores[y[i]] - scores[rival] <= margin) {
                    add(own[y[i]], rate * rowWeights[i], x[i]);
                    add(own[rival], -rate * rowWeights[i], x[i]);
                    wrong++;
                }
                for (int p = 0; p < own.length; p++) {
                    if (!joint && sign(i, p) * scores[p] <= margin) {
                        add(own[p], rate * rowWeights[i] * sign(i, p), x[i]);
                        wrong++;
                    }
                    add(total[p], 1, own[p]);
                }
                visits++;
            }
            for (int p = 0; p < own.length; p++) {
                add(mixed[p], 1.0 / shards, own[p]);
            }
        }
        w = mixed;
        return wrong;
    }

    private long batchEpoch() {
        double[][] next = Arrays.stream(w).map(double[]::clone).toArray(double[][]::new);
        long wrong = 0;
        for (int i = 0; i < y.length; i++) {
            double[] scores = scores(w, i);
            double step = rate * rowWeights[i] / y.length;
            if (joint && highest(scores, -1) != y[i]) {
                add(next[y[i]], step, x[i]);
                add(next[highest(scores, -1)], -step, x[i]);
                wrong++;
            }
            for (int p = 0; p < w.length && !joint; p++) {
                int error = sign(i, p) - (scores[p] >= 0 ? 1 : -1);
                add(next[p], step * error, x[i]);
                wrong += error == 0 ? 0 : 1;
            }
        }
        w = next;
        return wrong;
    }

    private double strength(double penalty) {
        return penalty * rate * (settings.isBatch() ? 1 : y.length);
    }

    private void penalize() {
        for (double[] plane : w) {
            for (int j = 0; j < plane.length; j++) {
                double threshold = j == plane.length - 1 ? 0 : strength(settings.get(Setting.L1));
                plane[j] = Math.signum(plane[j])
                        * Math.max(0, Math.abs(plane[j]) - threshold)
                        / (1 + strength(settings.get(Setting.L2)));
            }
        }
    }

    /** Returns a plane of the model for raw input, with its bias last. */
    double[] plane(int p) {
        double[] plane = w[p].clone();
        for (int j = 0; j < plane.length; j++) {
            boolean isBias = j == plane.length - 1;
            if (settings.isAveraged()) {
                plane[j] = total[p][j] / (double) visits;
                plane[j] = !isBias && Math.abs(plane[j]) <= strength(settings.get(Setting.L1)) ? 0 : plane[j];
            }
            plane[j] /= isBias ? 1 : settings.get(Setting.SCALE).divisor();
        }
        return plane;
    }

    private int sign(int i, int plane) {
        return y[i] == (w.length == 1 ? 1 : plane) ? 1 : -1;
    }

    private double[] scores(double[][] planes, int i) {
        double[] scores = new double[planes.length];
        for (int p = 0; p < planes.length; p++) {
            for (int j = 0; j < x[i].length; j++) {
                scores[p] += planes[p][j] * x[i][j];
            }
        }
        return scores;
    }

    static int highest(double[] scores, int except) {
        int best = -1;
        for (int p = 0; p < scores.length; p++) {
            best = p != except && (best < 0 || scores[p] > scores[best]) ? p : best;
        }
        return best;
    }

    private static void add(double[] to, double factor, double[] from) {
        for (int j = 0; j < to.length; j++) {
            to[j] += factor * from[j];
        }
    }
}
