package dev.perceptron.cli;

import dev.perceptron.files.DataFile;
import dev.perceptron.learn.OptionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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
        String header = arguments.value("header");
        if (header != null && !header.equals("yes") && !header.equals("no")) {
            throw new OptionException("--header must be yes or no, not '" + header + "'");
        }
        file = header == null ? file : file.header(header.equals("yes"));
        return file.ignore(arguments.items("ignore")).text(arguments.items("text"));
    }

    /** Returns data whose columns a model will settle; only the encoding carries over. */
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
        return file.onProgress(rows -> {
            if (console.wantsProgress()) {
                console.progress("reading " + operand + ": " + rows + " rows");
            }
        });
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
