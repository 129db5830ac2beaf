package dev.perceptron.learn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.Jvm;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import dev.perceptron.simd.Backend;
import dev.perceptron.simd.Simd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same model, bit for bit: on every backend, layout and number of threads, at every vector width, on every JDK. */
class OneAnswerIT {
    /** Of all the model files and scores below. It may change only with the rules, and never with the JDK or the CPU. */
    private static final String CHECKSUM = "5f59bfbb";

    private static final List<String> SETTINGS = List.of(
            "",
            "rule=classic scale=none",
            "multiclass=ovr scale=3 margin=0.5",
            "rule=batch",
            "shards=3 l1=0.0001 init=random");

    @ParameterizedTest
    @ValueSource(ints = {16, 32, 64})
    void atEveryWidth(int bytes) throws Exception {
        Jvm.Result result = Jvm.runClass(List.of(Jvm.VECTORS, "-XX:MaxVectorSize=" + bytes), OneAnswerIT.class);
        assertEquals(0, result.code(), result.err());
        int bits = Math.min(
                8 * bytes, Integer.parseInt(Simd.of(Backend.VECTOR).toString().replaceAll("\\D", "")));
        assertTrue(result.out().endsWith("vector " + bits + "-bit " + CHECKSUM), result.out());
    }

    public static void main(String[] args) {
        CRC32 checksum = new CRC32();
        for (int classes : new int[] {2, 6}) {
            compare(
                    Fixtures.points(1, 600, 83, classes, 0.2, r -> r.nextInt(3) * r.nextGaussian()),
                    false,
                    SETTINGS,
                    checksum);
            compare(Fixtures.points(2, 600, 5, classes, 0.2, r -> 70 + r.nextGaussian()), false, SETTINGS, checksum);
            compare(Fixtures.whole(3, 600, 150, classes, 256), true, SETTINGS, checksum);
            compare(Fixtures.whole(4, 600, 50, classes, 2), true, SETTINGS, checksum);
            compare(cancelling(classes), false, SETTINGS, checksum);
            compare(
                    Fixtures.gaussian(8, 900, 70, 11 * classes, 0.2),
                    false,
                    List.of("", "margin=40", "multiclass=ovr"),
                    checksum);
            compare(Fixtures.whole(5, 9000, 130, classes, 256), true, SETTINGS.subList(2, 5), checksum);
            List<String> kernels = List.of("kernel=rbf", "kernel=poly rule=classic", "kernel=linear");
            compare(
                    Fixtures.points(6, 300, 9, classes, 0.2, r -> r.nextInt(2) * r.nextGaussian()),
                    false,
                    kernels,
                    checksum);
        }
        System.out.print(Simd.of(Backend.VECTOR) + " " + Long.toHexString(checksum.getValue()));
    }

    /**
     * The first row makes all weights huge and equal. In the others, huge values cancel in pairs, so that the score rests
     * on small ones that a float sum loses, and loses differently in each order.
     */
    private static Points cancelling(int classes) {
        Random random = new Random(7);
        Points points = Fixtures.gaussian(7, 400, 96, classes, 1);
        for (int i = 1; i < 400; i++) {
            for (int j = 0; j < 32; j++) {
                points.x()[i][j] = (float) (1e8 * random.nextGaussian());
                points.x()[i][95 - j] = -points.x()[i][j];
            }
        }
        Arrays.fill(points.x()[0], 0x1p34f);
        return points;
    }

    private static void compare(Points points, boolean bytes, List<String> settings, CRC32 checksum) {
        Dataset data = points.dataset();
        for (String setting : settings) {
            List<String> answers = new ArrayList<>();
            for (Layout layout : bytes
                    ? List.of(Layout.SPARSE, Layout.FLOATS, Layout.BYTES)
                    : List.of(Layout.SPARSE, Layout.FLOATS)) {
                for (Backend backend : List.of(Backend.SCALAR, Backend.VECTOR)) {
                    Options options = Given.options(setting)
                            .withEpochs(3)
                            .withLayout(layout)
                            .withBackend(backend)
                            .withThreads(1 + answers.size() % 3);
                    Training training = new Trainer(options).run(data);
                    Model model = training.model();
                    answers.add(Fixtures.json(model)
                            + training.mistakes()
                            + training.correct()
                            + Arrays.hashCode(model.scores(data, options))
                            + Arrays.hashCode(model.predict(data, options)));
                    assertTrue(
                            answers.get(0).equals(answers.get(answers.size() - 1)),
                            () -> options + " differs on " + points.x()[0].length + " columns");
                }
            }
            checksum.update(answers.get(0).getBytes(UTF_8));
        }
    }
}
