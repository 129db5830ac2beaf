package dev.perceptron.cli;

import dev.perceptron.files.AtomicFile;
import dev.perceptron.learn.OptionException;
import dev.perceptron.plot.Fonts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Checks output files before the work starts: each can be written, and is not one of the command's other files. */
final class Outputs {
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final List<Path> taken = new ArrayList<>();
    private final Console console;

    Outputs(Console console) {
        this.console = console;
    }

    /** Marks files as inputs. */
    Outputs protect(List<Path> inputs) {
        taken.addAll(inputs);
        return this;
    }

    /** Marks the file that a shell may have put on standard input, if the data is read from there. */
    Outputs protectStandardInput(@Nullable String operand) {
        return DataOperand.STANDARD_INPUT.equals(operand) ? protect(List.of(Path.of("/dev/stdin"))) : this;
    }

    @Nullable
    Path claim(@Nullable String name) throws IOException {
        return claim(name, line -> false);
    }

    /** A file that is named like data may be replaced only if its first line shows it to be an earlier output. */
    @Nullable
    Path claim(@Nullable String name, Predicate<String> isOutput) throws IOException {
        if (name == null) {
            return null;
        }
        if (name.isEmpty() || name.startsWith("-")) {
            throw new OptionException("an output needs a file name, not '" + name + "'");
        }
        Path path = Path.of(name);
        for (Path other : taken) {
            if (isSameFile(path, other)) {
                throw new OptionException(
                        "will not write over " + name + ", which this command also uses; choose another name");
            }
        }
        if (path.toFile().length() > 0
                && (isNamedLikeData(path) || isNamedLikeData(path.toRealPath()))
                && !isOutput.test(firstLine(path))) {
            throw new OptionException("will not write over " + name + ", which looks like data; choose another name");
        }
        AtomicFile.checkWritable(path);
        if (isSameFile(path, STANDARD_OUTPUT) && !isSameFile(path, Path.of("/dev/null"))) {
            console.leaveStandardOutput();
        }
        taken.add(path);
        return path;
    }

    private static String firstLine(Path path) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(1 << 20), StandardCharsets.UTF_8)
                    .lines()
                    .findFirst()
                    .orElse("");
        }
    }

    private static boolean isSameFile(Path first, Path second) throws IOException {
        return (Files.exists(first) && Files.exists(second))
                ? Files.isSameFile(first, second)
                : AtomicFile.destination(first).equals(AtomicFile.destination(second));
    }

    private static boolean isNamedLikeData(Path path) {
        return path.toString()
                .toLowerCase(Locale.ROOT)
                .matches(".*(\\.(csv|tsv|svm|libsvm|data|arff|npy)|-ubyte)(\\.gz|\\.bz2)?");
    }

    @Nullable
    Path claimPicture(@Nullable String name) throws IOException {
        if (name != null
                && !name.toLowerCase(Locale.ROOT).endsWith(".png")
                && !name.toLowerCase(Locale.ROOT).endsWith(".svg")) {
            throw new OptionException("a picture's name must end in .png or .svg, not '" + name + "'");
        }
        if (name != null) {
            Fonts.require();
        }
        return claim(name);
    }
}
