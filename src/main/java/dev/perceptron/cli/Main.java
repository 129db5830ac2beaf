package dev.perceptron.cli;

import dev.perceptron.learn.OptionException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of the command line. It runs the named command, and reports a failure as one line and an exit code.
 */
public final class Main {
    private static final int FAILURE = 1;
    private static final int USAGE_ERROR = 2;

    private Main() {}

    /** Runs a command and exits. */
    public static void main(String[] args) throws IOException, InterruptedException {
        System.setProperty("java.awt.headless", "true");
        VectorModule.load();
        String rehearsal = System.getProperty(Rehearsal.PROPERTY);
        if (rehearsal != null) {
            for (List<String> command : Rehearsal.commands(Path.of(rehearsal))) {
                runOnStandardStreams(command.toArray(new String[0]));
            }
            Rehearsal.awaitIdleCompilers();
            System.exit(0);
        }
        System.exit(runOnStandardStreams(args));
    }

    private static int runOnStandardStreams(String[] args) {
        return run(
                args,
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                true);
    }

    /** Runs a command on the given streams, and returns its exit code. */
    static int run(String[] args, InputStream in, OutputStream out, OutputStream err, boolean mayBeTerminal) {
        Console console = new Console(in, out, err, mayBeTerminal);
        try {
            try {
                dispatch(List.of(args), console);
            } finally {
                console.flush();
            }
            return 0;
        } catch (OptionException e) {
            return fail(console, e.getMessage(), USAGE_ERROR);
        } catch (UncheckedIOException | IOException | IllegalArgumentException e) {
            // Print nothing for a broken pipe: the reader, such as `head`, has stopped on purpose.
            return console.isPipeClosed() ? FAILURE : fail(console, e.getMessage(), FAILURE);
        } catch (OutOfMemoryError e) {
            long heap = Runtime.getRuntime().maxMemory() >> 20;
            // Suggest --stream only where it can help: train was called without a flag that needs the rows in memory,
            // and the stack trace does not point at the model, the header or the categories, which --stream keeps in
            // memory too.
            boolean couldStream = args.length > 0
                    && args[0].equals("train")
                    && Stream.of(args)
                            .noneMatch(word -> word.matches(
                                    "--(stream|kernel|validation|trace|calibrate|threshold|plot-updates)(=.*)?"))
                    && !Arrays.toString(e.getStackTrace())
                            .matches(".*(Weights|UpdateSums|ModelReader|CsvHead|Categories).*");
            return fail(
                    console,
                    "out of memory (" + e.getMessage() + "; the heap is " + heap
                            + " MiB): give java a larger heap with -Xmx"
                            + (couldStream ? ", or train a linear model from disk with --stream" : ""),
                    FAILURE);
        }
    }

    private static int fail(Console console, @Nullable String message, int code) {
        console.note("error: " + message);
        return code;
    }

    private static void dispatch(List<String> args, Console console) throws IOException {
        String first = args.isEmpty() ? "" : args.get(0);
        if (first.equals("--version")) {
            console.println("perceptron " + Main.class.getPackage().getImplementationVersion());
        } else if (first.equals("help") && args.size() > 1) {
            Help.print(Command.of(args.get(1)), console);
        } else if (List.of("help", "--help", "-h").contains(first)) {
            Help.printOverview(console);
        } else if (args.isEmpty() || first.startsWith("-")) {
            ClassicExperiment.run(args, console);
        } else {
            Command command = Command.of(first);
            List<String> rest = args.subList(1, args.size());
            if (rest.contains("--help") || rest.contains("-h")) {
                Help.print(command, console);
            } else {
                command.run(command.parse(rest), console);
            }
        }
    }
}
