package dev.perceptron;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> LAYERS = List.of("simd", "rows", "data", "learn", "files", "plot", "cli");

    @Test
    void importsPointDownAndOnlyTheCommandLinePrints() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String layer = file.getParent().getFileName().toString();
                String source = Files.readString(file);
                Pattern.compile("import dev\\.perceptron\\.(\\w+)")
                        .matcher(source)
                        .results()
                        .forEach(used -> assertTrue(
                                LAYERS.indexOf(used.group(1)) <= LAYERS.indexOf(layer),
                                file + " uses " + used.group(1)));
                assertFalse(source.contains("import jdk.incubator") && !layer.equals("simd"), file.toString());
                assertFalse(source.matches("(?s).*System\\.(out|err|exit).*") && !layer.equals("cli"), file.toString());
            }
        }
    }
}
