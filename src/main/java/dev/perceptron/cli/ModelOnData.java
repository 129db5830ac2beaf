package dev.perceptron.cli;

import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The inputs that {@code evaluate} and {@code predict} share: the model, with any {@code --threshold} applied, the data
 * file, and the speed options.
 */
record ModelOnData(Model model, DataFile file, Options speedOptions, FastPath fastPath) {
    /** The maximum number of scores, rows times planes, in one batch. */
    static final int BATCH_SCORES = 1 << 20;

    static ModelOnData open(Arguments arguments, Console console) throws IOException {
        Options speedOptions = arguments.speedOptions();
        String data = arguments.operands().get(1);
        DataFile file = DataOperand.withColumnFlags(data, arguments, console);
        Model model = ModelFile.load(Path.of(arguments.operands().get(0)));
        Thresholds.Setting threshold = Thresholds.Setting.parse(arguments);
        return new ModelOnData(
                threshold == null ? model : threshold.applyTo(model), file, speedOptions, new FastPath(speedOptions));
    }

    /** Returns an {@link Outputs} that refuses to overwrite the model or the data. */
    Outputs outputs(Arguments arguments, Console console) throws IOException {
        return new Outputs(arguments, console)
                .protectStandardInput(arguments.operands().get(1))
                .protect(Path.of(arguments.operands().get(0)))
                .protect(file.paths());
    }
}
