package dev.perceptron.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Trainer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;

/**
 * Benchmarks free text with default options: reading and training, predicting one record, and saving and loading the
 * model. The data is 10,000 generated sentences of twelve words, in 20 classes.
 */
public class FreeText extends Timing {
    private static final int CLASSES = 20;

    private byte[] csv;
    private Model model;
    private byte[] file;
    private Map<String, String> record;

    @Setup
    public void generate() throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder("text,label\n");
        for (int row = 0; row < 10_000; row++) {
            int label = random.nextInt(CLASSES);
            text.append(sentence(random, label)).append(',').append(label).append('\n');
        }
        csv = text.toString().getBytes(UTF_8);
        record = Map.of("text", sentence(random, 0));
        model = new Trainer().train(Workloads.file(csv).read());
        file = save();
    }

    /** Returns twelve random words with Zipf-like frequencies. About a quarter of them depend on the label. */
    private static String sentence(Random random, int label) {
        return random.doubles(12)
                .mapToObj(u ->
                        "w" + Integer.toString((int) Math.pow(5000, u) + (random.nextInt(4) == 0 ? 50 * label : 0), 36))
                .collect(Collectors.joining(" "));
    }

    @Benchmark
    public void readAndTrain() throws IOException {
        Answer.is(new Trainer().train(Workloads.file(csv).read()));
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    public String rawRecord() {
        return model.predict(record);
    }

    @Benchmark
    public byte[] save() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ModelFile.write(model, out);
        return out.toByteArray();
    }

    @Benchmark
    public void load() throws IOException {
        Answer.is(ModelFile.load("model", () -> new ByteArrayInputStream(file)));
    }
}
