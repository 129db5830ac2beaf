package dev.perceptron.gate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.io.file.PathUtils;

/**
 * The regression gate, {@code bench/compare}. It compares the working tree with a git revision, or two saved result
 * files. The exit code is 1 for a regression, 3 for a possible one, 2 if nothing could be compared, and otherwise 0.
 */
public final class Compare {
    private static final String USAGE =
            """
            usage: bench/compare REV [REGEX] [-p NAME=VALUE]... [--rounds N] [--minutes M] [--slowdown PERCENT]
                   bench/compare OLD.json NEW.json [--slowdown PERCENT]""";

    private static final String DEFAULT_SET =
            "ClassicEpoch.vector|tenClassesAveraged|OtherEpochs.sparse|Readers|Prediction.linear|ColdRun"
                    + "|PlainArrays.classes|Tables.readCsv|Tables.rawRecord|FreeText.readAndTrain";

    private Compare() {}

    public static void main(String[] args) {
        try {
            Options options = new Options()
                    .addOption("p", true, "a JMH parameter")
                    .addOption(null, "rounds", true, "the most forks per side")
                    .addOption(null, "minutes", true, "the time after which no further round starts")
                    .addOption(null, "slowdown", true, "the smallest slowdown that counts");
            CommandLine line = new DefaultParser().parse(options, args);
            List<String> operands = line.getArgList();
            double slowdown = Double.parseDouble(line.getOptionValue("slowdown", "10")) / 100;
            if (operands.isEmpty() || operands.size() > 2 || !(slowdown >= 0)) {
                throw new ParseException("wrong call");
            }
            boolean isSaved = operands.size() == 2 && operands.get(0).endsWith(".json");
            Comparison comparison = isSaved
                    ? compareFiles(Path.of(operands.get(0)), Path.of(operands.get(1)), slowdown)
                    : compareWithRevision(line, slowdown);
            System.out.println(comparison.markdown());
            System.exit(comparison.exitCode());
        } catch (ParseException | NumberFormatException e) {
            System.err.println(e.getMessage() + "\n" + USAGE);
            System.exit(Verdict.NOT_COMPARED);
        } catch (IOException | RuntimeException e) {
            System.err.println("cannot compare: " + e);
            System.exit(Verdict.NOT_COMPARED);
        }
    }

    private static Comparison compareFiles(Path oldFile, Path newFile, double slowdown) throws IOException {
        JmhFile before = JmhFile.read(oldFile);
        JmhFile after = JmhFile.read(newFile);
        differences(before, Recording.beside(oldFile), after, Recording.beside(newFile))
                .forEach(difference -> System.out.println(difference + "\n"));
        return new Comparison(before.benchmarks(), after.benchmarks(), new Verdict.Rules(slowdown, false));
    }

    /** Returns warnings if the two results come from different JDKs or machines, or if a machine is unknown. */
    static List<String> differences(
            JmhFile before, Optional<Recording> oldRecording, JmhFile after, Optional<Recording> newRecording) {
        List<String> differences = new ArrayList<>();
        if (!before.jvm().equals(after.jvm())) {
            differences.add("The JDKs differ: " + before.jvm() + ", then " + after.jvm() + ".");
        }
        if (oldRecording.isEmpty() || newRecording.isEmpty()) {
            differences.add("The machines may differ: there is no " + Recording.FILE + " beside each file.");
        } else {
            String oldHardware = oldRecording.orElseThrow().machine().hardware();
            String newHardware = newRecording.orElseThrow().machine().hardware();
            if (!oldHardware.equals(newHardware)) {
                differences.add("The machines differ: " + oldHardware + "; then " + newHardware + ".");
            }
        }
        return differences;
    }

    /**
     * Benchmarks a revision and the working tree. Each round runs one fork of every benchmark on both sides, back to
     * back, and the side that goes first alternates between rounds.
     */
    private static Comparison compareWithRevision(CommandLine line, double slowdown) throws IOException {
        List<String> operands = line.getArgList();
        String regex = operands.size() > 1 ? operands.get(1) : DEFAULT_SET;
        int rounds = Integer.parseInt(line.getOptionValue("rounds", "12"));
        Instant deadline =
                Instant.now().plusSeconds((long) (60 * Double.parseDouble(line.getOptionValue("minutes", "14"))));
        List<String> settings = new ArrayList<>(List.of("-f", "1"));
        if (line.hasOption("p")) {
            for (String parameter : line.getOptionValues("p")) {
                settings.addAll(List.of("-p", parameter));
            }
        }
        Path scratch = Files.createTempDirectory("perceptron-compare");
        try {
            List<Side> sides = List.of(
                    new Side(Build.of(operands.get(0), scratch), regex), new Side(new Build(Shell.HERE), regex));
            List<String> names = sides.stream()
                    .flatMap(side -> side.names.stream())
                    .distinct()
                    .toList();
            // Only the round limit and the deadline stop this loop. Stopping as soon as a result looks significant
            // would invalidate the confidence intervals.
            for (int round = 0; round < rounds; round++) {
                System.err.println("round " + (round + 1) + " of at most " + rounds);
                Instant start = Instant.now();
                for (String name : names) {
                    sides.get(round % 2).fork(name, settings, scratch);
                    sides.get(1 - round % 2).fork(name, settings, scratch);
                }
                Instant end = Instant.now();
                Instant expectedNextEnd = end.plus(Duration.between(start, end));
                if (!expectedNextEnd.isBefore(deadline)) {
                    break;
                }
            }
            return new Comparison(sides.get(0).samples, sides.get(1).samples, new Verdict.Rules(slowdown, true));
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
    }

    /** One of the two builds being compared, with the samples collected from it so far. */
    private static final class Side {
        final List<String> names;
        final Map<String, Samples> samples = new LinkedHashMap<>();
        private final Build build;

        Side(Build build, String regex) throws IOException {
            this.build = build;
            names = build.benchmarks(regex);
        }

        /** Runs one fork of a benchmark and adds its samples. Does nothing if this build lacks the benchmark. */
        void fork(String name, List<String> settings, Path scratch) throws IOException {
            if (names.contains(name)) {
                List<String> arguments = new ArrayList<>(settings);
                arguments.add(Pattern.quote(name) + "$");
                build.measure(arguments, scratch.resolve("fork.json"))
                        .benchmarks()
                        .forEach((key, more) -> samples.merge(key, more, Samples::plus));
            }
        }
    }
}
