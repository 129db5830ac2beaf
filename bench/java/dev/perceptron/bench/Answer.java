package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.gate.Samples;
import dev.perceptron.learn.LinearModel;
import dev.perceptron.learn.Model;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.IntSupplier;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * A JMH profiler that reports a checksum of what a benchmark computed, so that {@code bench/compare} can detect a
 * changed result. A benchmark passes its result to {@code is}. The checksum is computed after the iteration, so it is
 * not timed.
 */
public final class Answer implements InternalProfiler {

    private static volatile IntSupplier latestChecksum;

    /** Registers a function that computes the checksum of the latest result. */
    static void is(IntSupplier checksum) {
        latestChecksum = checksum;
    }

    /** Registers a data set as the latest result. The checksum covers its size and its last row. */
    static void is(Dataset data) {
        is(() -> data.size() + Arrays.hashCode(data.row(data.size() - 1)));
    }

    /** Registers a linear model as the latest result. The checksum covers its weights and biases. */
    static void is(Model model) {
        is(() -> {
            LinearModel linear = model.linearForm().orElseThrow();
            int checksum = 0;
            for (int plane = 0; plane < linear.planes(); plane++) {
                checksum = 31 * (31 * checksum + Arrays.hashCode(linear.weights(plane)))
                        + Double.hashCode(linear.bias(plane));
            }
            return checksum;
        });
    }

    @Override
    public String getDescription() {
        return "A checksum of the benchmark's result";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {}

    @Override
    public Collection<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        IntSupplier checksum = latestChecksum;
        return checksum == null
                ? List.of()
                : List.of(new ScalarResult(
                        Samples.ANSWER,
                        (double) Integer.toUnsignedLong(checksum.getAsInt()),
                        "sum",
                        AggregationPolicy.MAX));
    }
}
