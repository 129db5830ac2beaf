package dev.perceptron.files;

import static dev.perceptron.Fixtures.file;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvTest {
    private static final String CLEAN =
            "size,ripe,mass,label\n1.5,true,20,pear\n2.25,false,-3,café\n0.5,true,7,pear\n4.75,false,1,café\n";

    static String describe(Dataset data) {
        return IntStream.range(0, data.size())
                .mapToObj(row -> Arrays.toString(data.row(row))
                        + (data.labelCode(row) < 0 ? "" : data.labelNames().get(data.labelCode(row))))
                .collect(Collectors.joining(" "));
    }

    static void assertRefused(Executable reading, String... parts) {
        String message = assertThrows(BadFileException.class, reading).getMessage();
        for (String part : parts) {
            assertTrue(message.contains(part), message);
        }
    }

    static Stream<String> twins() {
        return Stream.of(
                CLEAN.replace(',', ';').replace('.', ','),
                CLEAN.replace(',', ';'),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(',', '\t').replace('.', ','),
                CLEAN.replace(",", "   ").replace("\n", " \n  "),
                CLEAN.replace(",", " , "),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", ",\n"),
                CLEAN.replace("\n", "\n\n,,,\n"),
                CLEAN.replaceAll("([^,\n]+)", "\"$1\""),
                CLEAN.replaceAll("([^,\n]+)", " \"$1\""),
                CLEAN.replaceAll("(\\d+)\\.(\\d+)", "\"$1,$2\""),
                CLEAN.strip(),
                "\uFEFF" + CLEAN,
                "Harvest of 2026\n\n" + CLEAN,
                "Harvest,,,\nExported:,2026,,\n" + CLEAN,
                "sep=;\n" + CLEAN.replace(',', ';'),
                "# " + CLEAN,
                CLEAN.replaceFirst("true", "TRUE")
                        .replaceFirst("false", "False")
                        .replace("20", "2e1"),
                "# made by the lab\n# units: cm, g\n" + CLEAN,
                CLEAN.replaceFirst("\n", "\ncm,,g,\n"),
                CLEAN + "9,,25,Total\n",
                CLEAN.replace("7,pear", "7,ｐｅａｒ."),
                CLEAN + "9.5,true,1,\n");
    }

    @ParameterizedTest
    @MethodSource("twins")
    void anOrdinaryFileEqualsItsCleanTwin(String twin) throws IOException {
        Dataset clean = file(CLEAN).read();
        assertEquals("[1.5, 0.0, 1.0, 20.0]pear", describe(clean).substring(0, 25));
        assertEquals(describe(clean), describe(file(twin).read()));
        assertEquals(clean.columns(), file(twin).read().columns());
        assertTrue(describe(file(twin).read(clean.columns()))
                .replace("ｐｅａｒ.", "pear")
                .startsWith(describe(clean)));
    }

    @Test
    void encodingsAreDetected() throws IOException {
        for (Charset charset : List.of(UTF_16, Charset.forName("x-UTF-16LE-BOM"), Charset.forName("windows-1252"))) {
            assertEquals(
                    describe(file(CLEAN).read()),
                    describe(file(CLEAN.getBytes(charset)).read()),
                    charset.name());
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            a,Class,b;1,x,1;2,y,1;3,x,2;4,y,2       | Class
            a,y,b;1,0,1;2,1,1;3,0,2;4,1,2           | y
            a,y,b;1.5,0.1,u;2.5,1.2,u;3.5,0.3,v;4,1,v | b
            0.5,1,a;1.5,2,a;2.5,1,b;3.5,2,b         | column 3
            7,0.5,0;8,1.5,0;7,2.5,0;8,3.5,0         | column 1
            0,1,2;0.5,1.5,a;2.5,3.5,b;4.5,5.5,a;6.5,7.5,b | 2
            """)
    void theLabelIsFoundWhereThereIsNoDoubt(String text, String label) throws IOException {
        Dataset data = file(text.replace(';', '\n')).read();
        assertEquals(4, data.size());
        assertTrue(
                data.notes().get(0).contains("label '" + label + "'"),
                data.notes().get(0));
    }

    @Test
    void theWholeFileDecidesTheLabel() throws IOException {
        String sorted = IntStream.range(0, 5000)
                .mapToObj(i -> i / 4000 + "," + i + ".5\n")
                .collect(Collectors.joining());
        assertEquals(List.of("0", "1"), file(sorted).read().labelNames());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
            a,b,c;x,1.5,u;y,2.5,u;x,3.5,v;y,4.5,v   | any of 'a', 'c' could be the label; choose with `label NAME`
            1.5,2.5;3.5,4.5                         | no column looks like the label
            a,label;1,x;2,y;oops,x;4,y              | line 4, column 1 (a): 'oops' is not a number
            a,label;1,x;inf,y                       | line 3, column 1 (a): 'inf' is infinite
            a,label;1,x;1e39,y                      | line 3, column 1 (a): '1e39' is infinite, or too large
            a,label;1,x;2f,y;3,x                    | '2f' is not a number
            a,label;$1,x;$2,y                       | '$1' is not a number
            a,label;"1,200",x;"3,400",y             | '1,200' is not a number
            a,b,label;1,2,x;3,y;4,5,x               | line 3 has 2 cells
            a,b,label;1,2,x;3,4,y,9;4,5,x           | line 3 has 4 cells
            1,oops,3,x;1,2,3,y;4,5,6,x              | stray word in column 2
            a,b,label                               | no rows
            a,label;1,;2,                           | no row has a label
            <!DOCTYPE html><html>                   | web page
            ;;                                      | empty
            """)
    void badOrAmbiguousInputNamesItsCause(String text, String cause) {
        assertRefused(() -> file(text.replace(';', '\n')).read(), "data: ", cause);
    }

    private static String rows(IntFunction<String> row) {
        return IntStream.range(0, 60).mapToObj(i -> row.apply(i) + "\n").collect(Collectors.joining());
    }

    @Test
    void formsThatCouldPassForOthersAreReadRightOrRefused() throws IOException {
        String data = rows(i -> i + ".5," + (i * 7) + ".5,3.5," + (i % 2 == 0 ? "Größe" : "Fuß"));
        String clean = describe(file(data).read());
        assertEquals(clean, describe(file("2019,2020,2021,outcome\n" + data).read()));
        assertEquals(
                clean, describe(file(data.replace(',', ' ').replace('.', ',')).read()));
        assertEquals(
                clean,
                describe(file(data.getBytes(Charset.forName("windows-1252"))).read()));
        assertEquals(clean, describe(file(data.replaceFirst("ö", "o\u0308")).read()));
        assertRefused(() -> file("a;label\n950;x\n1.200;y\n").read(), "1.200 could mark thousands");
        assertRefused(
                () -> file("a,label\n" + rows(i -> (i % 3 == 0 ? i : "-") + "," + i % 2))
                        .read(),
                "line 3",
                "'-'");
        assertRefused(
                () -> file("a,label\n" + rows(i -> i / 2 + " cm," + i % 2)).read(), "line 2", "'0 cm'");
        assertRefused(() -> file(CLEAN + CLEAN).read(), "line 6 repeats the header");
        assertTrue(
                file(CLEAN + ",,,\n").read().notes().toString().contains("skipped 1 row of empty cells, from line 6"));
    }

    @Test
    void aSecondHeaderIsSkippedWithANote() throws IOException {
        String data = rows(i -> i + ".5," + i * 7 % 13 + "," + (i % 2 == 0 ? "yes" : "no"));
        Dataset clean = file("age,height,label\n" + data).read();
        for (String headers : List.of("X1,X2,Y\nage,height,label\n", "age,height,label\n(years),(cm),\n")) {
            Dataset read = file(headers + data).read();
            assertEquals(clean.columns(), read.columns());
            assertEquals(describe(clean), describe(read));
            assertTrue(read.notes().toString().contains("skipped"), read.notes().toString());
        }
    }

    @Test
    void anUnnamedFirstColumnThatRepeatsIsKept() throws IOException {
        assertEquals(
                List.of("u", "v"),
                file(",a,b\n" + rows(i -> (i % 2 == 0 ? "u," : "v,") + i + ".5,1" + i + ".25"))
                        .read()
                        .labelNames());
    }

    @Test
    void aTrailingDelimiterIsNotTheModelsNamelessColumn() throws IOException {
        Columns columns = file("a,b,label,\n"
                        + rows(i -> i + ".5," + i % 5 + ".5," + (i % 2 == 0 ? "u," : "v,") + (i * 7 % 11) + ".25"))
                .label("label")
                .read()
                .columns();
        assertEquals(3, columns.width());
        assertRefused(
                () -> file("a,b,,\n" + rows(i -> i + ".5,2.5,6.25,"))
                        .withoutLabels()
                        .read(columns),
                "no column 'column 4'");
    }

    @Test
    void oneErrorNamesEveryColumnWithAStrayWord() {
        assertRefused(
                () -> file("a,b,label\n"
                                + rows(i -> (i == 7 ? "x" : i + ".5") + "," + (i == 9 ? "y" : "2." + i) + "," + i % 2))
                        .read(),
                "line 9, column 1",
                "line 11, column 2");
        assertRefused(
                () -> file("id,name,label\n" + rows(i -> i + ",n" + i + "," + i % 2))
                        .read(),
                "no feature is left",
                "'id', 'name'");
    }

    @Test
    void otherFormatsAreNamed() {
        assertRefused(() -> file("PAR1\0\0\0PAR1").read(), "Parquet");
        assertRefused(() -> file("PK\3\4\0\0[Content_Types].xml").read(), "Excel");
        assertRefused(
                () -> file("{\"a\": 1, \"label\": 0}\n{\"a\": 2, \"label\": 1}\n")
                        .read(),
                "JSON");
    }

    @Test
    void zerosAfterGzipAreIgnored() throws IOException {
        byte[] gzip = RoundTripTest.gzip(CLEAN.getBytes(UTF_8));
        assertEquals(
                describe(file(CLEAN).read()),
                describe(file(Arrays.copyOf(gzip, gzip.length + 512)).read()));
    }

    @Test
    void aQuoteThatNeverClosesIsRefused() {
        assertRefused(() -> file("a,label\n1,x\n2,\"y\n3,x\n4,y\n").read(), "line 3");
        assertRefused(() -> file("a,b,label\n1,2,x\n3,\"4,y\n5,6,x\n7,8,y\n").read(), "line 3", "closing quote");
    }

    @Test
    void aStrayWordAfterManyGapsIsStillAnError() {
        String text = "a,b,label\n" + "1,,x\n".repeat(1500) + "1,oops,y\n" + "2,3,y\n".repeat(5);
        assertRefused(() -> file(text).read(), "line 1502, column 2", "oops");
    }

    @Test
    void identifiersAreDroppedAndFeaturesAreNot() throws IOException {
        String text = "PassengerId,name,paid,index,label\n"
                + IntStream.range(0, 30)
                        .mapToObj(i -> (i * 7 % 30) + ",n" + i + "," + i + "," + i % 3 + "," + i % 2 + "\n")
                        .collect(Collectors.joining());
        Columns columns = file(text).read().columns();
        assertEquals(
                List.of("paid", "index"),
                IntStream.range(0, columns.width()).mapToObj(columns::name).toList());
        assertEquals(4, file(text).text("index").read().columns().width());
        assertEquals(1, file(text).ignore("paid").read().columns().width());
    }

    @Test
    void filesForAModelAreMatchedByNameOrPosition() throws IOException {
        Columns columns = file(CLEAN).read().columns();
        String row = "[1.5, 0.0, 1.0, 20.0]";
        assertEquals(
                row + "pear",
                describe(
                        file("label,extra,MASS,size,ripe\npear,?,20,1.5,True\n").read(columns)));
        assertEquals(row, describe(file("size,ripe,mass\n1.5,true,20\n").read(columns)));
        assertEquals(row, describe(file("1.5,true,20\n").read(columns)));
        assertEquals(row + "pear", describe(file("1.5,true,20,pear\n").read(columns)));
        assertEquals(
                row + "pear", describe(file("pear,1.5,true,20\n").label("first").read(columns)));
        assertEquals("[1.5, 0.0, 0.0, NaN]", describe(file("1.5,maybe,\n").read(columns)));
        assertRefused(() -> file("size,ripe\n1.5,true\n").read(columns), "no column 'mass'");
        assertRefused(() -> file("1.5,2\n").read(columns), "2 columns");
        assertThrows(IllegalArgumentException.class, () -> new Trainer()
                .train(file(CLEAN).read())
                .predict(file(CLEAN.replace("false", "no")).read()));
    }

    @Test
    void aLabelAtTheOtherEndIsNotTakenForAFeature() throws IOException {
        Columns columns = file("label,a,b\n0,5,6\n1,7,8\n").read().columns();
        DataFile moved = file("5,6,0\n7,8,1\n").withoutLabels("0", "1");
        assertRefused(() -> moved.read(columns), "`label last`");
        assertArrayEquals(new float[] {5, 6}, moved.label("last").read(columns).row(0));
        assertArrayEquals(new float[] {6, 0}, moved.label("first").read(columns).row(0));
        DataFile placeholders = file("-1,6,0\n-1,8,1\n").withoutLabels("0", "1");
        assertArrayEquals(new float[] {6, 0}, placeholders.read(columns).row(0));
    }

    @Test
    void manyTextValuesMakeSparseIndicators() throws IOException {
        String text = "word,n,label\n"
                + IntStream.range(0, 400)
                        .mapToObj(i -> "w" + (100 + i % 200) + "," + i + "," + i % 2 + "\n")
                        .collect(Collectors.joining());
        float[] expected = new float[201];
        expected[5] = 1;
        expected[200] = 205;
        assertArrayEquals(expected, file(text).read().row(205));
    }

    @Test
    void wordsAtOneEndAreTheLabelBeforeAgesAtTheOther() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < 4000; row++) {
            text.append(17 + row * 7 % 60).append(",1.5").append(row % 9).append(row % 3 == 0 ? ",high\n" : ",low\n");
        }
        assertEquals(
                List.of("high", "low"), Fixtures.file(text.toString()).read().labelNames());
    }

    @Test
    void aRowOfSumsIsSkippedThoughItsLabelWasFilledDown() throws IOException {
        String text = "id,a,b,label\nr1,1,10,x\nr2,2,20,y\nr3,3,30,x\nr4,4,40,y\nTotal,10,100,y\n";
        assertEquals(4, Fixtures.file(text).ignore("id").read().size());
    }

    @Test
    void aLastRowIsSkippedOnlyIfItSaysThatItSumsAndDoes() throws IOException {
        String rows = "firm,a,label\nu,1,x\nv,2,y\nu,3,x\nv,4,y\n";
        assertEquals(4, file(rows + "Summe:,10,y\n\n,,\n").read().size());
        assertEquals(5, file(rows + "Total,7,y\n").read().size());
        assertEquals(5, file(rows + "w,10,y\n").read().size());
    }

    @Test
    void linesOfALetterAreNotTakenForRows() throws IOException {
        assertEquals(
                3,
                file("text,label\n\"Hi, Ann\nmy card failed, again\nbye, Bo\",a\n\"Hello,\nthanks\",b\nfine,a\n")
                        .words("text")
                        .read()
                        .size());
        assertRefused(
                () -> file("label,n,text\na,1,\"so\nb,2,it\na,3,goes\"\nb,4,on\n")
                        .read(),
                "line 2",
                "`quotes no`");
    }

    @Test
    void largeCodesThatAreNotTheLabelAreNumbers() throws IOException {
        Dataset data = file("code,y\n" + rows(i -> (100_000_001 + i % 3 * 4) + "," + i % 2))
                .read();
        assertEquals(
                100_000_001, ((Columns.Table) data.columns()).columns().get(0).origin());
        assertEquals(
                describe(data),
                describe(file("code,y\n" + rows(i -> (100_000_001 + i % 3 * 4) + "," + i % 2))
                        .label("y")
                        .read()));
        assertEquals(
                List.of("100000001", "900000002"),
                file("a,code\n" + rows(i -> i + ".5," + (100_000_001 + i % 2 * 800_000_001)))
                        .read()
                        .labelNames());
    }

    @Test
    void shortTextsOfRecurringWordsAreFreeTextAndIdsAreNot() throws IOException {
        String[] shops = {"BAKERY", "FUEL", "CINEMA"};
        Columns.Table table = (Columns.Table)
                file("shop,ref,label\n" + rows(i -> shops[i % 3] + " " + (4000 + i) + ",CUST-" + i + "," + i % 3))
                        .read()
                        .columns();
        assertEquals(
                List.of(Columns.Role.WORDS, Columns.Role.DROPPED, Columns.Role.LABEL),
                table.columns().stream().map(Columns.Column::role).toList());
    }

    @Test
    void aSparseLastColumnWithoutAHeaderStaysAFeature() throws IOException {
        assertEquals(
                2,
                file(rows(i -> (i % 2 == 0 ? "a," : "b,") + i + ".5," + (i % 10 == 0 ? i + ".25" : "")))
                        .read()
                        .columns()
                        .width());
    }

    @Test
    void anEncodingErrorNamesItsLine() {
        byte[] bytes = ("a,label\n" + "1.5,x\n2.5,é\n".repeat(100_000)).getBytes(UTF_8);
        bytes[bytes.length - 2] = 'x';
        assertRefused(() -> file(bytes).read(), "line 200001: the text is not UTF-8", "windows-1252");
    }

    @Test
    void aLongRunOfMarksIsCutBeforeItIsSorted() throws IOException {
        String marks = "\u0301\u0316".repeat(250_000);
        Dataset data = file("text,label\na" + marks + ",x" + marks + "\nb,y\n")
                .words("text")
                .read();
        assertEquals(31, data.labelNames().get(0).length());
    }

    @Test
    void anInterruptedReadIsACancellation() {
        InputStream blocked = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new InterruptedIOException();
            }

            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                return read();
            }
        };
        assertThrows(CancellationException.class, () -> DataFile.of("pipe", () -> blocked)
                .read());
        assertTrue(Thread.interrupted());
    }

    @Test
    void zerosAfterBzip2AreIgnored() throws IOException {
        byte[] packed = Files.readAllBytes(Path.of("src/test/resources/cases/bz2/two-streams.bz2"));
        assertEquals(
                describe(file(packed).read()),
                describe(file(Arrays.copyOf(packed, packed.length + 512)).read()));
    }

    @Test
    void aModelOfOneColumnSplitsLinesOnlyWhereTheyAreATable() throws IOException {
        Columns colours =
                file("colour,label\nred,pos\nblue,neg\n").label("label").read().columns();
        for (String text : List.of("red,\nblue,\n", "red,NA\nblue,NA\n", "red,unknown\nblue,unknown\n")) {
            assertEquals(
                    "[0.0, 1.0] [1.0, 0.0]",
                    describe(file(text).withoutLabels("neg", "pos").read(colours)));
        }
        Columns words =
                file("text,label\ngood,pos\nbad,neg\n").words("text").read().columns();
        for (String text : List.of("id,review\n1,good\n2,bad\n", "id\treview\n1\tgood\n2\tbad\n", "1,good\n2,bad\n")) {
            assertRefused(() -> file(text).withoutLabels("neg", "pos").read(words), "`ignore first`");
        }
        assertEquals(
                "[1.0, 0.0] [0.0, 1.0]",
                describe(file("1,good\n2,bad\n").ignore("first").read(words)));
        assertEquals(
                List.of("pos", "neu"),
                file("good,pos\nbad,neu\nfine,neu\n").read(words).labelNames());
    }

    @Test
    void fileNamesThatHoldTheLabelAreDropped() throws IOException {
        assertEquals(
                1,
                file("file,x,label\n" + rows(i -> (i % 2 == 0 ? "cat_" : "dog_") + i + ".jpg," + i + ".5," + i % 2))
                        .read()
                        .columns()
                        .width());
    }

    @Test
    void strayQuotesAreToldFromTextByTheOtherCells() throws IOException {
        assertRefused(
                () -> file("id,text,label\n"
                                + rows(i -> "u" + i + "x," + (i == 5 ? "\"so" : i == 6 ? "so\"" : "so") + ","
                                        + (i % 2 == 0 ? "pos" : "neg")))
                        .read(),
                "line 7",
                "`quotes no`");
        assertEquals(
                60,
                file("text,label\n" + rows(i -> (i == 5 ? "\"Posted March 3, 2021\ngood\"" : "bad") + "," + i % 2))
                        .read()
                        .size());
    }

    @Test
    void recordsAreReadAsTheirFileIsAndNoneIsTakenForATitleOrASum() throws IOException {
        List<Map<String, Object>> records = List.of(
                Map.of("size", 1.5f, "label", "pear", "ripe", true),
                Map.of("size", 2L, "label", "café"),
                Map.of("size", "3", "label", "pear", "ripe", false),
                Map.of("size", 6.5, "label", "Total", "ripe", true));
        assertEquals(
                describe(file("label,ripe,size\npear,true,1.5\ncafé,,2\npear,false,3\n")
                                .read()) + " [0.0, 1.0, 6.5]Total",
                describe(DataFile.ofRecords(records).read()));
        assertRefused(() -> DataFile.ofRecords(List.of()).read(), "empty");
    }

    @Test
    void aHeadingMayStartOrEndWithALineBreak() throws IOException {
        String quoted = CLEAN.replace("size", "\"size\n\"").replace("mass", "\"\nmass\"");
        assertEquals(
                describe(Fixtures.file(CLEAN).read()),
                describe(Fixtures.file(quoted).read()));
    }
}
