package dev.perceptron.gate;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The measurements of one benchmark on one build.
 *
 * @param seconds the seconds per operation in each fork, converted from the benchmark's mode and unit
 * @param answers the distinct checksums of the benchmark's results
 * @param allocated the minimum bytes allocated per operation over all iterations, or NaN if that was not measured
 */
public record Samples(List<Double> seconds, Set<Long> answers, double allocated) {
    /** The name of the JMH secondary metric that holds the checksum. */
    public static final String ANSWER = "answer";

    /** The name of the JMH secondary metric that holds the bytes allocated per operation. */
    public static final String ALLOCATED = "gc.alloc.rate.norm";

    Samples plus(Samples more) {
        return new Samples(
                Stream.concat(seconds.stream(), more.seconds.stream()).toList(),
                Stream.concat(answers.stream(), more.answers.stream()).collect(Collectors.toSet()),
                Math.min(allocated, more.allocated));
    }

    double[] logs() {
        return seconds.stream().mapToDouble(Math::log).toArray();
    }

    double geometricMean() {
        return Math.exp(StatUtils.mean(logs()));
    }
}
