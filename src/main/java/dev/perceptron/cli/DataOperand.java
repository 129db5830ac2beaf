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

/** Turns DATA and the flags that describe it into a {@link DataFile}. */
final class DataOperand {
    static final String STANDARD_INPUT = "-";

    private DataOperand() {}

    /** Returns the data that the flags describe. */
    static DataFile described(String operand, Arguments arguments, Console console) {
        DataFile file = plain(operand, arguments.value("labels"), arguments, console);
        String label = arguments.value("label");
        file = label == null ? file : file.label(label);
        file = arguments.has("header") ? file.header(isYes("header", arguments)) : file;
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

    /** Returns data whose columns a model will settle; only the encoding, the quotes and the order of dates carry over. */
    static DataFile plain(String operand, @Nullable String labels, Arguments arguments, Console console) {
        DataFile file =
                switch (operand) {
                    case STANDARD_INPUT -> DataFile.of("standard input", () -> console.in);
                    case "mnist:train" -> mnist(operand, "train");
                    case "mnist:test" -> mnist(operand, "t10k");
                    default -> DataFile.of(Path.of(operand));
                };
        file = labels == null ? file : file.labels(DataFile.of(Path.of(labels)));
        String encoding = arguments.value("encoding");
        file = encoding == null ? file : file.encoding(charset(encoding));
        file = arguments.has("quotes") ? file.quotes(isYes("quotes", arguments)) : file;
        file = arguments.has("dates") ? file.dates(dateOrder(String.valueOf(arguments.value("dates")))) : file;
        String threads = Options.defaults()
                .with(Option.THREADS, Objects.requireNonNullElse(arguments.value("threads"), "auto"))
                .get(Option.THREADS);
        file = threads.equals("auto") ? file : file.threads(Integer.parseInt(threads));
        return file.onProgress(rows -> {
            if (console.wantsProgress()) {
                console.progress("reading " + operand + ": " + rows + " rows");
            }
        });
    }

    /** Returns whether data seems, by its name, to be a large array or compressed file. One thread reads those. */
    static boolean leavesCoresIdle(String operand) {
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
