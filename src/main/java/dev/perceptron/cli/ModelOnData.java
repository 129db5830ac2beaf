package dev.perceptron.cli;

import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import java.io.IOException;
import java.nio.file.Path;

/** The operands {@code MODEL DATA}, with the options that say how to run the one on the other. */
record ModelOnData(Model model, DataFile file, Options how, FastPath fastPath) {
    static ModelOnData open(Arguments arguments, Console console) throws IOException {
        Options how = arguments.how();
        String data = arguments.operands().get(1);
        DataFile file = DataOperand.described(data, arguments, console);
        Model model = ModelFile.load(Path.of(arguments.operands().get(0)));
        return new ModelOnData(model, file, how, new FastPath(how));
    }
}
