package dev.perceptron.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.perceptron.data.Dataset;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Benchmarks reading MNIST: all rows from gzipped IDX, and 10,000 rows from CSV and LIBSVM text in memory. */
public class Readers extends Timing {
    private static final int TEXT_ROWS = 10_000;

    @State(Scope.Benchmark)
    public static class Texts {
        byte[] csv;
        byte[] libsvm;

        @Setup
        public void write() {
            Dataset mnist = Workloads.mnist();
            StringBuilder cells = new StringBuilder();
            StringBuilder entries = new StringBuilder();
            for (int row = 0; row < TEXT_ROWS; row++) {
                String label = mnist.labelNames().get(mnist.labelCode(row));
                cells.append(label);
                entries.append(label);
                float[] pixels = mnist.row(row);
                for (int j = 0; j < pixels.length; j++) {
                    cells.append(',').append((int) pixels[j]);
                    if (pixels[j] != 0) {
                        entries.append(' ').append(j + 1).append(':').append((int) pixels[j]);
                    }
                }
                cells.append('\n');
                entries.append('\n');
            }
            csv = cells.toString().getBytes(US_ASCII);
            libsvm = entries.toString().getBytes(US_ASCII);
        }
    }

    @Benchmark
    public void idx() throws IOException {
        Answer.is(Workloads.mnistFile().read());
    }

    @Benchmark
    public void csv(Texts texts) throws IOException {
        Answer.is(Workloads.file(texts.csv).read());
    }

    @Benchmark
    public void libsvm(Texts texts) throws IOException {
        Answer.is(Workloads.file(texts.libsvm).read());
    }
}
