package dev.perceptron.files;

import static dev.perceptron.Fixtures.file;
import static dev.perceptron.files.CsvTest.assertRefused;
import static dev.perceptron.files.CsvTest.describe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.features.Numbers;
import dev.perceptron.internal.rows.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing and reading gives the same data set in each format; and what LIBSVM and IDX refuse. */
public class RoundTripTest {
    public static byte[] idx(int type, float[][] items) {
        ByteBuffer out = ByteBuffer.allocate(12 + 8 * items.length * items[0].length);
        out.putShort((short) 0)
                .put((byte) type)
                .put((byte) 2)
                .putInt(items.length)
                .putInt(items[0].length);
        for (float[] item : items) {
            for (float value : item) {
                switch (type) {
                    case 0x08, 0x09 -> out.put((byte) (int) value);
                    case 0x0B -> out.putShort((short) value);
                    case 0x0C -> out.putInt((int) value);
                    case 0x0D -> out.putFloat(value);
                    default -> out.putDouble(value);
                }
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** A table with the class in its first column, as QMNIST has. */
    public static byte[] idxLabels(int[] labels) {
        return idx(
                0x0C,
                Arrays.stream(labels).mapToObj(label -> new float[] {label, 99}).toArray(float[][]::new));
    }

    public static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OutputStream zipped = new GZIPOutputStream(out)) {
            zipped.write(bytes);
        }
        return out.toByteArray();
    }

    @Test
    void textFormatsKeepEveryFloat() throws IOException {
        for (int seed = 0; seed < 40; seed++) {
            Random shape = new Random(seed);
            int zeros = shape.nextInt(20);
            Points points = Fixtures.points(
                    seed,
                    1 + shape.nextInt(300),
                    1 + shape.nextInt(70),
                    3,
                    0.5,
                    r -> r.nextInt(1 + zeros) > 0
                            ? 0
                            : zeros % 2 == 0 ? r.nextInt(256) : r.nextGaussian() * Math.pow(10, r.nextInt(60) - 30));
            String expected = describe(points.dataset());
            assertEquals(expected, describe(file(points.csv()).read()), "seed " + seed);
            assertEquals(
                    expected,
                    describe(file(points.libsvm().replace("\n", "\r\n")).read()),
                    "seed " + seed);
            assertEquals(
                    expected,
                    describe(file(gzip(points.libsvm().getBytes(UTF_8))).read()),
                    "seed " + seed);
        }
    }

    @ParameterizedTest
    @ValueSource(floats = {255, 256, -1, 0.5f})
    void aTableOfSmallWholeNumbersMayTurnOutToHoldOthers(float late) throws IOException {
        Points points = Fixtures.whole(1, 3000, 40, 3, 256);
        points.x()[2500][17] = late;
        assertEquals(
                describe(points.dataset()),
                describe(file(points.csv().replace(".0,", ",")).read()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void libsvmLinesMayEndAnywhereInABuffer(String end) throws IOException {
        Points points = Fixtures.whole(1, 9000, 3, 2, 256);
        String expected = describe(points.dataset());
        for (int shift = 0; shift < 30; shift++) {
            String text = ("#" + " ".repeat(shift) + "\n" + points.libsvm()).replace("\n", end);
            assertEquals(expected, describe(file(text.strip()).read()));
            assertRefused(() -> file(text + "1 x").read(), "line 9002");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0x08, 0x09, 0x0B, 0x0C, 0x0D, 0x0E})
    void idxOfEveryType(int type) throws IOException {
        Points points = Fixtures.points(
                type,
                50,
                20,
                3,
                0,
                r -> type == 0x08
                        ? r.nextInt(256)
                        : type == 0x09
                                ? r.nextInt(256) - 128
                                : type < 0x0D ? r.nextInt(60_000) - 30_000 : r.nextGaussian());
        assertEquals(
                describe(points.dataset()),
                describe(file(idx(type, points.x()))
                        .labels(file(idxLabels(points.y())))
                        .read()));
    }

    @ParameterizedTest
    @CsvSource({
        "emnist-letters-train-images-idx3-ubyte.gz, emnist-letters-train-labels-idx1-ubyte.gz",
        "qmnist-train-images-idx3-ubyte.gz, qmnist-train-labels-idx2-int.gz",
        "train-images-idx3-ubyte, train-labels-idx1-ubyte.gz"
    })
    void idxLabelsAreFoundBesideTheImages(String images, String labels, @TempDir Path folder) throws IOException {
        Points points = Fixtures.whole(1, 10, 4, 2, 256);
        Files.write(folder.resolve(images), idx(0x08, points.x()));
        assertRefused(() -> DataFile.of(folder.resolve(images)).read(), "`labels FILE`");
        Files.write(folder.resolve(labels), gzip(idxLabels(points.y())));
        assertEquals(
                describe(points.dataset()),
                describe(DataFile.of(folder.resolve(images)).read()));
    }

    @Test
    void damagedIdxIsRefused() {
        byte[] images = idx(0x08, new float[3][4]);
        DataFile labels = file(idxLabels(new int[] {0, 1, 0}));
        assertRefused(
                () -> file(Arrays.copyOf(images, images.length - 1))
                        .labels(labels)
                        .read(),
                "claims 3 items, and it holds 2");
        assertRefused(
                () -> file(Arrays.copyOf(images, images.length + 1))
                        .labels(labels)
                        .read(),
                "goes on after");
        assertRefused(() -> file(Arrays.copyOf(images, 7)).labels(labels).read(), "truncated");
        assertRefused(() -> file(Arrays.copyOf(gzip(images), 20)).labels(labels).read(), "truncated");
        assertRefused(() -> file(images).labels(file(idxLabels(new int[2]))).read(), "claims 3 items, but");
        assertRefused(
                () -> file(ByteBuffer.wrap(images.clone()).putInt(8, 1 << 30).array())
                        .labels(labels)
                        .read(),
                "limits");
        assertRefused(
                () -> file(ByteBuffer.wrap(images.clone()).put(2, (byte) 7).array())
                        .read(),
                "not IDX");
        assertRefused(
                () -> file(idx(0x0D, new float[][] {{1}, {Float.NaN}, {2}}))
                        .labels(labels)
                        .read(),
                "item 2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
            1 1:2;-1 2:x            | line 2: index 2: 'x' is not a number
            1 1:2;-1 2:             | line 2: index 2
            1 1:2;-1 2              | line 2: '2' is not index:value
            1 1:2;-1 -2:1           | line 2: the index '-2'
            1 1:2;-1 2000000000:1   | under the limit
            1 1:2;-1 1:-inf         | infinite
            1,2 1:2 3:4;-1 2:1      | several labels
            """)
    void badLibsvmNamesItsLine(String text, String cause) {
        assertRefused(() -> file(text.replace(';', '\n')).read(), cause);
    }

    @Test
    void aLibsvmRowMayBeALabelAlone() throws IOException {
        assertEquals("[0.0, 0.0]1 [0.0, 2.0]-1", describe(file("+1\n-1 1:2\n").read()));
    }

    @Test
    void linesPastTheLimitAreRefused() {
        assertRefused(
                () -> file("1 1:2\n1 1:" + "0".repeat(Limits.LINE_LENGTH + 9)).read(), "line 2", "limit");
        assertRefused(
                () -> file("a,label\n1,x\n2,y\n3," + "x".repeat(Limits.LINE_LENGTH + 9))
                        .read(),
                "line 4",
                "limit");
    }

    @Test
    void shortDecimalsAreRoundedAsTheJdkRoundsThem() throws IOException {
        Random random = new Random(1);
        List<String> numbers = Stream.generate(
                        () -> BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18))
                                .toPlainString())
                .limit(5000)
                .toList();
        Dataset data = file(numbers.stream()
                        .map(number -> "1 0:" + number + " 1:1\n")
                        .collect(Collectors.joining()))
                .read();
        for (int row = 0; row < numbers.size(); row++) {
            assertEquals((float) Double.parseDouble(numbers.get(row)), data.row(row)[0], numbers.get(row));
            assertEquals(Double.parseDouble(numbers.get(row)), Numbers.parse(numbers.get(row)), numbers.get(row));
        }
    }
}
