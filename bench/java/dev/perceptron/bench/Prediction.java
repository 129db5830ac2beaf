package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.learn.KernelType;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Benchmarks predicting all 60,000 MNIST rows on all cores, with a linear and an RBF model of ten classes. */
public class Prediction extends Timing {
    private Dataset mnist;

    @Setup
    public void load() {
        mnist = Workloads.mnist();
    }

    @State(Scope.Benchmark)
    public static class Linear {
        Model model;

        @Setup
        public void train(Prediction shared) {
            model = new Trainer(Options.defaults().withEpochs(1)).train(shared.mnist);
        }
    }

    /** An RBF model trained on the first 1,000 rows, which gives it a few hundred support vectors. */
    @State(Scope.Benchmark)
    public static class Rbf {
        Model model;

        @Setup
        public void train(Prediction shared) {
            float[] weights = new float[shared.mnist.size()];
            Arrays.fill(weights, 0, 1000, 1);
            model = new Trainer(Options.defaults().withKernel(KernelType.RBF).withEpochs(1))
                    .train(shared.mnist.withWeights(weights));
        }
    }

    @Benchmark
    public void linear(Linear trained) {
        predict(trained.model);
    }

    @Benchmark
    public void rbf(Rbf trained) {
        predict(trained.model);
    }

    private void predict(Model model) {
        String[] classes = model.predict(mnist);
        Answer.is(() -> Arrays.hashCode(classes));
    }
}
