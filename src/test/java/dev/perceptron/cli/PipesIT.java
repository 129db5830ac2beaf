package dev.perceptron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipes, and limits that must be refused before their memory is taken. */
@Timeout(value = 30, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipesIT {
    private static final Path MODEL = Path.of("src/test/resources/models/v1-averaged-table.json");
    private static final Path TABLE = Path.of("src/test/resources/models/table.csv");

    private static Process start(Object... words) throws IOException {
        return Jvm.builder(List.of("-jar", Jvm.JAR), words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    @Test
    void aSlowPipeIsAnsweredLineByLine() throws Exception {
        List<String> lines = Files.readAllLines(TABLE);
        List<String> expected =
                Cli.succeeds("predict", MODEL, TABLE).out().lines().toList();
        Process process = start("predict", MODEL, "-");
        try (Writer in = process.outputWriter(UTF_8);
                BufferedReader out = process.inputReader(UTF_8)) {
            in.write(lines.get(0) + "\n");
            for (int row = 0; row < 5; row++) {
                in.write(lines.get(row + 1) + "\n");
                in.flush();
                assertEquals(expected.get(row), out.readLine());
            }
        } finally {
            process.destroyForcibly();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @EnabledOnOs(OS.LINUX)
    void aPipeMayBeGivenAsAPath(boolean isModel) throws Exception {
        Process process = start("predict", isModel ? "/dev/stdin" : MODEL, isModel ? TABLE : "/dev/stdin");
        try (OutputStream in = process.getOutputStream()) {
            Files.copy(isModel ? MODEL : TABLE, in);
        }
        assertEquals(
                Cli.succeeds("predict", MODEL, TABLE).out(),
                new String(process.getInputStream().readAllBytes(), UTF_8));
    }

    @Test
    void tooManyColumnsAreRefusedInASmallHeap(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("wide.csv"), ("1,".repeat(1 << 22) + "0\n").repeat(3));
        Jvm.Result result = Jvm.run(List.of("-Xmx256m", "-jar", Jvm.JAR), "train", file);
        assertTrue(result.err().contains("limit"), result.err());
    }
}
