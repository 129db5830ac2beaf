package dev.perceptron.bench;

import de.bwaldvogel.liblinear.Feature;
import de.bwaldvogel.liblinear.FeatureNode;
import de.bwaldvogel.liblinear.Linear;
import de.bwaldvogel.liblinear.Parameter;
import de.bwaldvogel.liblinear.Problem;
import de.bwaldvogel.liblinear.SolverType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.tribuo.MutableDataset;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.sgd.linear.LinearSGDTrainer;
import org.tribuo.classification.sgd.objectives.Hinge;
import org.tribuo.impl.ArrayExample;
import org.tribuo.math.optimisers.AdaGrad;
import org.tribuo.provenance.SimpleDataSourceProvenance;

/**
 * A program that times Tribuo or liblinear-java for {@code bench/peers.py}. It trains from dense arrays, and prints the
 * training time in seconds and the test accuracy. It first trains on a tenth of the rows to warm up the JVM.
 *
 * <p>Arguments: {@code tribuo|liblinear TRAIN_FOLDER TEST_FOLDER}.
 */
public final class JvmPeers {
    private static final int EPOCHS = 10;

    /** A trained model of either library. */
    private interface Classifier {
        int classOf(ArrayFolder data, int row);
    }

    private JvmPeers() {}

    public static void main(String[] args) throws IOException {
        ArrayFolder train = ArrayFolder.read(Path.of(args[1])), test = ArrayFolder.read(Path.of(args[2]));
        IntFunction<Classifier> fit = rows -> args[0].equals("tribuo") ? tribuo(train, rows) : liblinear(train, rows);
        Classifier unused = fit.apply(train.labels().length / 10);
        long start = System.nanoTime();
        Classifier classifier = fit.apply(train.labels().length);
        double seconds = (System.nanoTime() - start) / 1e9;
        int correct = 0;
        for (int row = 0; row < test.labels().length; row++) {
            if (classifier.classOf(test, row) == test.labels()[row]) {
                correct++;
            }
        }
        System.out.println(seconds + " " + (double) correct / test.labels().length);
    }

    /** Returns the indices of a row's non-zero columns. Both libraries are fastest when zeros are left out. */
    private static int[] nonZero(ArrayFolder data, int row) {
        int[] columns = new int[data.width()];
        int count = 0;
        for (int column = 0; column < columns.length; column++) {
            if (data.values()[row * data.width() + column] != 0) {
                columns[count++] = column;
            }
        }
        return Arrays.copyOf(columns, count);
    }

    /** Trains with AdaGrad on the hinge loss, which is Tribuo's closest equivalent of a perceptron. */
    private static Classifier tribuo(ArrayFolder train, int rows) {
        // Tribuo sorts features by name. Numbers of equal length make that the same as the column order.
        String[] names = IntStream.range(0, train.width())
                .mapToObj(column -> "x" + (1_000_000 + column))
                .toArray(String[]::new);
        LabelFactory labels = new LabelFactory();
        MutableDataset<Label> examples = new MutableDataset<>(new SimpleDataSourceProvenance("arrays", labels), labels);
        for (int row = 0; row < rows; row++) {
            examples.add(example(train, row, names));
        }
        var model = new LinearSGDTrainer(new Hinge(), new AdaGrad(0.1), EPOCHS, -1, 1).train(examples);
        return (data, row) -> Integer.parseInt(
                model.predict(example(data, row, names)).getOutput().getLabel());
    }

    private static ArrayExample<Label> example(ArrayFolder data, int row, String[] allNames) {
        int[] columns = nonZero(data, row);
        String[] names = new String[columns.length];
        double[] values = new double[columns.length];
        Arrays.setAll(names, i -> allNames[columns[i]]);
        Arrays.setAll(values, i -> data.values()[row * data.width() + columns[i]]);
        return new ArrayExample<>(new Label(Integer.toString(data.labels()[row])), names, values);
    }

    /**
     * Trains a linear SVM with LIBLINEAR's default loss, the squared hinge. It uses the primal solver, which
     * LIBLINEAR's guide recommends when there are more rows than columns.
     */
    private static Classifier liblinear(ArrayFolder train, int rows) {
        Problem problem = new Problem();
        problem.l = rows;
        problem.n = train.width() + 1;
        problem.bias = 1;
        problem.x = IntStream.range(0, rows).mapToObj(row -> nodes(train, row)).toArray(Feature[][]::new);
        problem.y = Arrays.stream(train.labels(), 0, rows).asDoubleStream().toArray();
        Linear.disableDebugOutput();
        var model = Linear.train(problem, new Parameter(SolverType.L2R_L2LOSS_SVC, 1, 0.01));
        return (data, row) -> (int) Linear.predict(model, nodes(data, row));
    }

    /** Returns a row in LIBLINEAR's form: the non-zero values, indexed from 1, then a constant 1 for the bias. */
    private static Feature[] nodes(ArrayFolder data, int row) {
        int[] columns = nonZero(data, row);
        Feature[] nodes = new Feature[columns.length + 1];
        for (int i = 0; i < columns.length; i++) {
            nodes[i] = new FeatureNode(columns[i] + 1, data.values()[row * data.width() + columns[i]]);
        }
        nodes[columns.length] = new FeatureNode(data.width() + 1, 1);
        return nodes;
    }
}
