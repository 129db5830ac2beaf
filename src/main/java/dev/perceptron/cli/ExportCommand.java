package dev.perceptron.cli;

import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.OptionException;
import dev.perceptron.onnx.OnnxExport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The {@code export} command: writes a linear model as an ONNX file. */
final class ExportCommand implements Command {
    @Override
    public List<Flag> flags() {
        return List.of(new Flag(Flag.OUTPUT, "FILE", "the .onnx file (required)"), Flag.FORCE);
    }

    @Override
    public List<String> examples() {
        return List.of("export model.json -o model.onnx");
    }

    @Override
    public void run(Arguments arguments, Console console) throws IOException {
        Path model = Path.of(arguments.operands().get(0));
        Path output = new Outputs(arguments, console).protect(model).claim(arguments.value(Flag.OUTPUT), FileKind.ONNX);
        if (output == null || !output.toString().toLowerCase(Locale.ROOT).endsWith(".onnx")) {
            throw new OptionException("export needs -o FILE.onnx");
        }
        OnnxExport.save(ModelFile.load(model), output);
        console.note("saved " + output);
    }
}
