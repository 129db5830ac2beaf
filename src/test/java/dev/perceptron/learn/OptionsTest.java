package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @ParameterizedTest
    @EnumSource
    void namingTheDefaultChangesNothing(Option option) {
        Options named = Options.defaults().with(option, option.fallback());
        assertEquals(option.fallback(), Options.defaults().get(option));
        assertEquals(Options.defaults(), named);
        assertEquals(Options.defaults().hashCode(), named.hashCode());
        named.check();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\\", "a\\,b", "a,b", "\\", "a\\\\", ",", "a\0b"})
    void anyLabelCanBePositive(String label) throws IOException {
        Dataset data = Dataset.of(new float[] {1, 2, -1}, 1).withLabels(label, "z", "other");
        Model model = Fixtures.reloaded(new Trainer(Options.defaults().withPositive(label, "z")).train(data));
        assertEquals(
                List.of("1", "1", "-1"),
                Stream.of(label, "z", "other").map(model::classOf).toList());
    }

    @Test
    void theLibraryNamesNoFlag() throws IOException {
        assertEquals(
                "`epochs` must be a whole number from 1 to 1000000, not '0'",
                assertThrows(OptionException.class, () -> Options.defaults().withEpochs(0))
                        .getMessage());
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(path -> path.toString().matches("(?!.*\\bcli\\b).*\\.java"))
                    .toList()) {
                String source =
                        Files.readString(file).replace("--add-modules", "").replace(" --no-shuffle", "");
                assertFalse(Pattern.compile("\"[^\"\n]*--[a-z]").matcher(source).find(), file.toString());
            }
        }
    }
}
