package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.files.DataFile;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a {@link DataFile} from a DATA operand and the flags that say how to read it. */
final class DataOperand {
    static final String STANDARD_INPUT = "-";

    private DataOperand() {}

    /** Returns the data file with all reading flags applied, including those for its header, label and columns. */
    static DataFile withColumnFlags(String operand, Arguments arguments, Console console) {
        DataFile file = withoutColumnFlags(operand, arguments.value("labels"), arguments, console);
        String label = arguments.value("label");
        if (label != null) {
            file = file.label(label);
        }
        if (arguments.has("header")) {
            file = file.header(isYes("header", arguments));
        }
        return file.ignore(arguments.items("ignore"))
                .text(arguments.items("text"))
                .numbers(arguments.items("numbers"))
                .words(arguments.items("words"));
    }

    private static boolean isYes(String flag, Arguments arguments) {
        String value = String.valueOf(arguments.value(flag));
        if (!value.equals("yes") && !value.equals("no")) {
            throw new OptionException("--" + flag + " must be yes or no, not '" + value + "'");
        }
        return value.equals("yes");
    }

    /**
     * Returns the data file with only {@code --encoding}, {@code --quotes}, {@code --dates} and {@code --threads}
     * applied. This suits {@code --test} data, whose columns are determined by the training data.
     *
     * @param labels the path of a separate label file, or null
     */
    static DataFile withoutColumnFlags(String operand, @Nullable String labels, Arguments arguments, Console console) {
        DataFile file =
                switch (operand) {
                    case STANDARD_INPUT -> DataFile.of("standard input", () -> console.in);
                    case "mnist:train" -> mnist(operand, "train");
                    case "mnist:test" -> mnist(operand, "t10k");
                    default -> DataFile.of(Path.of(operand));
                };
        if (labels != null) {
            file = file.labels(DataFile.of(Path.of(labels)));
        }
        String encoding = arguments.value("encoding");
        if (encoding != null) {
            file = file.encoding(charset(encoding));
        }
        if (arguments.has("quotes")) {
            file = file.quotes(isYes("quotes", arguments));
        }
        String dates = arguments.value("dates");
        if (dates != null) {
            file = file.dates(dateOrder(dates));
        }
        String threads = Options.defaults()
                .with(Option.THREADS, Objects.requireNonNullElse(arguments.value("threads"), "auto"))
                .get(Option.THREADS);
        if (!threads.equals("auto")) {
            file = file.threads(Integer.parseInt(threads));
        }
        return file.onProgress(rows -> {
            if (console.wantsProgress()) {
                console.progress("reading " + operand + ": " + rows + " rows");
            }
        });
    }

    /**
     * Returns whether the operand is the built-in MNIST or, by its name, a compressed or array file of at least 4 MiB.
     * One thread reads such data, which leaves a core free to warm up the vector routines.
     */
    static boolean isReadByOneThread(String operand) {
        return operand.startsWith("mnist:")
                || (operand.matches(".*(\\.gz|\\.bz2|\\.npy|-ubyte)") && new File(operand).length() >= 4 << 20);
    }

    private static Columns.DateOrder dateOrder(String value) {
        return switch (value) {
            case "day-first" -> Columns.DateOrder.DAY_FIRST;
            case "month-first" -> Columns.DateOrder.MONTH_FIRST;
            default -> throw new OptionException("--dates must be day-first or month-first, not '" + value + "'");
        };
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new OptionException(
                    "--encoding must be an encoding such as UTF-8 or windows-1252, not '" + name + "'");
        }
    }

    private static DataFile mnist(String name, String split) {
        DataFile labels = DataFile.of("the jar", () -> resource(split + "-labels-idx1-ubyte.gz"));
        return DataFile.of(name, () -> resource(split + "-images-idx3-ubyte.gz"))
                .labels(labels);
    }

    private static InputStream resource(String name) throws IOException {
        InputStream in = DataOperand.class.getResourceAsStream("mnist/" + name);
        if (in == null) {
            throw new NoSuchFileException(name);
        }
        return in;
    }
}
