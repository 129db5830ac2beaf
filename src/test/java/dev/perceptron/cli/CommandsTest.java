package dev.perceptron.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.Document;

class CommandsTest {
    @TempDir
    Path folder;

    private Path data;
    private Path model;

    @BeforeEach
    void train() throws IOException {
        data = Files.writeString(
                folder.resolve("data.csv"), Fixtures.gaussian(1, 90, 2, 3, 0.1).csv());
        model = folder.resolve("model.json");
        Cli.succeeds("train", data, "-o", model, "--epochs", 5);
    }

    @Test
    void probabilitiesAndTheirMeasures() throws IOException {
        Cli.fails(1, "--calibrate", "predict", model, data, "--probabilities");
        Path two = Files.writeString(
                folder.resolve("two.csv"), Fixtures.gaussian(1, 200, 2, 2, 1).csv());
        Cli.succeeds("train", two, "--calibrate", "-o", model);
        assertTrue(Cli.succeeds("predict", model, two, "--probabilities", "--threshold", "0")
                .out()
                .lines()
                .allMatch(line -> line.matches("1(,[^,]+){2}")));
        JsonNode report = Cli.json("evaluate", model, two, "--plot", folder.resolve("judged.svg"));
        for (String measure : List.of("balancedAccuracy", "macroF1", "auc", "averagePrecision", "logLoss")) {
            assertTrue(report.get(measure).asDouble() > 0, measure);
        }
        assertTrue(Files.readString(folder.resolve("judged.svg")).matches("(?s).*Confusion.*ROC curve.*Calibration.*"));
        JsonNode best = Cli.json("tune", two, "--metric", "auc").get("best");
        assertTrue(best.get("score").asDouble() > best.get("accuracy").asDouble());
        Cli.fails(1, "two classes", "tune", data, "--metric", "auc");
    }

    @Test
    void aMeanThatNeverCatchesUpIsExplainedWithARemedy() {
        String nearTie = "a,b,label\n1,2,0\n3,4,1\n";
        assertTrue(Cli.piping(nearTie, "train", "-", "--margin", "0").err().contains("--margin auto"));
        assertTrue(Cli.piping(nearTie, "train", "-").out().contains("converged"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
            fly                                     | 2 | no command
            train                                   | 2 | takes DATA
            train DATA --epoch 3                    | 2 | no option --epoch
            train DATA --epochs                     | 2 | needs a value
            train DATA --epochs -1                  | 2 | --epochs must be
            train DATA --rate 1 --rate 2            | 2 | more than once
            train DATA --kernel rbf --stream        | 2 | does not support --kernel
            train DATA -o DATA                      | 2 | will not write over
            train DATA --test MODEL -o MODEL        | 2 | will not write over
            train DATA --from MODEL --rule classic  | 2 | cannot change
            train DATA --plot curve.gif             | 2 | .png or .svg
            train missing.csv -o MODEL/x.json       | 1 | cannot write
            train missing.csv -o MODEL              | 1 | missing.csv: no such file
            train DATA --positive 7 -o MODEL        | 1 | no row has
            train DATA --layout bytes               | 1 | whole numbers
            train DATA --label nothing              | 1 | is no column
            tune DATA --grid speed=1                | 2 | no option 'speed'
            tune DATA --folds 1                     | 2 | at least 2
            evaluate DATA MODEL                     | 1 | not a model
            plot MODEL                              | 2 | needs -o
            train MODEL                             | 1 | this is JSON
            train missing.csv -o DATA               | 2 | is not a model
                    train DATA -o --jsno                    | 2 | needs a value
            """)
    void aRefusalIsOneLineAndTouchesNothing(String call, int code, String cause) throws IOException {
        String before = Files.readString(data) + Files.readString(model);
        Cli.fails(
                code,
                cause,
                Arrays.stream(call.split(" ", -1))
                        .map(word -> word.replace("DATA", data.toString()).replace("MODEL", model.toString()))
                        .toArray());
        assertEquals(before, Files.readString(data) + Files.readString(model));
    }

    @ParameterizedTest
    @EnumSource
    void helpShowsEveryFlagAndExamplesThatParse(Command command) {
        String help = Cli.succeeds(command.word(), "--help").out();
        command.flags().forEach(flag -> assertTrue(help.contains("--" + flag.name())));
        for (String example : command.examples) {
            List<String> words = List.of(example.replaceAll(" <.*", "").split(" ", -1));
            assertFalse(command.parse(words.subList(1, words.size())).operands().isEmpty());
        }
    }

    @Test
    void predictAndEvaluateAgreeOverManyBatches() throws IOException {
        Fixtures.Points points = Fixtures.gaussian(1, 20_000, 2, 3, 0.1);
        Path large = Files.writeString(folder.resolve("large.csv"), points.csv());
        List<String> lines = Cli.piping(points.csv(), "predict", model, "-", "--scores")
                .out()
                .lines()
                .toList();
        assertEquals(20_000, lines.size());
        int[][] confusion = new int[3][3];
        double loss = 0;
        for (int i = 0; i < lines.size(); i++) {
            double[] cells = Arrays.stream(lines.get(i).split(",", -1))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            confusion[points.y()[i]][(int) cells[0]]++;
            loss += cells[1 + (int) cells[0]] - cells[1 + points.y()[i]];
        }
        JsonNode report = Cli.json("evaluate", model, large);
        assertEquals(
                Arrays.deepToString(confusion).replace(" ", ""),
                report.get("confusion").toString());
        assertEquals(loss, report.get("loss").asDouble(), 1e-6);
    }

    @Test
    void missingAndUnseenLabelsAreReported() throws IOException {
        Path bare = Files.writeString(folder.resolve("bare.csv"), "x0,x1\n1,2\n,3\n");
        assertEquals(2, Cli.succeeds("predict", model, bare).out().lines().count());
        Cli.fails(1, "no labels", "evaluate", model, bare);
        assertTrue(Cli.piping("1,2,9\n", "evaluate", model, "-").err().contains("not seen in training: 9"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void anOutputIsJudgedByTheFileThatItLeadsTo() throws IOException {
        Path other = Files.copy(data, folder.resolve("other.csv"));
        Cli.fails(
                2, "is not a model", "train", data, "-o", Files.createSymbolicLink(folder.resolve("link.json"), other));
        assertEquals(Files.readString(data), Files.readString(other));
        Path dangling = Files.createSymbolicLink(folder.resolve("dangling.json"), Path.of("new.png"));
        Cli.fails(2, "will not write over", "train", data, "-o", dangling, "--plot", folder.resolve("new.png"));
        Cli.succeeds("train", data, "--epochs", 5, "-o", dangling);
        assertTrue(Files.isSymbolicLink(dangling));
        assertEquals(Files.readString(model), Files.readString(folder.resolve("new.png")));
    }

    @Test
    void jsonEscapesEveryControlCharacter() throws IOException {
        String printed = Cli.piping("a,label\n1,é\u009b2J\n-1,x\u007fy\n", "train", "-", "--json")
                .out();
        assertTrue(printed.strip().chars().noneMatch(Character::isISOControl), printed);
        assertEquals(
                "é\u009b2J",
                new ObjectMapper().readTree(printed).at("/classes/1").asText());
    }

    @Test
    void fromMayReplaceItsOwnModel() throws IOException {
        Cli.succeeds("train", data, "--from", model, "-o", model, "--stream");
        assertEquals(10, Cli.json("inspect", model).get("epochs").asInt());
    }

    @Test
    void tuneSavesTheBestTrainedOnAllRows() throws IOException {
        JsonNode report =
                Cli.json("tune", data, "--grid", "margin=0,5", "--grid", "rule=classic,averaged", "-o", model);
        assertEquals(4, report.get("trials").size());
        Path again = folder.resolve("again.json");
        Cli.succeeds(
                "train",
                data,
                "--margin",
                report.at("/best/options/margin").asText(),
                "--rule",
                report.at("/best/options/rule").asText(),
                "-o",
                again);
        assertEquals(Files.readString(again), Files.readString(model));
    }

    @Test
    void labelsStayTextInTablesAndPictures() throws Exception {
        Files.writeString(data, "a,b,label\n0,1,=1+1\n1,0,\"<script>&, \"\"x\"\"\"\n0,2,=1+1\n-3,-3,-1\n");
        Cli.succeeds("train", data, "-o", model);
        assertEquals(
                "'=1+1\n\"<script>&, \"\"x\"\"\"\n'=1+1\n-1\n",
                Cli.succeeds("predict", model, data).out());
        Path picture = folder.resolve("regions.svg");
        Cli.succeeds("plot", model, data, "-o", picture);
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newInstance();
        parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
        Document svg = parsers.newDocumentBuilder().parse(picture.toFile());
        assertEquals(0, svg.getElementsByTagName("script").getLength());
        assertTrue(svg.getDocumentElement().getTextContent().contains("<script>&"));
    }

    @Test
    void everyKindOfPictureHasColour() throws IOException {
        Path picture = folder.resolve("picture.png");
        Path kernel = folder.resolve("kernel.json");
        for (Object[] call : new Object[][] {
            {"train", data, "--kernel", "rbf", "--validation", 0.2, "--plot", picture, "-o", kernel},
            {"plot", kernel, data, "-o", picture},
            {"plot", kernel, "-o", picture},
            {"plot", model, "-o", picture},
            {"plot", model, "--image-width", 2, "-o", picture}
        }) {
            Files.deleteIfExists(picture);
            Cli.succeeds(call);
            BufferedImage image = ImageIO.read(picture.toFile());
            int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
            assertTrue(
                    Arrays.stream(pixels)
                                    .filter(rgb -> Math.abs((rgb & 0xFF) - ((rgb >> 16) & 0xFF)) > 100)
                                    .count()
                            > 500,
                    Arrays.toString(call));
        }
    }

    @Test
    void theClassicExperimentIsTheSameFromCsvAndLibsvm() throws IOException {
        for (boolean csv : new boolean[] {true, false}) {
            JsonNode report = Cli.json(
                    "train",
                    export("train", csv),
                    "--test",
                    export("t10k", csv),
                    "--positive",
                    "5,6,7,8,9",
                    "--scale",
                    255,
                    "--rule",
                    "classic",
                    "--no-shuffle",
                    "--rate",
                    "0.0001",
                    "--epochs",
                    30);
            assertEquals(11016, report.at("/mistakes/29").asInt());
            assertEquals(8172, report.at("/test/correct").asInt());
        }
    }

    private Path export(String split, boolean csv) throws IOException {
        Dataset mnist = Fixtures.mnist(split);
        Path path = folder.resolve(split);
        try (Writer out = Files.newBufferedWriter(path)) {
            for (int row = 0; row < mnist.size(); row++) {
                StringBuilder line = new StringBuilder(mnist.labelNames().get(mnist.labelCode(row)));
                float[] pixels = mnist.row(row);
                for (int j = 0; j < pixels.length; j++) {
                    if (csv || pixels[j] != 0) {
                        (csv ? line.append(',') : line.append(' ').append(j + 1).append(':')).append((int) pixels[j]);
                    }
                }
                out.append(line).append('\n');
            }
        }
        return path;
    }
}
