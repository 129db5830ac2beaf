package dev.perceptron.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class NumpyTest {
    /** Returns an array of whole numbers as NumPy saves it. */
    public static byte[] npy(String type, boolean isFortran, String shape, int... values) {
        ByteBuffer cells = ByteBuffer.allocate(8 * values.length)
                .order(type.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (int value : values) {
            switch (type.substring(1)) {
                case "u1", "i1", "b1", "S1" -> cells.put((byte) value);
                case "i2", "u2" -> cells.putShort((short) value);
                case "f2" -> cells.putShort((short) ((Float.floatToIntBits(value) >> 13) - (112 << 10)));
                case "i4", "u4", "U1" -> cells.putInt(value);
                case "f4" -> cells.putFloat(value);
                case "f8" -> cells.putDouble(value);
                default -> cells.putLong(value);
            }
        }
        byte[] header = ("{'descr': '" + type + "', 'fortran_order': " + (isFortran ? "True" : "False") + ", 'shape': ("
                        + shape + "), }\n")
                .getBytes(UTF_8);
        return ByteBuffer.allocate(10 + header.length + cells.position())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0})
                .putShort((short) header.length)
                .put(header)
                .put(cells.flip())
                .array();
    }

    private static String read(byte[] values, byte[] labels) throws IOException {
        return CsvTest.describe(
                Fixtures.file(values).labels(Fixtures.file(labels)).read());
    }

    @ParameterizedTest
    @ValueSource(strings = {"|u1", "|i1", "<i2", ">u2", "<f2", ">i4", "<u4", "<f4", ">f4", "<f8", ">f8", "<i8", ">u8"})
    void everyTypeAndOrderGivesTheSameRows(String type) throws IOException {
        String expected = "[1.0, 2.0, 3.0]7 [4.0, 5.0, 6.0]9";
        byte[] labels = npy(type, false, "2,", 7, 9);
        assertEquals(expected, read(npy(type, false, "2, 3", 1, 2, 3, 4, 5, 6), labels));
        assertEquals(expected, read(npy(type, true, "2, 3", 1, 4, 2, 5, 3, 6), labels));
    }

    @Test
    void labelsMayBeBooleansOrText() throws IOException {
        byte[] values = npy("<f4", false, "2, 1", 1, 2);
        assertEquals("[1.0]true [2.0]false", read(values, npy("|b1", false, "2,", 1, 0)));
        assertEquals("[1.0]é [2.0]b", read(values, npy("<U1", false, "2,", 'é', 'b')));
        assertEquals("[1.0]a [2.0]b", read(values, npy("|S1", false, "2, 1", 'a', 'b')));
    }

    @Test
    void faultsAreNamed() {
        byte[] labels = npy("<i4", false, "2,", 0, 1);
        CsvTest.assertRefused(() -> read(npy("|O", false, "2, 1", 1, 2), labels), "objects");
        CsvTest.assertRefused(() -> read(npy("<f4", false, "3, 1", 1, 2, 3), labels), "claims 3 items");
        CsvTest.assertRefused(() -> read(npy("<f4", false, "2, 2", 1, 2, 3), labels), "truncated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<f8", ">i4", "<i8"})
    void largeNumbersThatDifferLittleStayApart(String type) throws IOException {
        int[] classes = IntStream.range(0, 100).map(row -> row / 50).toArray();
        DataFile file = Fixtures.file(npy(
                        type,
                        false,
                        "100, 1",
                        IntStream.range(1_700_000_000, 1_700_000_100).toArray()))
                .labels(Fixtures.file(npy("<i4", false, "100,", classes)));
        Model model = Fixtures.reloaded(new Trainer().train(file.read()));
        assertEquals(100, model.evaluate(file.read(model.columns())).correct());
    }

    @Test
    void aDimensionOfTenDigitsIsOneNumber() {
        CsvTest.assertRefused(
                () -> read(npy("|u1", false, "1000000001,", 1), npy("|u1", false, "2,", 0, 1)),
                "claims 1000000001 items");
        CsvTest.assertRefused(
                () -> read(npy("|u1", false, "3000000000, 1", 1), npy("|u1", false, "2,", 0, 1)),
                "is 3000000000",
                "limits");
    }

    @Test
    void aRowWhoseLabelIsNanHasNone() throws IOException {
        byte[] labels = npy("<f4", false, "3,", 7, 0, 9);
        ByteBuffer.wrap(labels).order(ByteOrder.LITTLE_ENDIAN).putFloat(labels.length - 8, Float.NaN);
        assertEquals("[1.0]7 [3.0]9", read(npy("<f4", false, "3, 1", 1, 2, 3), labels));
    }
}
