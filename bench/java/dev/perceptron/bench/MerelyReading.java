package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import dev.perceptron.rows.Layout;
import dev.perceptron.rows.Workers;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** What is the machine's limit for an epoch: how long does it take merely to read as many bytes as the rows hold? */
public class MerelyReading extends Timing {
    @Param({"FLOATS", "BYTES"})
    Layout layout;

    @Param({"1", "2"})
    int threads;

    private int[] words;
    private Workers workers;

    @Setup
    public void fill() {
        Dataset mnist = Workloads.mnist();
        words = filled((int) (mnist.rows(layout).stored() / (layout == Layout.BYTES ? Integer.BYTES : 1)));
        workers = new Workers(threads);
    }

    @TearDown
    public void stop() {
        workers.close();
    }

    @Benchmark
    public int read() {
        AtomicInteger sum = new AtomicInteger();
        workers.run(
                threads,
                part -> sum.addAndGet(sum(
                        words,
                        Workers.share(words.length, part, threads),
                        Workers.share(words.length, part + 1, threads))));
        return sum.get();
    }

    /** Pages that were never written would all be the one page of zeros. */
    static int[] filled(int length) {
        int[] words = new int[length];
        Arrays.setAll(words, i -> i);
        return words;
    }

    /** One word of each 64-byte line brings in every byte, with the least arithmetic. */
    static int sum(int[] words, int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i += 16) {
            sum += words[i];
        }
        return sum;
    }
}
