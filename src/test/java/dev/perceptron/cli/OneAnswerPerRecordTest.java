package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.Jvm;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For any model of a table, and any file of its columns in any dialect, each record gets the answer that it gets as a map, or the run fails. */
class OneAnswerPerRecordTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 150);
    private static final String[] CLASSES = {"good", "bad"};
    private static final String[] WORDS = {
        "the", "meal", "was", "good", "bad", "Well,", "#tag", "\"fine\"", "15\"", "a;b", "x|y", "label", "7", "% "
    };
    private static final String[] VALUES = {"red", "good", "bad", "dark, blue", "#1", "say \"hi\"", "two words", "class"
    };

    private enum Kind {
        NUMBER,
        TEXT,
        WORDS,
        TIME
    }

    private static String cell(Kind kind, Random random, boolean mayBeEmpty) {
        return mayBeEmpty && random.nextInt(5) == 0
                ? ""
                : switch (kind) {
                    case NUMBER -> random.nextInt(200) / 8.0 + "";
                    case TEXT -> VALUES[random.nextInt(VALUES.length)];
                    case TIME ->
                        LocalDateTime.of(2024, 1, 1, 0, 0)
                                .plusHours(random.nextInt(5000))
                                .toString()
                                .replace('T', ' ');
                    case WORDS ->
                        random.ints(1 + random.nextInt(6), 0, WORDS.length)
                                .mapToObj(i -> WORDS[i])
                                .collect(Collectors.joining(" "))
                                .strip();
                };
    }

    private static String line(List<String> cells, String delimiter, boolean quotesAll) {
        return cells.stream()
                .map(cell -> quotesAll
                                || cell.contains(delimiter)
                                || cell.contains("\"")
                                || (cell.isEmpty() && delimiter.equals(" "))
                        ? '"' + cell.replace("\"", "\"\"") + '"'
                        : cell)
                .collect(Collectors.joining(delimiter));
    }

    @Test
    void eachRecordGetsItsOwnAnswer(@TempDir Path folder) throws IOException {
        int answered = 0;
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed * 7919L);
            random.nextInt();
            List<Kind> kinds = random.ints(1 + random.nextInt(3), 0, 4)
                    .mapToObj(i -> Kind.values()[i])
                    .toList();
            List<String> names =
                    IntStream.range(0, kinds.size()).mapToObj(c -> "col" + c).toList();
            String own = List.of(",", ",", ";", "\t").get(random.nextInt(4));
            Path model = train(kinds, names, own, random, folder);
            Model loaded = ModelFile.load(model);
            for (int file = 0; file < 8; file++) {
                answered += predict(loaded, model, kinds, own, random, "seed " + seed) ? 1 : 0;
            }
        }
        assertTrue(answered > 0.9 * 8 * ROUNDS, "only " + answered + " files were answered");
    }

    private static Path train(List<Kind> kinds, List<String> names, String delimiter, Random random, Path folder)
            throws IOException {
        StringBuilder text = new StringBuilder(String.join(delimiter, names) + delimiter + "label\n");
        for (int row = 0; row < 60; row++) {
            text.append(line(
                            kinds.stream()
                                    .map(kind -> cell(kind, random, false))
                                    .toList(),
                            delimiter,
                            false))
                    .append(delimiter)
                    .append(CLASSES[row % 2])
                    .append('\n');
        }
        String[] words = IntStream.range(0, kinds.size())
                .filter(c -> kinds.get(c) == Kind.WORDS)
                .mapToObj(names::get)
                .toArray(String[]::new);
        Path model = folder.resolve("model.json");
        ModelFile.save(
                new Trainer(Options.defaults().withEpochs(2))
                        .train(Fixtures.file(text.toString()).words(words).read()),
                model);
        return model;
    }

    /** Returns whether the file was answered. */
    private static boolean predict(
            Model model, Path saved, List<Kind> kinds, String own, Random random, String context) {
        boolean hasHeader = random.nextBoolean(), hasLabel = random.nextBoolean(), quotesAll = random.nextInt(4) == 0;
        // Without a header, a line such as a;b,c has no one meaning in a delimiter that is neither the model's nor a
        // tab.
        String delimiter = hasHeader ? List.of(",", ";", "\t", "|").get(random.nextInt(4)) : own,
                end = random.nextBoolean() ? "\n" : "\r\n";
        List<Integer> order = new ArrayList<>(
                IntStream.range(0, kinds.size() + (hasLabel ? 1 : 0)).boxed().toList());
        if (hasHeader) {
            Collections.shuffle(order, random);
        }
        StringBuilder text = new StringBuilder(
                hasHeader
                        ? line(
                                        order.stream()
                                                .map(c -> c == kinds.size() ? "label" : "col" + c)
                                                .toList(),
                                        delimiter,
                                        quotesAll)
                                + end
                        : "");
        List<String> expected = new ArrayList<>();
        for (int row = random.nextInt(12); row >= 0; row--) {
            Map<String, String> record = new HashMap<>();
            IntStream.range(0, kinds.size()).forEach(c -> record.put("col" + c, cell(kinds.get(c), random, true)));
            List<String> cells = order.stream()
                    .map(c -> record.getOrDefault("col" + c, CLASSES[random.nextInt(2)]))
                    .toList();
            boolean isBareLine = cells.size() == 1
                    && !cells.get(0).startsWith("\"")
                    && !cells.get(0).matches("(good|bad),.*|.*, ?(good|bad)")
                    && !quotesAll;
            text.append(isBareLine ? cells.get(0) : line(cells, delimiter, quotesAll))
                    .append(end);
            double[] score = model.scores(record);
            expected.add(model.predict(record) + " " + score[0]);
        }
        Jvm.Result result = Cli.piping(text.toString(), "predict", saved, "-", "--scores");
        if (result.code() == 0) {
            assertEquals(
                    expected,
                    result.out()
                            .lines()
                            .map(line -> line.split(",", -1)[0] + " " + Double.parseDouble(line.split(",", -1)[1]))
                            .toList(),
                    context + kinds + "\n" + text + result.err());
        } else if (Boolean.getBoolean("show")) {
            System.out.println("REFUSED " + kinds + own + "\n" + text + result.err());
        }
        return result.code() == 0;
    }
}
