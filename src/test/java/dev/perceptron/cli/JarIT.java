package dev.perceptron.cli;

import static dev.perceptron.Jvm.JAR;
import static dev.perceptron.Jvm.VECTORS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.perceptron.Fixtures;
import dev.perceptron.Jvm;
import dev.perceptron.Jvm.Result;
import dev.perceptron.files.AtomicFile;
import dev.perceptron.files.ModelFile;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jars, run as users run them. */
class JarIT {
    @TempDir
    Path folder;

    @Test
    void aCopyOfTheJarRunsTheClassicExperimentInAnyLocale() throws Exception {
        Files.copy(Path.of(JAR), folder.resolve("p.jar"));
        List<String> flags =
                List.of(VECTORS, "-Duser.language=tr", "-Duser.country=TR", "-Xlog:class+load:file=classes.txt");
        Result result = Jvm.run(Jvm.builder(flags, "-jar", "p.jar").directory(folder.toFile()));
        assertTrue(
                result.out().matches("(?s).* 30 +11016\n.*, bytes layout.*81\\.72% .*p\\.jar train mnist:train.*"),
                result.out());
        assertFalse(result.err().contains("\r") || result.err().contains("scalar"), result.err());
        assertFalse(Files.readString(folder.resolve("classes.txt")).contains("xchart"));
    }

    @Test
    void theJarTakesTheVectorPathWithoutAFlagOrAWarning() throws Exception {
        Process process = Jvm.builder(List.of(), "-jar", JAR, "--backend=vector")
                .redirectErrorStream(true)
                .start();
        String all = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertTrue(all.contains("vector ") && all.contains("81.72%") && !all.contains("WARNING"), all);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                VECTORS + " -XX:TieredStopAtLevel=1",
                VECTORS + " -XX:CompilationMode=quick-only",
                VECTORS + " -XX:+NeverActAsServerClassMachine"
            })
    void withoutFastVectorsTheScalarPathSaysSo(String flags) throws Exception {
        Result result = Jvm.run(List.of(flags.split(" ", -1)), "-jar", JAR);
        assertTrue(result.out().contains("scalar, bytes layout") && result.out().contains("81.72%"), result.out());
        assertEquals(
                1,
                result.err()
                        .lines()
                        .filter(line -> line.contains("for the fast one"))
                        .count());
        assertEquals(
                2,
                Jvm.run(List.of(flags.split(" ", -1)), "-jar", JAR, "--backend", "vector")
                        .code());
    }

    @Test
    void theKernelBeatsADefaultSupportVectorMachineInOneGibibyte() throws Exception {
        Result result = Jvm.run(
                List.of(VECTORS, "-Xmx1g"),
                "-jar",
                JAR,
                "train",
                "mnist:train",
                "--test",
                "mnist:test",
                "--kernel",
                "rbf",
                "--json");
        assertTrue(
                new ObjectMapper().readTree(result.out()).at("/test/correct").asInt() >= 9820,
                result.out() + result.err());
    }

    @Test
    void aKernelOnManyThreadsFitsTheHeapThatOneNeeds() throws Exception {
        Path data = Files.writeString(
                folder.resolve("data.csv"), Fixtures.whole(1, 8200, 130, 2, 9).csv());
        Result result = Jvm.run(
                List.of(VECTORS, "-Xmx64m", "-XX:+UseG1GC"),
                "-jar",
                JAR,
                "train",
                data,
                "--test",
                data,
                "--kernel=rbf",
                "--epochs=1",
                "--threads=32");
        assertEquals(0, result.code(), result.err());
    }

    private Path largeFile() throws IOException {
        String piece = Fixtures.gaussian(1, 2000, 100, 3, 0.1).csv();
        Path data = folder.resolve("large.csv");
        try (Writer out = Files.newBufferedWriter(data)) {
            for (int i = 0; i < 60; i++) {
                out.write(i == 0 ? piece : piece.substring(piece.indexOf('\n') + 1));
            }
        }
        return data;
    }

    @Test
    void dataLargerThanTheHeapStreamsOrNamesTheRemedy() throws Exception {
        Path data = largeFile();
        Path scratch = Files.createDirectory(folder.resolve("scratch"));
        Path model = folder.resolve("model.json");
        List<String> flags = List.of(VECTORS, "-Xmx48m", "-Djava.io.tmpdir=" + scratch);
        Result refused = Jvm.run(flags, "-jar", JAR, "train", data);
        assertEquals(1, refused.code());
        assertTrue(refused.err().matches("error: out of memory.*-Xmx.*--stream\n"), refused.err());
        Result streamed = Jvm.run(Jvm.builder(flags, "-jar", JAR, "train", "-", "--stream", "--epochs=2", "-o", model)
                .redirectInput(data.toFile()));
        assertEquals(0, streamed.code(), streamed.err());
        assertTrue(Jvm.run(flags, "-jar", JAR, "evaluate", model, data).out().contains("of 120000"));
        assertEquals(List.of(), names(scratch));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFileThatCannotGrowGivesAClearError() throws Exception {
        Path data = Files.writeString(
                folder.resolve("data.csv"),
                Fixtures.gaussian(1, 5000, 100, 3, 0.1).csv());
        ProcessBuilder builder = Jvm.builder(List.of(VECTORS), "-jar", JAR, "train", data, "--stream");
        builder.command().addAll(0, List.of("sh", "-c", "ulimit -f 500; exec \"$@\"", "sh"));
        Result result = Jvm.run(builder);
        assertEquals(1, result.code());
        assertTrue(result.err().matches("error: cannot use a temporary file.*java.io.tmpdir.*\n"), result.err());
    }

    /** Starts to replace a file as a model is saved, says so, and then waits to be stopped. */
    public static final class StalledSave {
        private StalledSave() {}

        public static void main(String[] args) throws IOException {
            AtomicFile.write(Path.of(args[0]), out -> {
                out.write(new byte[200_000]);
                System.out.println("saving");
                new Semaphore(0).acquireUninterruptibly();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @DisabledOnOs(OS.WINDOWS)
    void stoppedWhileSavingItLeavesTheOldFile(boolean killed) throws Exception {
        Path model = Files.writeString(folder.resolve("model.json"), "old");
        Process process = Jvm.builder(
                        List.of(), "-cp", System.getProperty("java.class.path"), StalledSave.class.getName(), model)
                .start();
        assertEquals("saving", process.inputReader(UTF_8).readLine());
        assertEquals(2, names(folder).size());
        if (killed) {
            process.destroyForcibly();
        } else {
            process.destroy();
        }
        process.waitFor();
        assertEquals("old", Files.readString(model));
        assertEquals(killed ? 2 : 1, names(folder).size());
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @Test
    void theLibraryJarIsAModuleWithoutMnistOrTheCommandLine() throws Exception {
        Path library;
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of("target"), "perceptron-*[0-9].jar")) {
            library = jars.iterator().next();
        }
        try (JarFile jar = new JarFile(library.toFile())) {
            assertTrue(jar.stream().noneMatch(entry -> entry.getName().matches(".*(mnist|/cli/|/plot/|/onnx/).*")));
            assertFalse(new String(
                            jar.getInputStream(jar.getEntry("META-INF/NOTICE")).readAllBytes(), StandardCharsets.UTF_8)
                    .matches("(?s).*(MNIST|XChart).*"));
        }
        ModuleDescriptor module =
                ModuleFinder.of(library).find("dev.perceptron").orElseThrow().descriptor();
        assertEquals(
                List.of("data", "files", "learn", "simd"),
                module.exports().stream()
                        .map(export -> export.source().replace("dev.perceptron.", ""))
                        .sorted()
                        .toList());
        String modules = Stream.concat(
                        Stream.of(library.toString()),
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                                .filter(jar -> jar.matches(
                                        ".*(fastcsv|fastdouble|jackson-core|commons-(compress|io|codec|lang3)).*")))
                .collect(Collectors.joining(File.pathSeparator));
        Path descriptor =
                Files.writeString(folder.resolve("module-info.java"), "module user { requires dev.perceptron; }");
        Path program = Files.writeString(
                folder.resolve("Main.java"),
                """
                package user;
                public class Main { public static void main(String[] args) throws Exception {
                    var data = dev.perceptron.files.DataFile.of(java.nio.file.Path.of(args[0])).read();
                    var run = new dev.perceptron.learn.Trainer().run(data);
                    dev.perceptron.files.ModelFile.write(run.model(), java.io.OutputStream.nullOutputStream());
                    System.out.print(dev.perceptron.simd.Simd.of(dev.perceptron.simd.Backend.AUTO));
                } }""");
        Path classes = folder.resolve("classes");
        assertEquals(
                0,
                ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-p",
                                modules,
                                "-d",
                                classes.toString(),
                                descriptor.toString(),
                                program.toString()));
        for (List<String> flags : List.of(List.of(VECTORS), List.<String>of())) {
            Result result = Jvm.run(
                    flags,
                    "-p",
                    modules + File.pathSeparator + classes,
                    "-m",
                    "user/user.Main",
                    Fixtures.MNIST.resolve("train-images-idx3-ubyte.gz"));
            assertTrue(result.out().startsWith(flags.isEmpty() ? "scalar" : "vector"), result.out() + result.err());
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aModelGoesThroughStandardOutputAlone() throws Exception {
        Result result = Jvm.run(List.of(VECTORS), "-jar", JAR, "train", "examples/three.csv", "-o", "/dev/stdout");
        assertEquals(
                2,
                ModelFile.load(
                                "output",
                                () -> new ByteArrayInputStream(result.out().getBytes(UTF_8)))
                        .columns()
                        .width());
        assertTrue(result.err().contains("train accuracy"), result.err());
    }
}
