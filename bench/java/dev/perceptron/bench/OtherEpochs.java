package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Multiclass;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Rule;
import dev.perceptron.learn.Trainer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Benchmarks one shuffled epoch of the classic, averaged, one-versus-rest and batch variants on MNIST, and of the
 * classic rule on sparse rows. The backend, layout and thread count are the defaults.
 */
@OperationsPerInvocation(OtherEpochs.EPOCHS)
public class OtherEpochs extends Timing {
    static final int EPOCHS = 10;

    private static final Options PIXELS = Options.defaults().withScale(255).withEpochs(EPOCHS);

    @State(Scope.Benchmark)
    public static class Mnist {
        Dataset data;

        @Setup
        public void load() {
            data = Workloads.mnist();
        }
    }

    @State(Scope.Benchmark)
    public static class MillionColumns {
        Dataset data;

        @Setup
        public void generate() {
            data = Workloads.sparse(100_000);
        }
    }

    @Benchmark
    public void classicShuffled(Mnist mnist) {
        train(Workloads.CLASSIC.withShuffle(true).withEpochs(EPOCHS), mnist.data);
    }

    @Benchmark
    public void tenClassesAveraged(Mnist mnist) {
        train(PIXELS, mnist.data);
    }

    @Benchmark
    public void tenClassesOneVersusRest(Mnist mnist) {
        train(PIXELS.withMulticlass(Multiclass.OVR), mnist.data);
    }

    @Benchmark
    public void tenClassesBatch(Mnist mnist) {
        train(PIXELS.withRule(Rule.BATCH), mnist.data);
    }

    @Benchmark
    public void sparse(MillionColumns sparse) {
        train(Options.defaults().withRule(Rule.CLASSIC).withScale(1).withEpochs(EPOCHS), sparse.data);
    }

    private static void train(Options options, Dataset data) {
        Answer.is(new Trainer(options).train(data));
    }
}
