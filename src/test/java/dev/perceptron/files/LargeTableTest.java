package dev.perceptron.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.data.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A large table of real numbers is collected in an array whose size is guessed from its first lines. */
class LargeTableTest {
    private static final int ROWS = 30_000;

    /** The guess is too low if the first lines are the longest, and far too high if they are the shortest. */
    @ParameterizedTest
    @CsvSource({"5, 5", "9, 1", "1, 30"})
    void readsEveryCellWhateverTheGuess(int firstDigits, int laterDigits, @TempDir Path folder) throws IOException {
        Random random = new Random(firstDigits);
        StringBuilder text = new StringBuilder("a,b,c,d,e,f,g,h,label,i,j,k,l,m,n,o,p\n");
        List<float[]> rows = new ArrayList<>();
        List<String> labels = new ArrayList<>();
        for (int row = 0; row < ROWS; row++) {
            String label = row % 1000 == 7 ? "" : random.nextBoolean() ? "yes" : "no";
            float[] values = new float[16];
            for (int column = 0; column < values.length; column++) {
                String cell = (random.nextInt(99) - 49) + "." + "3".repeat(row < ROWS / 2 ? firstDigits : laterDigits);
                boolean isGap = random.nextInt(5000) == 0;
                values[column] = isGap ? Float.NaN : Float.parseFloat(cell);
                text.append(column == 0 ? "" : column == 8 ? "," + label + "," : ",")
                        .append(isGap ? "" : cell);
            }
            text.append('\n');
            if (!label.isEmpty()) {
                rows.add(values);
                labels.add(label);
            }
        }
        Dataset data = DataFile.of(Files.writeString(folder.resolve("large.csv"), text))
                .read();
        assertEquals(rows.size(), data.size());
        for (int row = 0; row < rows.size(); row++) {
            assertArrayEquals(rows.get(row), data.row(row));
            assertEquals(labels.get(row), data.labelNames().get(data.labelCode(row)));
        }
    }
}
