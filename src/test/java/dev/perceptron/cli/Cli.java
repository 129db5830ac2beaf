package dev.perceptron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.perceptron.Jvm.Result;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** Runs the command line within the test's JVM. */
final class Cli {
    private Cli() {}

    static Result piping(String input, Object... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] args = Arrays.stream(words).map(Object::toString).toArray(String[]::new);
        int code = Main.run(args, new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false);
        return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    static Result succeeds(Object... words) {
        Result result = piping("", words);
        assertEquals(0, result.code(), result.err());
        return result;
    }

    static JsonNode json(Object... words) throws IOException {
        return new ObjectMapper()
                .readTree(succeeds(Stream.concat(Arrays.stream(words), Stream.of("--json"))
                                .toArray())
                        .out());
    }

    /** Checks the exit code, and that there is one line of error, the last, which names the cause. */
    static void fails(int code, String cause, Object... words) {
        Result result = piping("", words);
        assertEquals(code, result.code(), result.err());
        assertEquals(
                1,
                result.err()
                        .lines()
                        .dropWhile(line -> !line.startsWith("error: "))
                        .count(),
                result.err());
        assertTrue(result.err().substring(result.err().indexOf("error: ")).contains(cause), result.err());
    }
}
