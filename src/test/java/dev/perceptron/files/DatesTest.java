package dev.perceptron.files;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    private static Dataset read(String... dates) throws IOException {
        return table(dates).read();
    }

    private static DataFile table(String... dates) {
        return Fixtures.file(IntStream.range(0, dates.length)
                .mapToObj(i -> dates[i] + "\t" + i % 2 + "\n")
                .collect(Collectors.joining("", "when\tlabel\n", "")));
    }

    private static String features(Dataset data, int row) {
        float[] values = data.row(row);
        return values[0]
                + IntStream.range(1, values.length)
                        .filter(i -> values[i] != 0)
                        .mapToObj(i -> " " + data.columns().name(i))
                        .collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-14T18:00:00",
                "2024-03-14 18:00",
                "2024-03-14T18:00:00.000Z",
                "2024-03-14 18:00:00+02:00",
                "2024/3/14 18:00",
                "14/03/2024 18:00",
                "3/14/24 6:00 PM",
                "14.03.2024, 18:00",
                "14.03.24 18:00",
                "14-03-2024 18:00:00 UTC"
            })
    void everySpellingGivesThePositionTheWeekdayAndTheHour(String date) throws IOException {
        assertEquals("13.75 when=Thursday when=18:00", features(read("2024-03-01", date, "2024-04-01"), 1));
    }

    @Test
    void theWholeColumnSettlesTheOrder() throws IOException {
        String[] dates = new String[3000];
        Arrays.fill(dates, "01/02/2024");
        CsvTest.assertRefused(() -> read(dates), "line 2", "`dates day-first`");
        assertEquals(
                "0.0 when=Tuesday",
                features(table(dates).dates(Columns.DateOrder.MONTH_FIRST).read(), 0));
        dates[2999] = "13/02/2024";
        assertEquals("0.0 when=Thursday", features(read(dates), 0));
        CsvTest.assertRefused(
                () -> table(dates).dates(Columns.DateOrder.MONTH_FIRST).read(), "line 3001", "month first");
        dates[5] = "02/13/2024";
        CsvTest.assertRefused(() -> read(dates), "line 3001", "line 7");
        dates[5] = "soon";
        CsvTest.assertRefused(() -> read(dates), "line 7", "'soon' is not a date", "`ignore`");
    }

    @Test
    void aModelKeepsTheOrderAndTheRange() throws IOException {
        Model model = Fixtures.reloaded(
                new Trainer().train(read("03/01/2024 10:00", "03/21/2024 10:00", "03/11/2024 10:00")));
        Dataset later = Fixtures.file("when\n03/02/2024 10:00\n2030-01-01\n1999-01-01\nNA\n")
                .read(model.columns());
        assertEquals(
                List.of(
                        "1.0 when=Saturday when=10:00",
                        "20.0 when=Tuesday when=00:00",
                        "0.0 when=Friday when=00:00",
                        "NaN"),
                IntStream.range(0, 4).mapToObj(row -> features(later, row)).toList());
        LocalDateTime time = LocalDateTime.of(2024, 3, 2, 10, 0);
        for (Object value : List.of(
                time,
                time.atZone(ZoneId.of("Europe/Paris")),
                time.atOffset(ZoneOffset.ofHours(-5)),
                time.toInstant(ZoneOffset.UTC),
                "03/02/2024 10:00")) {
            double[] score = model.scores(Map.of("when", value));
            assertEquals(model.scores(later)[0], score[0], value.toString());
        }
        Columns iso = read("2024-03-01", "2024-03-21").columns();
        CsvTest.assertRefused(() -> Fixtures.file("when\n03/02/2024\n").read(iso), "line 2", "`dates month-first`");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.2.10", "3-1-2", "40/20/30", "10.0.0.1", "1:20", "09:00", "6.1.7601"})
    void versionsAndCodesStayText(String code) throws IOException {
        assertEquals("when=" + code, read(code, code).columns().name(0));
    }

    @Test
    void missingDatesAreGaps() throws IOException {
        Dataset data = read("2024-03-01", "NaT", "None", "0000-00-00", "\\N", "2024-03-02");
        assertEquals("NaN", features(data, 3));
        assertEquals("1.0 when=Saturday", features(data, 5));
    }
}
