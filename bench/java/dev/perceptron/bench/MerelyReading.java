package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Rows;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Benchmarks reading an array as large as the MNIST rows in each layout. An epoch must read every row, so this is a
 * lower bound on its time.
 */
public class MerelyReading extends Timing {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;

    @Param({"FLOATS", "BYTES"})
    Layout layout;

    @Param({"1", "2"})
    int threads;

    private int[] words;
    private Workers workers;

    @Setup
    public void fill() {
        Dataset mnist = Workloads.mnist();
        Rows rows = Contents.IN_MEMORY
                .unwrap(mnist)
                .examples()
                .rows()
                .arranged(Execution.on(1).in(layout));
        words = filled((int) (rows.bytes() / Integer.BYTES));
        workers = new Workers(threads);
    }

    @TearDown
    public void stop() {
        workers.close();
    }

    /** Sums the array with vector loads, skipping a tail that is shorter than one vector. */
    @Benchmark
    public int everyWord() {
        return read(false);
    }

    /** Reads only one int per 64-byte cache line. This is less work than any loop that uses every value. */
    @Benchmark
    public int everyLine() {
        return read(true);
    }

    private int read(boolean linesOnly) {
        AtomicInteger sum = new AtomicInteger();
        workers.forEach(threads, threads, part -> {
            int from = Workers.share(words.length, part, threads);
            sum.addAndGet(sum(words, from, Workers.share(words.length, part + 1, threads), linesOnly));
        });
        return sum.get();
    }

    /**
     * Returns an array with every element written. The operating system may map all unwritten pages to one page of
     * zeros, which would stay in the cache and make reading look too fast.
     */
    private static int[] filled(int length) {
        int[] words = new int[length];
        Arrays.setAll(words, i -> i);
        return words;
    }

    private static int sum(int[] words, int from, int to, boolean linesOnly) {
        int sum = 0;
        if (linesOnly) {
            for (int i = from; i < to; i += 16) {
                sum += words[i];
            }
            return sum;
        }
        IntVector sums = IntVector.zero(INTS);
        for (int i = from; i <= to - INTS.length(); i += INTS.length()) {
            sums = IntVector.fromArray(INTS, words, i).add(sums);
        }
        return IntVector.zero(INTS).add(sums).reduceLanes(VectorOperators.ADD);
    }
}
