package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.KernelModel;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OptionException;
import dev.perceptron.plot.FeatureBars;
import dev.perceptron.plot.Figure;
import dev.perceptron.plot.Regions;
import dev.perceptron.plot.WeightImages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code plot} command. It draws decision regions if it is given data with two features. Otherwise it draws the
 * weights as images or bars, or the support vector counts of a kernel model.
 */
final class PlotCommand {
    static final List<Flag> FLAGS = Flag.withData(
            false,
            new Flag(Flag.OUTPUT, "FILE", "the picture, .png or .svg (required)"),
            new Flag("image-width", "N", "draw the weights as images N pixels wide (default: as the IDX file said)"));

    private PlotCommand() {}

    static void run(Arguments arguments, Console console) throws IOException {
        List<String> operands = arguments.operands();
        CommandFiles files = new CommandFiles(arguments, console);
        Path modelPath = files.input(operands.get(0));
        DataFile file = operands.size() < 2 ? null : files.data(operands.get(1));
        Path output = files.picture(Flag.OUTPUT);
        if (output == null) {
            throw new OptionException("plot needs -o FILE.png or -o FILE.svg");
        }
        Model model = ModelFile.load(modelPath);
        int imageWidth =
                arguments.count("image-width", model.columns() instanceof Columns.Dense dense ? dense.imageWidth() : 0);
        if (arguments.has("image-width")
                && (model.linearForm().isEmpty() || model.columns().width() % imageWidth != 0)) {
            throw new OptionException("--image-width needs a linear model, and must divide its "
                    + model.columns().width() + " features");
        }
        figure(model, file, imageWidth, console).save(output);
        console.note("saved " + output);
    }

    private static Figure figure(Model model, @Nullable DataFile file, int imageWidth, Console console)
            throws IOException {
        if (file != null && Regions.suits(model.columns())) {
            Dataset data = file.read(model.columns());
            console.notes(data.notes());
            if (Regions.suits(data)) {
                return Regions.figure(model, data);
            }
        }
        if (file != null) {
            file.checkReadable();
            console.note("points are drawn only for two features; this picture shows the model alone");
        } else if (Regions.suits(model.columns())) {
            console.note("give DATA after the model to see the points and the decision regions");
        }
        return model.linearForm()
                .map(linear -> imageWidth > 0 ? WeightImages.figure(linear, imageWidth) : FeatureBars.strongest(linear))
                .orElseGet(() -> FeatureBars.supportVectors((KernelModel) model));
    }
}
