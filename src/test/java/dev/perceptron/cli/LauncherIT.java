package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Jvm;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/perceptron} from the zip, unpacked in a folder with a space in its name. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT {
    @TempDir
    static Path folder;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        home = folder.resolve("my tools");
        try (DirectoryStream<Path> zips = Files.newDirectoryStream(Path.of("target"), "perceptron-*.zip");
                ZipFile zip = ZipFile.builder().setPath(zips.iterator().next()).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                if (!entry.isDirectory()) {
                    Path file = home.resolve(
                            entry.getName().substring(entry.getName().indexOf('/') + 1));
                    Files.createDirectories(file.getParent());
                    Files.copy(zip.getInputStream(entry), file);
                    assertTrue(file.toFile().setExecutable((entry.getUnixMode() & 0100) != 0));
                }
            }
        }
    }

    private static ProcessBuilder call(Path script, Path cache, String... words) {
        ProcessBuilder call = new ProcessBuilder(Stream.concat(Stream.of(script.toString()), Stream.of(words))
                        .toList())
                .directory(home.toFile());
        call.environment().keySet().removeIf(name -> name.contains("JAVA"));
        call.environment()
                .putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "XDG_CACHE_HOME", cache.toString()));
        return call;
    }

    private static ProcessBuilder call(String... words) {
        return call(home.resolve("bin/perceptron"), folder.resolve("my cache"), words);
    }

    private static List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("my cache/perceptron"))) {
            return files.filter(file -> file.toString().endsWith(".jsa")).toList();
        }
    }

    @Test
    void itFollowsLinksAndPassesWordsWhole() throws Exception {
        Path link = Files.createSymbolicLink(
                folder.resolve("p"), Files.createSymbolicLink(folder.resolve("q"), Path.of("my tools/bin/perceptron")));
        assertEquals(
                0,
                Jvm.run(call(link, folder.resolve("my cache"), "train", "examples/fruit.csv", "-o", "my * model.json"))
                        .code());
        assertEquals(
                "apple\nlemon\npear\n",
                Jvm.run(call("predict", "my * model.json", "examples/fruit-new.csv"))
                        .out());
        assertEquals(2, Jvm.run(call("trian")).code());
    }

    @Test
    void itUsesItsArchiveAndReplacesADamagedOne() throws Exception {
        ProcessBuilder logged = call("--version");
        logged.environment().put("JAVA_OPTS", "-Xmx200m  -Xlog:class+load");
        assertTrue(Jvm.run(logged).out().contains("source: shared objects file (top)"));
        assertEquals(1, archives().size());
        Path archive = archives().get(0);
        byte[] whole = Files.readAllBytes(archive);
        Files.delete(archive);
        Files.write(archive, Arrays.copyOf(whole, whole.length / 2));
        Jvm.Result result = Jvm.run(call("--version"));
        assertTrue(Files.size(archive) > whole.length / 2);
        assertTrue(result.out().matches("perceptron [0-9.]+\n") && result.err().isEmpty(), result.toString());
    }

    @Test
    void itIsSilentWithoutACache() throws Exception {
        Jvm.Result result = Jvm.run(call(home.resolve("bin/perceptron"), home.resolve("LICENSE"), "--version"));
        assertTrue(result.out().matches("perceptron [0-9.]+\n") && result.err().isEmpty(), result.toString());
    }

    @Test
    void aWrongJavaHomeIsNamed() throws Exception {
        ProcessBuilder call = call("--version");
        call.environment().put("JAVA_HOME", "no jdk");
        Jvm.Result result = Jvm.run(call);
        assertEquals(1, result.code());
        assertTrue(result.err().contains("no jdk/bin/java"), result.err());
    }
}
