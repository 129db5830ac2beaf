package dev.perceptron.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Explanation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;

/**
 * Benchmarks a table of 50,000 × 30 decimals with default options: reading it from CSV and NumPy bytes in memory,
 * training with calibration, and predicting and explaining one record.
 */
public class Tables extends Timing {
    private static final int ROWS = 50_000;
    private static final int WIDTH = 30;

    private final Map<String, Object> record = new HashMap<>();
    private byte[] csv;
    private byte[] npy;
    private Dataset data;
    private Model model;

    @Setup
    public void generate() throws IOException {
        Random random = new Random(1);
        String header = "{'descr': '<f4', 'fortran_order': False, 'shape': (" + ROWS + ", " + WIDTH + "), }\n";
        ByteBuffer array = ByteBuffer.allocate(10 + header.length() + Float.BYTES * ROWS * WIDTH)
                .order(ByteOrder.LITTLE_ENDIAN);
        array.put("\u0093NUMPY\u0001\u0000".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) header.length())
                .put(header.getBytes(UTF_8));
        StringBuilder text = new StringBuilder();
        for (int column = 0; column < WIDTH; column++) {
            text.append("x").append(column).append(',');
            record.put("x" + column, random.nextGaussian());
        }
        text.append("label\n");
        for (int row = 0; row < ROWS; row++) {
            double score = random.nextGaussian();
            for (int column = 0; column < WIDTH; column++) {
                BigDecimal value = BigDecimal.valueOf(Math.round(1e5 * random.nextGaussian()), 5);
                text.append(value).append(',');
                array.putFloat(value.floatValue());
                score += value.doubleValue();
            }
            text.append(score > 0 ? "yes\n" : "no\n");
        }
        csv = text.toString().getBytes(UTF_8);
        npy = array.array();
        data = Workloads.file(csv).read();
        model = new Trainer(Options.defaults().withEpochs(1)).train(data);
    }

    @Benchmark
    public void readCsv() throws IOException {
        Answer.is(Workloads.file(csv).read());
    }

    @Benchmark
    public void readNpy() throws IOException {
        Answer.is(Workloads.file(npy).read(new Columns.Dense(WIDTH, 0)));
    }

    @Benchmark
    public void trainAndCalibrate() {
        Answer.is(new Trainer().calibrating().train(data));
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    public String rawRecord() {
        return model.predict(record);
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    public Explanation explainedRecord() {
        return model.explain(record);
    }
}
