package dev.perceptron.cli;

import dev.perceptron.files.AtomicFile;
import dev.perceptron.learn.OptionException;
import dev.perceptron.plot.Fonts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Checks output files before the work starts. Each can be written, is not one of the command's other files, and replaces only an empty
 * file or one of its own kind, unless {@code --force} is given.
 */
final class Outputs {
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final List<Path> taken = new ArrayList<>();
    private final Console console;

    private final boolean isForced;

    Outputs(Arguments arguments, Console console) {
        this.console = console;
        isForced = arguments.has(Flag.FORCE.name());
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

    /** Returns the path of an output of this kind, or null if no name was given. */
    @Nullable
    Path claim(@Nullable String name, FileKind kind) throws IOException {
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
        // A device, a pipe or a descriptor such as /dev/stdout is appended to, so it loses nothing.
        Path target = AtomicFile.destination(path);
        boolean holdsContent = Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS) && Files.size(target) > 0;
        if (holdsContent && !isForced && !kind.includes(target)) {
            throw new OptionException("will not write over " + name + ", which is not " + kind.name()
                    + "; choose another name, or give --force");
        }
        AtomicFile.checkWritable(path);
        if (isSameFile(path, STANDARD_OUTPUT) && !isSameFile(path, Path.of("/dev/null"))) {
            console.leaveStandardOutput();
        }
        taken.add(path);
        return path;
    }

    private static boolean isSameFile(Path first, Path second) throws IOException {
        return (Files.exists(first) && Files.exists(second))
                ? Files.isSameFile(first, second)
                : AtomicFile.destination(first).equals(AtomicFile.destination(second));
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
        return claim(name, FileKind.PICTURE);
    }
}
