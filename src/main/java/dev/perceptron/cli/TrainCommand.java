package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.files.DataFile;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Epoch;
import dev.perceptron.learn.Evaluation;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import dev.perceptron.learn.Training;
import dev.perceptron.learn.Update;
import dev.perceptron.plot.LearningCurve;
import dev.perceptron.plot.Regions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code train} command. It checks the flags, inputs and output paths before the first epoch, so that a mistake in
 * them does not waste a long training.
 */
final class TrainCommand {
    static final List<Flag> FLAGS = Flag.withDataAndOptions(
            true,
            new Flag(Flag.OUTPUT, "MODEL", "save the model, gzipped if the name ends in .gz"),
            new Flag("test", "DATA", "evaluate the model on this data"),
            new Flag("test-labels", "FILE", "the IDX label file of the test data"),
            new Flag("from", "MODEL", "go on from a linear model, with its columns, scale, options and calibration"),
            Flag.CALIBRATE,
            Flag.THRESHOLD,
            new Flag("stream", "", "train from a temporary file, in bounded memory"),
            new Flag("plot", "FILE", "draw the learning curve, to .png or .svg"),
            new Flag(
                    "plot-updates",
                    "FILE",
                    "for two features and two classes: draw the line after each of the first updates"),
            new Flag("trace", "", "print every update"),
            Flag.JSON);

    private static final int FEW_ROWS = 1000;

    private final Arguments arguments;
    private final Console console;
    private final DataFile file;
    private final @Nullable DataFile testFile;
    private final @Nullable Model startModel;
    private final Options options;
    private final @Nullable Path output;
    private final @Nullable Path curvePicture;
    private final List<Double> trainingAccuracies = new ArrayList<>();
    private final List<Double> heldOutAccuracies = new ArrayList<>();
    private final @Nullable Path updatesPicture;
    private final List<Update> updates = new ArrayList<>();
    private final Progress progress;
    private final Trace trace;
    private @Nullable TestData test;

    TrainCommand(Arguments arguments, Console console) throws IOException {
        this.arguments = arguments;
        this.console = console;
        String operand = arguments.operands().get(0);
        String testOperand = arguments.value("test");
        checkConflictingFlags(operand, testOperand);
        CommandFiles files = new CommandFiles(arguments, console);
        file = files.data(operand);
        testFile = testOperand == null ? null : files.testData(testOperand);
        String from = arguments.value("from");
        startModel = from == null ? null : ModelFile.load(Path.of(from));
        options = arguments.options(startModel == null ? Options.defaults() : startModel.options());
        trace = new Trace(options, console);

        output = files.output(Flag.OUTPUT, FileKind.MODEL);
        // The new model may overwrite the --from model, but a picture may not.
        if (from != null) {
            files.input(from);
        }
        curvePicture = files.picture("plot");
        updatesPicture = files.picture("plot-updates");
        progress = new Progress(console);
    }

    private void checkConflictingFlags(String operand, @Nullable String testOperand) {
        boolean testIsPiped = DataOperand.STANDARD_INPUT.equals(testOperand);
        if (testIsPiped && (operand.equals(testOperand) || (arguments.has("stream") && arguments.has("plot")))) {
            throw new OptionException("standard input can be read only once; give --test a file");
        }
        if (testOperand == null && arguments.has("test-labels")) {
            throw new OptionException("--test-labels needs --test");
        }
        if (arguments.has("trace") && (arguments.has(Flag.JSON) || arguments.has("stream"))) {
            throw new OptionException("--trace does not go with --json or --stream");
        }
    }

    void run() throws IOException {
        Trainer trainer = new Trainer(options).onProgress(progress::withinEpoch);
        if (startModel != null) {
            trainer = trainer.from(startModel);
        }
        if (updatesPicture != null || (arguments.has("trace") && trace.followsUpdates())) {
            trainer = trainer.onUpdate(this::afterUpdate);
        }
        if (arguments.has(Flag.CALIBRATE)) {
            trainer = trainer.calibrating();
        }
        Thresholds.Setting threshold = Thresholds.Setting.parse(arguments);
        if (threshold != null) {
            trainer = trainer.withThreshold(threshold.name(), threshold.probability());
        }
        FastPath fastPath = new FastPath(options);
        if (DataOperand.isReadByOneThread(arguments.operands().get(0))) {
            trainer.warmUp();
        }
        long loadStart = System.nanoTime();
        Columns columns = startModel == null ? null : startModel.columns();
        if (arguments.has("stream")) {
            trainer.checkStreaming();
            try (SpooledData data = columns == null ? file.spool() : file.spool(columns)) {
                train(trainer, data, loadStart);
            }
        } else {
            train(trainer, columns == null ? file.read() : file.read(columns), loadStart);
        }
        fastPath.report(console);
    }

    private void train(Trainer trainer, Data data, long loadStart) throws IOException {
        console.notes(data.notes());
        if (testFile != null) {
            test = new TestData(testFile, options, console);
            if (data instanceof Dataset) {
                test.load(data.columns());
            } else {
                testFile.checkReadable();
            }
        }
        if (updatesPicture != null
                && !(data instanceof Dataset points && Regions.suits(data.columns()) && Regions.suits(points))) {
            throw new IllegalArgumentException("--plot-updates needs data with two features");
        }
        long loaded = System.nanoTime();
        progress.start();
        // On a small data set the trainer may try two margins, and then repeats the better fit for any listener.
        // Such a fit is too short to show progress, so listen only if --trace or --plot needs the epochs.
        boolean needsListener = arguments.has("trace") || curvePicture != null || data.size() > FEW_ROWS;
        Training training = (needsListener ? trainer.onEpoch(this::afterEpoch) : trainer).run(data);
        long trained = System.nanoTime();
        if (startModel != null) {
            noteChanges(startModel, training);
        }
        if (output != null) {
            ModelFile.save(training.model(), output);
        }
        Evaluation testResult = test == null ? null : test.evaluateAndReport(training.model(), false);
        if (curvePicture != null) {
            String heldOutName = test == null ? "validation" : "test";
            LearningCurve.figure(trainingAccuracies, heldOutName, heldOutAccuracies)
                    .save(curvePicture);
        }
        if (updatesPicture != null) {
            Regions.updates(updates, (Dataset) data).save(updatesPicture);
        }
        TrainReport report =
                new TrainReport(training, data, testResult, (loaded - loadStart) / 1e9, (trained - loaded) / 1e9);
        report.print(arguments.has(Flag.JSON), console);
        if (output != null) {
            console.flush();
            console.note("saved " + output);
        }
    }

    /** Reports what {@code --from} changed besides the weights: new features, a restarted mean, the calibration. */
    private void noteChanges(Model before, Training training) {
        Model after = training.model();
        if (after.columns().width() > before.columns().width()) {
            console.note("the model has grown from " + before.columns().width() + " to "
                    + after.columns().width() + " features");
        }
        if (training.drifted()) {
            console.note(
                    "the rows have drifted from what the model had learned, so its mean starts anew from its last weights");
        }
        if (before.calibration().isPresent()) {
            double oldSlope = before.calibration().orElseThrow().slope();
            double newSlope = after.calibration().orElseThrow().slope();
            // A calibration that is kept has its slope halved when a model of two classes gains a third.
            boolean isKept = newSlope == oldSlope / (after.planes() > 1 && before.planes() == 1 ? 2 : 1);
            console.note(
                    isKept
                            ? "kept the calibration; a new one needs more rows, of every class, in memory"
                            : "calibrated the model again");
        }
    }

    private void afterUpdate(Update update) {
        if (arguments.has("trace")) {
            trace.afterUpdate(update);
        }
        if (updatesPicture != null && updates.size() < Regions.MAX_UPDATES) {
            updates.add(update);
        }
    }

    private void afterEpoch(Epoch epoch) {
        progress.afterEpoch(epoch);
        if (arguments.has("trace")) {
            trace.afterEpoch(epoch);
        }
        if (curvePicture != null) {
            if (test != null) {
                heldOutAccuracies.add(test.evaluate(epoch.model().get(), false).accuracy());
            } else {
                epoch.validationAccuracy().ifPresent(heldOutAccuracies::add);
            }
            trainingAccuracies.add(epoch.trainingAccuracy().getAsDouble());
        }
    }
}
