package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RareClassCommandsTest {
    private static final String TRAIN = "examples/payments.csv";
    private static final String TEST = "examples/payments-test.csv";

    @TempDir
    Path folder;

    private Path trained(String... options) {
        Path model = folder.resolve("model.json");
        Cli.succeeds(Stream.concat(Stream.of("train", TRAIN, "-o", model), Stream.of(options))
                .toArray());
        return model;
    }

    @Test
    void eachOfferedThresholdGivesWhatTheTableSays() throws IOException {
        Path model = trained("--calibrate");
        JsonNode offered = Cli.json("evaluate", model, TEST).get("thresholds");
        assertEquals(9, offered.size());
        for (JsonNode choice : offered) {
            JsonNode fraud = Cli.json(
                            "evaluate",
                            model,
                            TEST,
                            "--threshold",
                            choice.get("class").asText() + "=" + choice.get("threshold"))
                    .at("/perClass/0");
            assertEquals(choice.get("precision"), fraud.get("precision"));
            assertEquals(choice.get("recall"), fraud.get("recall"));
        }
    }

    @Test
    void aSavedThresholdDecides() throws IOException {
        Path model = trained("--threshold", "fraud=0.05");
        assertTrue(Cli.json("evaluate", model, TEST).at("/perClass/0/recall").asDouble() > 0.8);
        assertEquals("fraud", Cli.json("inspect", model).get("thresholdClass").asText());
        assertFalse(Cli.succeeds("evaluate", model, TEST).err().contains("no better"));
    }

    @Test
    void theCommonClassMustBeNamed() {
        Cli.fails(2, "--threshold fraud=0.1", "predict", trained("--calibrate"), TEST, "--threshold", "0.1");
        Cli.fails(2, "--threshold fraud=0.1", "train", TRAIN, "--threshold", "0.1");
        Cli.fails(2, "--metric f1=fraud", "tune", TRAIN, "--metric", "f1");
        Cli.fails(2, "the classes are fraud, legit", "train", TRAIN, "--threshold", "scam=0.1");
        assertTrue(Cli.succeeds("tune", TRAIN, "--metric", "average-precision=fraud")
                .out()
                .contains("average-precision=fraud"));
    }

    @Test
    void aNumberNeedsNoNameAndANameMayHoldAnEqualsSign() {
        assertTrue(Cli.piping("x,label\n" + "1,0\n5,1\n6,1\n7,1\n".repeat(9), "train", "-", "--threshold", "0.4")
                .out()
                .contains("1 where its probability is at least 0.4"));
        assertTrue(Cli.piping("x,label\n" + "1,<=50K\n5,>50K\n".repeat(9), "train", "-", "--threshold", "<=50K=0.4")
                .out()
                .contains("<=50K where"));
    }

    @Test
    void aModelThatOnlyGuessesIsNoted() {
        Path model = trained("--l1", "1000");
        assertTrue(Cli.succeeds("evaluate", model, TEST)
                .err()
                .contains("gives every row one class, legit; try --class-weight balanced"));
        String swapped = "amount,account_days,channel,abroad,label\n900,0,web,yes,legit\n5,2000,shop,no,fraud\n";
        assertTrue(Cli.piping(swapped, "evaluate", trained(), "-")
                .err()
                .contains("no better than giving every row the commonest class"));
    }

    @Test
    void explanationsReplaceEarlierOnesAndNoData() throws IOException {
        Path model = trained(), answers = folder.resolve("answers.csv");
        for (int run = 0; run < 2; run++) {
            Cli.succeeds("predict", model, TEST, "--explain", "6", "--scores", "-o", answers);
        }
        String[] cells = Files.readAllLines(answers).get(0).split(",", -1);
        assertEquals(5 + 2 * 6, cells.length);
        assertEquals(
                Math.abs(Double.parseDouble(cells[1])),
                IntStream.of(3, 5, 7, 9, 11)
                        .mapToDouble(i -> Double.parseDouble(cells[i]))
                        .sum(),
                1e-9);
        Files.writeString(answers, "fraud,1,2,3,4,5\nlegit,1,2,3,4,5\n");
        Cli.fails(2, "--force", "predict", model, TEST, "--explain", "1", "-o", answers);
    }

    @Test
    void explanationsNameUnseenValuesWithOrWithoutAHeader() {
        String rows = "50,300,kiosk,maybe\n50,300,web,no\n";
        for (String text : List.of(rows, "amount,account_days,channel,abroad\n" + rows)) {
            List<String> lines = Cli.piping(text, "predict", trained(), "-", "--explain", "1")
                    .out()
                    .lines()
                    .toList();
            assertTrue(
                    lines.get(0).endsWith(",\"channel=kiosk; abroad=maybe\"")
                            && lines.get(1).endsWith(","),
                    lines.toString());
        }
    }

    @Test
    void unknownLabelsAreFalseAlarmsInTheTableToo() throws IOException {
        Path test = Files.writeString(
                folder.resolve("test.csv"), Files.readString(Path.of(TEST)) + "900,0,web,yes,other\n".repeat(30));
        JsonNode report = Cli.json("evaluate", trained("--threshold", "fraud=0.9"), test);
        assertEquals(report.at("/perClass/0/precision"), report.at("/thresholds/0/precision"));
    }

    @Test
    void aBatchThatLacksAClassNeverCalibrates() throws IOException {
        Path batch = Files.writeString(
                folder.resolve("batch.csv"),
                "amount,account_days,channel,abroad,label\n" + "20,900,shop,no,legit\n".repeat(50));
        Path model = trained();
        Cli.fails(1, "each of the model's classes", "train", batch, "--from", model, "--calibrate");
        Cli.succeeds("train", batch, "--from", trained("--threshold", "fraud=0.05"), "--calibrate", "-o", model);
        assertTrue(Cli.json("evaluate", model, TEST).at("/perClass/0/recall").asDouble() > 0.8);
    }

    @Test
    void aLabelThatSharesItsClassCannotNameIt() {
        Cli.fails(
                2, "no class 'pear'", "train", "examples/fruit.csv", "--positive", "apple", "--threshold", "pear=0.2");
        Cli.succeeds("train", "examples/fruit.csv", "--positive", "apple", "--threshold", "apple=0.2");
    }
}
