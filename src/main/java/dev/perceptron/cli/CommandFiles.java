package dev.perceptron.cli;

import dev.perceptron.files.AtomicFile;
import dev.perceptron.files.DataFile;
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
 * The files that a command reads and writes. The command names its inputs here, and then its outputs, before the work
 * starts. Each output must be writable, and must differ from every file named before it. Unless {@code --force} is
 * given, an existing file must also be empty or of the same {@link FileKind}.
 */
final class CommandFiles {
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final List<Path> pathsInUse = new ArrayList<>();
    private final List<DataFile> dataFiles = new ArrayList<>();
    private final Arguments arguments;
    private final Console console;

    CommandFiles(Arguments arguments, Console console) {
        this.arguments = arguments;
        this.console = console;
    }

    /** Returns the path of an input, which no later output may overwrite. */
    Path input(String name) {
        Path path = Path.of(name);
        pathsInUse.add(path);
        return path;
    }

    /** Returns the data of a DATA operand, with all reading flags applied. */
    DataFile data(String operand) {
        return protect(operand, DataOperand.withColumnFlags(operand, arguments, console));
    }

    /** Returns the data of {@code --test}, whose columns are determined by the training data. */
    DataFile testData(String operand) {
        return protect(
                operand, DataOperand.withoutColumnFlags(operand, arguments.value("test-labels"), arguments, console));
    }

    private DataFile protect(String operand, DataFile file) {
        if (operand.equals(DataOperand.STANDARD_INPUT)) {
            // The shell may have redirected a file to standard input.
            pathsInUse.add(Path.of("/dev/stdin"));
        }
        dataFiles.add(file);
        return file;
    }

    /** Checks and reserves the output path that a flag names, and returns it. Returns null if the flag is absent. */
    @Nullable
    Path output(String flag, FileKind kind) throws IOException {
        String name = arguments.value(flag);
        if (name == null) {
            return null;
        }
        if (name.isEmpty() || name.startsWith("-")) {
            throw new OptionException("an output needs a file name, not '" + name + "'");
        }
        Path path = Path.of(name);
        // Finding a data file's label file takes a look at the disk, so it is left until there is an output.
        for (DataFile file : dataFiles) {
            pathsInUse.addAll(file.paths());
        }
        for (Path used : pathsInUse) {
            if (isSameFile(path, used)) {
                throw new OptionException(
                        "will not write over " + name + ", which this command also uses; choose another name");
            }
        }
        // Only a regular file can lose content. A device, a pipe or a descriptor such as /dev/stdout is appended to.
        Path target = AtomicFile.destination(path);
        boolean holdsContent = Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS) && Files.size(target) > 0;
        if (holdsContent && !arguments.has(Flag.FORCE) && !kind.includes(target)) {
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

    /** Like {@link #output}, but also checks the extension, and that a font is available. */
    @Nullable
    Path picture(String flag) throws IOException {
        String name = arguments.value(flag);
        if (name != null) {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            if (!lowerCase.endsWith(".png") && !lowerCase.endsWith(".svg")) {
                throw new OptionException("a picture's name must end in .png or .svg, not '" + name + "'");
            }
            Fonts.require();
        }
        return output(flag, FileKind.PICTURE);
    }
}
