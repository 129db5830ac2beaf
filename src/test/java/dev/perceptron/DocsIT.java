package dev.perceptron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.learn.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples in the docs: {@code console} blocks through the jar, and {@code java} blocks as one program. */
class DocsIT {
    @TempDir
    Path folder;

    private static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private void copyExamples() throws IOException {
        Files.createDirectory(folder.resolve("examples"));
        try (Stream<Path> files = Files.list(Path.of("examples"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file));
            }
        }
    }

    /** Each line shown under a command must appear in its output, in order; {@code ...} stands for other lines. */
    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/command-line.md", "docs/tutorial.md"})
    void commandsPrintWhatThePageShows(String page) throws Exception {
        copyExamples();
        List<MatchResult> calls = Pattern.compile("(?m)^\\$ perceptron ?(.*)\n((?:[^$\n].*\n|\n)*)")
                .matcher(String.join("", blocks(page, "console")))
                .results()
                .toList();
        assertFalse(calls.isEmpty());
        for (MatchResult call : calls) {
            List<Object> words = new ArrayList<>(List.of("-jar", Jvm.JAR));
            Stream.of(call.group(1).split(" ", -1))
                    .filter(word -> !word.isEmpty())
                    .forEach(words::add);
            Jvm.Result result =
                    Jvm.run(Jvm.builder(List.of(Jvm.VECTORS), words.toArray()).directory(folder.toFile()));
            assertEquals(0, result.code(), call.group(1) + ": " + result.err());
            List<String> printed = (result.err() + result.out()).lines().toList();
            for (String line : call.group(2)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.strip().equals("..."))
                    .toList()) {
                assertTrue(
                        printed.contains(line),
                        call.group(1) + " does not print: " + line + "\n" + result.err() + result.out());
                printed = printed.subList(printed.indexOf(line) + 1, printed.size());
            }
        }
    }

    /** A line that ends in {@code // prints TEXT} must do so. */
    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/library.md", "docs/service.md"})
    void programsCompileAndRun(String page) throws Exception {
        copyExamples();
        String body = String.join("\n", blocks(page, "java")).replaceAll("(?m)^import .*$", "");
        String imports = Stream.of(
                        "java.nio.file",
                        "java.util",
                        "java.util.concurrent.atomic",
                        "dev.perceptron.data",
                        "dev.perceptron.files",
                        "dev.perceptron.learn",
                        "dev.perceptron.simd")
                .map(name -> "import " + name + ".*;\n")
                .collect(Collectors.joining());
        Files.writeString(
                folder.resolve("Page.java"),
                imports + "class Page { public static void main(String[] args) throws Exception {\n" + body + "}}");
        Jvm.Result result = Jvm.run(
                Jvm.builder(List.of(Jvm.VECTORS), "-cp", Jvm.JAR, "Page.java").directory(folder.toFile()));
        assertEquals(0, result.code(), result.err());
        List<String> promised = Pattern.compile("// prints (.*)")
                .matcher(body)
                .results()
                .map(line -> line.group(1))
                .toList();
        assertFalse(promised.isEmpty());
        assertEquals(promised, result.out().lines().toList());
    }

    @Test
    void everyOptionIsDocumented() throws IOException {
        String page = Files.readString(Path.of("docs/command-line.md"));
        for (Option option : Option.values()) {
            assertTrue(page.contains(option == Option.SHUFFLE ? "`--no-shuffle" : "`--" + option.key()), option.key());
        }
    }
}
