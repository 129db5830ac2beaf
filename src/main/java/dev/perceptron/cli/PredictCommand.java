package dev.perceptron.cli;

import dev.perceptron.files.AtomicFile;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** The {@code predict} command: writes a line of CSV for each input row, one batch at a time. */
final class PredictCommand {
    static final List<Flag> FLAGS = Flag.withDataAndOptions(
            false,
            new Flag(Flag.OUTPUT, "FILE", "write to a file, and not to standard output"),
            new Flag("keep", "NAME,...", "write a header, and these columns before the class"),
            new Flag("scores", "", "follow the class with its scores: one for two classes, else one per class"),
            new Flag("probabilities", "", "follow the class with one probability per class"),
            new Flag(
                    "explain",
                    "N",
                    "then give the closest rival, the base, the N columns or words that weighed most, and any unseen values"),
            Flag.THRESHOLD);

    private PredictCommand() {}

    static void run(Arguments arguments, Console console) throws IOException {
        Options speedOptions = arguments.speedOptions();
        CommandFiles files = new CommandFiles(arguments, console);
        DataFile file = files.data(arguments.operands().get(1));
        Model model = Thresholds.apply(
                arguments, ModelFile.load(files.input(arguments.operands().get(0))));
        FastPath fastPath = new FastPath(speedOptions);
        Answers answers = new Answers(model, speedOptions, arguments);
        Path output = files.output(Flag.OUTPUT, answers.kind());
        if (output == null) {
            console.notes(answers.write(file, text -> {
                console.print(text);
                console.flush();
            }));
        } else {
            AtomicFile.write(output, out -> console.notes(answers.write(file, text -> write(text, out, output))));
            console.note("saved " + output);
        }
        fastPath.report(console);
    }

    private static void write(String text, OutputStream out, Path path) {
        try {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(path + ": " + e.getMessage(), e);
        }
    }
}
