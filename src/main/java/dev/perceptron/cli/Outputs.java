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
 * Checks a command's output paths before the work starts. Each must be writable, and must differ from the command's
 * inputs and other outputs. Unless {@code --force} is given, an existing file must also be empty or of the same
 * {@link FileKind}.
 */
final class Outputs {
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final List<Path> pathsInUse = new ArrayList<>();
    private final Console console;
    private final boolean isForced;

    Outputs(Arguments arguments, Console console) {
        this.console = console;
        isForced = arguments.has(Flag.FORCE);
    }

    /** Marks files as inputs, which no output may overwrite. */
    Outputs protect(List<Path> inputs) {
        pathsInUse.addAll(inputs);
        return this;
    }

    Outputs protect(Path input) {
        return protect(List.of(input));
    }

    /** If the operand is "-", protects the file that the shell may have redirected to standard input. */
    Outputs protectStandardInput(@Nullable String operand) {
        return DataOperand.STANDARD_INPUT.equals(operand) ? protect(Path.of("/dev/stdin")) : this;
    }

    /** Checks and reserves an output path, and returns it. Returns null if {@code name} is null. */
    @Nullable
    Path claim(@Nullable String name, FileKind kind) throws IOException {
        if (name == null) {
            return null;
        }
        if (name.isEmpty() || name.startsWith("-")) {
            throw new OptionException("an output needs a file name, not '" + name + "'");
        }
        Path path = Path.of(name);
        for (Path used : pathsInUse) {
            if (isSameFile(path, used)) {
                throw new OptionException(
                        "will not write over " + name + ", which this command also uses; choose another name");
            }
        }
        // Only a regular file can lose content. A device, a pipe or a descriptor such as /dev/stdout is appended to.
        Path target = AtomicFile.destination(path);
        boolean holdsContent = Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS) && Files.size(target) > 0;
        if (holdsContent && !isForced && !kind.includes(target)) {
            throw new OptionException("will not write over " + name + ", which is not " + kind.name()
                    + "; choose another name, or give --force");
        }
        AtomicFile.checkWritable(path);
        if (isSameFile(path, STANDARD_OUTPUT) && !isSameFile(path, Path.of("/dev/null"))) {
            console.redirectResultsToStandardError();
        }
        pathsInUse.add(path);
        return path;
    }

    private static boolean isSameFile(Path first, Path second) throws IOException {
        return (Files.exists(first) && Files.exists(second))
                ? Files.isSameFile(first, second)
                : AtomicFile.destination(first).equals(AtomicFile.destination(second));
    }

    /** Like {@link #claim}, but also checks the extension, and that a font is available. */
    @Nullable
    Path claimPicture(@Nullable String name) throws IOException {
        if (name != null) {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            if (!lowerCase.endsWith(".png") && !lowerCase.endsWith(".svg")) {
                throw new OptionException("a picture's name must end in .png or .svg, not '" + name + "'");
            }
            Fonts.require();
        }
        return claim(name, FileKind.PICTURE);
    }
}
