package dev.perceptron.internal.rows;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShuffleTest {
    private static int[] order(int rows, int run, int group, long seed, int epoch) {
        return new Shuffle(new Shuffle.Plan(rows, run, group), seed, epoch).order(0, rows);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 8, 1",
        "100, 8, 1",
        "8192, 8, 1",
        "8193, 8, 1",
        "8193, 64, 1",
        "20003, 16, 1",
        "123456, 8, 3",
        "600000, 8, 16",
        "600001, 64, 2"
    })
    void everyRowComesOnceHoweverTheOrderIsRead(int rows, int run, int group) {
        Shuffle shuffle = new Shuffle(new Shuffle.Plan(rows, run, group), 1, 2);
        int[] order = shuffle.order(0, rows);
        assertArrayEquals(RowOrder.identity(rows), IntStream.of(order).sorted().toArray());
        assertArrayEquals(Arrays.copyOfRange(order, rows / 3, rows), shuffle.order(rows / 3, rows));

        // From disk, in loads of less than a block, of some blocks, and of more than a group.
        for (int most : new int[] {700, 2500, 50_000}) {
            for (int from = 0; from < rows; from = shuffle.endOfLoad(from, most)) {
                int to = shuffle.endOfLoad(from, most);
                IntStream.Builder read = IntStream.builder();
                int[] places = shuffle.gather(
                        from, to, (first, end) -> IntStream.range(first, end).forEach(read));
                int[] loaded = read.build().toArray();
                assertTrue(loaded.length == to - from && to - from <= most);
                assertArrayEquals(
                        Arrays.copyOfRange(order, from, to),
                        IntStream.of(places).map(place -> loaded[place]).toArray());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 20_000})
    void theSeedAndTheEpochDecideTheOrder(int rows) {
        assertArrayEquals(order(rows, 8, 1, 1, 0), order(rows, 8, 1, 1, 0));
        assertFalse(Arrays.equals(order(rows, 8, 1, 1, 0), order(rows, 8, 1, 2, 0)));
        assertFalse(Arrays.equals(order(rows, 8, 1, 1, 0), order(rows, 8, 1, 1, 1)));
    }

    @Test
    void eachBlockIsAFairSampleOfSortedRows() {
        int rows = 200_000;
        int[] order = order(rows, 8, 6, 1, 0);
        for (int from = 0; from + 1024 < rows - 1024; from += 1024) {
            long inFirstQuarter = Arrays.stream(order, from, from + 1024)
                    .filter(row -> row < rows / 4)
                    .count();
            assertEquals(256, (double) inFirstQuarter, 16);
        }
    }

    @Test
    void aSmallShuffleIsUniform() {
        Map<String, Integer> counts = new HashMap<>();
        IntStream.range(0, 24_000)
                .forEach(epoch -> counts.merge(Arrays.toString(order(4, 8, 1, 1, epoch)), 1, Integer::sum));
        assertEquals(24, counts.size());
        counts.values().forEach(count -> assertEquals(1000, count, 150));
    }
}
