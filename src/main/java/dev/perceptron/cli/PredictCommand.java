package dev.perceptron.cli;

import dev.perceptron.files.AtomicFile;
import dev.perceptron.learn.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The {@code predict} command: writes a line of CSV for each input row, one batch at a time. */
final class PredictCommand implements Command {
    @Override
    public List<Flag> flags() {
        return Flag.withDataAndOptions(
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
    }

    @Override
    public List<String> examples() {
        return List.of(
                "predict model.json new.csv",
                "predict model.json test.csv --keep id -o submission.csv",
                "predict model.json - --scores < new.csv > answers.csv");
    }

    @Override
    public void run(Arguments arguments, Console console) throws IOException {
        ModelOnData job = ModelOnData.open(arguments, console);
        Answers answers = new Answers(job.model(), job.speedOptions(), arguments);
        Path output = job.outputs(arguments, console).claim(arguments.value(Flag.OUTPUT), answers.kind());
        if (output == null) {
            write(job, answers, console, text -> {
                console.print(text);
                console.flush();
            });
        } else {
            AtomicFile.write(
                    output,
                    out -> write(job, answers, console, text -> {
                        try {
                            out.write(text.getBytes(StandardCharsets.UTF_8));
                        } catch (IOException e) {
                            throw new UncheckedIOException(output + ": " + e.getMessage(), e);
                        }
                    }));
            console.note("saved " + output);
        }
        job.fastPath().report(console);
    }

    private static void write(ModelOnData job, Answers answers, Console console, Consumer<String> out)
            throws IOException {
        Model model = job.model();
        console.notes(answers.attachTo(job.file())
                .withoutLabels(model.classes().toArray(new String[0]))
                .forEachBatch(
                        model.columns(),
                        ModelOnData.BATCH_SCORES / model.planes(),
                        batch -> answers.write(batch, out)));
    }
}
