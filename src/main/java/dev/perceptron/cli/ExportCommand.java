package dev.perceptron.cli;

import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.OptionException;
import dev.perceptron.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The {@code export} command: writes a linear model as an ONNX file. */
final class ExportCommand {
    static final List<Flag> FLAGS = List.of(new Flag(Flag.OUTPUT, "FILE", "the .onnx file (required)"), Flag.FORCE);

    private ExportCommand() {}

    static void run(Arguments arguments, Console console) throws IOException {
        CommandFiles files = new CommandFiles(arguments, console);
        Path model = files.input(arguments.operands().get(0));
        Path output = files.output(Flag.OUTPUT, FileKind.ONNX);
        if (output == null || !output.toString().toLowerCase(Locale.ROOT).endsWith(".onnx")) {
            throw new OptionException("export needs -o FILE.onnx");
        }
        OnnxExport.save(ModelFile.load(model), output);
        console.note("saved " + output);
    }
}
