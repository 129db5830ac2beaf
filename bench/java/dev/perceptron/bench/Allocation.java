package dev.perceptron.bench;

import dev.perceptron.gate.Samples;
import java.util.Collection;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;

/**
 * A JMH profiler that reports only the bytes allocated per operation. The other metrics of {@code -prof gc} are dropped
 * to keep the result table readable.
 */
public final class Allocation extends GCProfiler {

    public Allocation(String options) throws ProfilerException {
        super(options);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public Collection<? extends Result> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return super.afterIteration(benchmark, iteration, result).stream()
                .filter(metric -> metric.getLabel().equals(Samples.ALLOCATED))
                .toList();
    }
}
