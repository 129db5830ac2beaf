package dev.perceptron.cli;

import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The operands {@code MODEL DATA}, with the options that say how to run the one on the other. */
record ModelOnData(Model model, DataFile file, Options speedOptions, FastPath fastPath) {
    /** The most scores that are held at once. */
    static final int BATCH_SCORES = 1 << 20;

    static ModelOnData open(Arguments arguments, Console console) throws IOException {
        Options speedOptions = arguments.speedOptions();
        String data = arguments.operands().get(1);
        DataFile file = DataOperand.described(data, arguments, console);
        Model model = ModelFile.load(Path.of(arguments.operands().get(0)));
        return new ModelOnData(
                Thresholds.Given.in(arguments).map(given -> given.setOn(model)).orElse(model),
                file,
                speedOptions,
                new FastPath(speedOptions));
    }

    /** Returns the guard that keeps outputs off the model and the data. */
    Outputs outputs(Arguments arguments, Console console) throws IOException {
        return new Outputs(arguments, console)
                .protectStandardInput(arguments.operands().get(1))
                .protect(List.of(Path.of(arguments.operands().get(0))))
                .protect(file.paths());
    }
}
