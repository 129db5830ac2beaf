package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.files.DataFile;
import dev.perceptron.internal.features.Words;
import dev.perceptron.internal.rows.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FreeTextTest {
    private static final String[] FILLERS = "the a my card bank was is not today please again still".split(" ", -1);

    /** The class is in the order of two words, and in nothing else. */
    private static String table(int seed, int rows) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder("size,note,colour,label\n");
        for (int row = 0; row < rows; row++) {
            String filler =
                    random.ints(4, 0, FILLERS.length).mapToObj(i -> FILLERS[i]).collect(Collectors.joining(" "));
            text.append(random.nextFloat())
                    .append(",\"")
                    .append(filler)
                    .append(row % 2 == 0 ? ", Dog bites man" : ", man bites dog!")
                    .append("\",")
                    .append(row % 3 == 0 ? "red" : "blue")
                    .append(row % 2 == 0 ? ",usual\n" : ",news\n");
        }
        return text.toString();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
Where's my CARD?? 2nd      | where s my card 2nd
Café Cafe\u0301 ＣＡＦÉ      | café café café
我的卡，ok                   | 我 的 卡 ok
Привет — мир😀              | привет мир 😀
            IŞIK ışık İYİ iyi           | işik işik iyi iyi
            Straße STRASSE ẞ            | strasse strasse ss
""")
    void splitsIntoWords(String text, String expected) {
        StringJoiner words = new StringJoiner(" ");
        Words.split(
                text.toCharArray(),
                0,
                text.length(),
                Columns.Spelling.CASELESS,
                (word, from, to) -> words.add(new String(word, from, to - from)));
        assertEquals(expected, words.toString());
    }

    @Test
    void pairsAreLearnedBesideOtherColumnsInMemoryAndFromDisk() throws IOException {
        Model model = new Trainer(Given.options("epochs=20"))
                .train(Fixtures.file(table(1, 400)).read());
        Model loaded = Fixtures.reloaded(model);
        assertEquals(
                1,
                loaded.evaluate(Fixtures.file(table(2, 100)).read(loaded.columns()))
                        .accuracy());
        assertTrue(((LinearModel) model).strongest(0, 1).get(0).name().matches("note: (bites \\w+|\\w+ bites)"));
        try (SpooledData data = Fixtures.file(table(1, 400)).spool()) {
            assertEquals(Fixtures.json(model), Fixtures.json(new Trainer(model.options()).train(data)));
        }
        Dataset same = Fixtures.file(table(1, 400)).read(model.columns());
        Trainer half = new Trainer(Given.options("epochs=1"));
        assertArrayEquals(
                new Trainer(Given.options("epochs=2")).train(same).scores(same),
                half.from(Fixtures.reloaded(half.train(same))).train(same).scores(same));
    }

    @Test
    void scoresAreThoseOfSublinearTfIdfAtUnitLength() throws IOException {
        Dataset data =
                Fixtures.file("note,label\nx x y,a\ny z,b\nz,b\n").words("note").read();
        assertEquals(
                List.of("x", "x x", "y", "x y", "z", "y z"),
                ((Columns.Table) data.columns()).columns().get(0).values());
        LinearModel model = (LinearModel) new Trainer().train(data);
        double once = 1 + Math.log(4 / 2.0);
        double[] row = {(1 + Math.log(2)) * once, once, 1 + Math.log(4 / 3.0), once};
        double length = Math.sqrt(Arrays.stream(row).map(value -> value * value).sum());
        double expected = model.bias(0)
                + IntStream.range(0, 4)
                        .mapToDouble(i -> row[i] / length * model.weights(0)[i])
                        .sum();
        assertEquals(expected, model.scores(data)[0], 1e-5);
    }

    @Test
    void rowsThatAreNotTrainedOnTeachNothing() throws IOException {
        Dataset all = Fixtures.file(table(1, 200) + "0.5,zebra zebra crossing card,red,news\n")
                .read();
        float[] weights = new float[201];
        Arrays.fill(weights, 0, 200, 1);
        Dataset known = Fixtures.file(table(1, 200)).read();
        Model with = new Trainer().train(all.withWeights(weights));
        Model without = new Trainer().train(known);
        DataFile fresh = Fixtures.file("size,note,colour\n0.5,my zebra card bites,red\n");
        assertArrayEquals(without.scores(fresh.read(without.columns())), with.scores(fresh.read(with.columns())));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "note\nb a\na, b c\n",
                "b a\na, b c\n",
                "note\n\"b a\"\n\"a, b c\"\n",
                "id,note\n1,b a\n2,\"a, b c\"\n"
            })
    void aFileMayHoldJustTheTexts(String text) throws IOException {
        Columns columns =
                Fixtures.file("note,label\na b,x\nc,y\n").words("note").read().columns();
        Dataset data = Fixtures.file(text).read(columns);
        assertEquals(2, data.size());
        assertArrayEquals(new float[] {1, 1, 0, 0}, data.row(0));
        assertArrayEquals(new float[] {1, 1, 1, 1}, data.row(1));
    }

    @Test
    void theVocabularyKeepsItsCommonestTerms() throws IOException {
        String text = IntStream.range(0, 100_000)
                .mapToObj(i -> "a" + i + " b" + i + (i > 99_000 ? " late" : "") + "," + i % 2 + "\n")
                .collect(Collectors.joining("", "note,label\n", ""));
        Columns columns = Fixtures.file(text).words("note").read().columns();
        assertEquals(Limits.TERMS, columns.width());
        assertEquals("note: late", columns.name(columns.width() - 1));
        assertEquals(
                1, Fixtures.file("note\nlate b7\n").header(true).read(columns).row(0)[columns.width() - 1]);
    }

    /** The first class alone has more terms than are counted at a time. */
    @Test
    void lateClassesOfASortedFileGetTheirTerms() throws IOException {
        StringBuilder text = new StringBuilder("note,label\n");
        for (int row = 0; row < 90_000; row++) {
            for (int word = 0; word < 8; word++) {
                text.append('w').append(8 * row + word).append(' ');
            }
            text.append(row < 80_000 ? "early,a\n" : row < 85_000 ? "later on,b\n" : "last,c\n");
        }
        Dataset data = Fixtures.file(text.toString()).words("note").read();
        Dataset again = Fixtures.file(text.toString()).read(data.columns());
        List<String> terms = ((Columns.Table) data.columns()).columns().get(0).values();
        assertTrue(terms.containsAll(List.of("early", "later on", "last")));
        for (int row = 0; row < data.size(); row += 997) {
            assertArrayEquals(again.row(row), data.row(row), "row " + row);
        }
    }
}
