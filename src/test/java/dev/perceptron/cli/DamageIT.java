package dev.perceptron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.Jvm;
import dev.perceptron.files.NumpyTest;
import dev.perceptron.files.RoundTripTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and models damaged at random give a result or one clear line, in a small heap. */
class DamageIT {
    private static final Path MODELS = Path.of("src/test/resources/models");
    private static final byte[] TELLING = "0123456789,;:\"\n\r \t-e.#[]{}\0".getBytes(UTF_8);
    private static final int ROUNDS = Integer.getInteger("rounds", 250);

    @Test
    void neverAStackTraceOrAHang(@TempDir Path folder) throws Exception {
        Jvm.Result result = Jvm.runClass(List.of(Jvm.VECTORS, "-Xmx64m", "-Dfolder=" + folder), DamageIT.class);
        assertEquals(0, result.code(), result.err());
    }

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(System.getProperty("folder"));
        Path file = folder.resolve("damaged");
        Points points = Fixtures.whole(1, 12, 4, 3, 200);
        Path labels = Files.write(folder.resolve("labels"), RoundTripTest.idxLabels(points.y()));
        byte[] table = Files.readAllBytes(MODELS.resolve("table.csv"));
        Path tableModel = MODELS.resolve("v1-averaged-table.json");
        damageAndRun(table, file, "train", file, "--epochs=3");
        damageAndRun(table, file, "evaluate", tableModel, file);
        damageAndRun(
                Arrays.copyOfRange(table, new String(table, UTF_8).indexOf('\n') + 1, table.length),
                file,
                "predict",
                tableModel,
                file);
        damageAndRun(RoundTripTest.gzip(table), file, "train", file, "--epochs=3", "--stream");
        damageAndRun(
                Files.readAllBytes(Path.of("src/test/resources/cases/bz2/two-streams.bz2")),
                file,
                "train",
                file,
                "--epochs=3");
        damageAndRun(points.libsvm().getBytes(UTF_8), file, "train", file, "--epochs=3");
        damageAndRun(RoundTripTest.idx(0x0D, points.x()), file, "train", file, "--labels", labels, "--epochs=3");
        damageAndRun(
                NumpyTest.npy("<f4", true, "12, 2", IntStream.range(0, 24).toArray()),
                file,
                "train",
                file,
                "--labels",
                labels,
                "--epochs=3");
        Path notes = Files.writeString(
                folder.resolve("notes.csv"),
                IntStream.range(0, 900)
                        .mapToObj(i -> "a" + i + " b" + i + " c" + i + "," + i % 2 + "\n")
                        .collect(Collectors.joining("", "note,label\n", "")));
        Cli.succeeds("train", notes, "--calibrate", "--epochs=1", "-o", folder.resolve("notes.json"));
        damageAndRun(Files.readAllBytes(folder.resolve("notes.json")), file, "evaluate", file, notes);
        for (String kind : List.of("averaged-table", "rbf-table", "classic-wide", "poly-wide")) {
            byte[] model = Files.readAllBytes(MODELS.resolve("v1-" + kind + ".json"));
            damageAndRun(
                    model, file, "evaluate", file, MODELS.resolve(kind.endsWith("table") ? "table.csv" : "wide.svm"));
            damageAndRun(model, file, "inspect", file);
        }
    }

    private static void damageAndRun(byte[] clean, Path file, Object... call) throws IOException {
        Files.write(file, clean);
        Cli.succeeds(call);
        int refused = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Files.write(file, damaged(clean, new Random(31L * seed + clean.length)));
            Jvm.Result result;
            try {
                result = Cli.piping("", call);
            } catch (RuntimeException e) {
                throw new AssertionError(Arrays.toString(call) + ", seed " + seed, e);
            }
            String context = Arrays.toString(call) + ", seed " + seed + ": " + result.err();
            assertTrue(result.code() <= 1, context);
            assertEquals(
                    result.code(),
                    result.err()
                            .lines()
                            .dropWhile(line -> !line.startsWith("error: "))
                            .count(),
                    context);
            assertFalse(result.err().matches("(?s).*(Exception|out of memory|: null\n).*"), context);
            refused += result.code();
        }
        assertTrue(refused > 0, "no damage was noticed by " + Arrays.toString(call));
    }

    private static byte[] damaged(byte[] clean, Random random) {
        byte[] bytes = clean.clone();
        for (int blow = random.nextInt(3); blow >= 0 && bytes.length > 1; blow--) {
            int at = random.nextInt(bytes.length);
            int span = random.nextInt(Math.min(20, bytes.length - at));
            switch (random.nextInt(8)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 -> bytes[at] = (byte) random.nextInt();
                case 2 -> bytes = splice(bytes, at, at + span);
                case 3 -> bytes = splice(bytes, at + span, at);
                default -> bytes[at] = TELLING[random.nextInt(TELLING.length)];
            }
        }
        return bytes;
    }

    /** Joins the bytes up to {@code end} and those from {@code resume} on, which drops or repeats a stretch. */
    private static byte[] splice(byte[] bytes, int end, int resume) {
        byte[] joined = Arrays.copyOf(bytes, end + bytes.length - resume);
        System.arraycopy(bytes, resume, joined, end, bytes.length - resume);
        return joined;
    }
}
