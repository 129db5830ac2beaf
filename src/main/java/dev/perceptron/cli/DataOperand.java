package dev.perceptron.cli;

import dev.perceptron.data.Columns;
import dev.perceptron.files.DataFile;
import dev.perceptron.learn.Option;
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
            file = file.header(arguments.oneOf("header", "yes", "no").equals("yes"));
        }
        return file.ignore(arguments.items("ignore"))
                .text(arguments.items("text"))
                .numbers(arguments.items("numbers"))
                .words(arguments.items("words"));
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
            try {
                file = file.encoding(Charset.forName(encoding));
            } catch (IllegalArgumentException unknown) {
                throw arguments.invalid("encoding", "an encoding such as UTF-8 or windows-1252");
            }
        }
        if (arguments.has("quotes")) {
            file = file.quotes(arguments.oneOf("quotes", "yes", "no").equals("yes"));
        }
        if (arguments.has("dates")) {
            boolean isDayFirst =
                    arguments.oneOf("dates", "day-first", "month-first").equals("day-first");
            file = file.dates(isDayFirst ? Columns.DateOrder.DAY_FIRST : Columns.DateOrder.MONTH_FIRST);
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
