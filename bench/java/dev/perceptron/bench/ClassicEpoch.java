package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import dev.perceptron.simd.Backend;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/**
 * Benchmarks one epoch of the classic experiment on all 60,000 MNIST rows: with scalar loops, with vector loops, and
 * with two shards on two threads, each on floats and on packed bytes. Every call trains a new model, so the time per
 * epoch includes a share of the set-up and of the final count of training errors.
 */
@OperationsPerInvocation(Workloads.CLASSIC_EPOCHS)
public class ClassicEpoch extends Timing {
    private Dataset mnist;

    @Setup
    public void load() {
        mnist = Workloads.mnist();
    }

    @Benchmark
    public void scalarFloats() {
        train(Backend.SCALAR, Layout.FLOATS, 1);
    }

    @Benchmark
    public void vectorFloats() {
        train(Backend.VECTOR, Layout.FLOATS, 1);
    }

    @Benchmark
    public void twoShardsFloats() {
        train(Backend.VECTOR, Layout.FLOATS, 2);
    }

    @Benchmark
    public void scalarBytes() {
        train(Backend.SCALAR, Layout.BYTES, 1);
    }

    @Benchmark
    public void vectorBytes() {
        train(Backend.VECTOR, Layout.BYTES, 1);
    }

    @Benchmark
    public void twoShardsBytes() {
        train(Backend.VECTOR, Layout.BYTES, 2);
    }

    private void train(Backend backend, Layout layout, int shards) {
        Options options = Workloads.CLASSIC
                .withBackend(backend)
                .withLayout(layout)
                .withShards(shards)
                .withThreads(shards);
        Answer.is(new Trainer(options).train(mnist));
    }
}
