package dev.perceptron.cli;

import dev.perceptron.files.AtomicFile;
import dev.perceptron.learn.OptionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks output files before the work starts: each can be written, and is not one of the command's other files. */
final class Outputs {
    private final List<Path> taken = new ArrayList<>();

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
        if (name == null) {
            return null;
        }
        if (name.isEmpty() || name.equals("-")) {
            throw new OptionException("an output needs a file name, not '" + name + "'");
        }
        Path path = Path.of(name);
        for (Path other : taken) {
            boolean bothExist = Files.exists(path) && Files.exists(other);
            if (bothExist
                    ? Files.isSameFile(path, other)
                    : path.toAbsolutePath()
                            .normalize()
                            .equals(other.toAbsolutePath().normalize())) {
                throw new OptionException(
                        "will not write over " + name + ", which this command also uses; choose another name");
            }
        }
        if (path.toFile().length() > 0
                && name.toLowerCase(Locale.ROOT).matches(".*(\\.(csv|tsv|svm|libsvm)|-ubyte)(\\.gz|\\.bz2)?")) {
            throw new OptionException("will not write over " + name + ", which looks like data; choose another name");
        }
        AtomicFile.checkWritable(path);
        taken.add(path);
        return path;
    }

    @Nullable
    Path claimPicture(@Nullable String name) throws IOException {
        if (name != null
                && !name.toLowerCase(Locale.ROOT).endsWith(".png")
                && !name.toLowerCase(Locale.ROOT).endsWith(".svg")) {
            throw new OptionException("a picture's name must end in .png or .svg, not '" + name + "'");
        }
        return claim(name);
    }
}
