package dev.perceptron.gate;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * One benchmark's results on one side.
 *
 * @param seconds the time of an operation in each fork, whatever the benchmark's mode and unit
 * @param answers the checksums that it gave
 * @param allocated the fewest bytes that an operation allocated in any iteration, or NaN if that was not measured
 */
public record Samples(List<Double> seconds, Set<Long> answers, double allocated) {
    /** The names of JMH's secondary metrics for the checksum and the bytes. */
    public static final String ANSWER = "answer";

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

    /** Returns the geometric mean. */
    double typical() {
        return Math.exp(StatUtils.mean(logs()));
    }
}
