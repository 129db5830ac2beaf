package dev.perceptron.internal.arrays;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.io.Input;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads IDX images and their label file side by side. */
public final class IdxReader {
    private IdxReader() {}

    /** Finds the label file under the names that MNIST, its mirrors, EMNIST and QMNIST use. */
    public static Optional<Path> labelsBeside(Path images) throws IOException {
        String name = String.valueOf(images.getFileName());
        int at = name.lastIndexOf("images");
        if (at < 0 || !Files.isRegularFile(images)) {
            return Optional.empty();
        }
        String prefix = name.substring(0, at) + "labels";
        Path twin = images.resolveSibling(
                prefix + name.substring(at + "images".length()).replace("idx3", "idx1"));
        if (Files.isRegularFile(twin)) {
            return Optional.of(twin);
        }
        Pattern known = Pattern.compile(Pattern.quote(prefix) + "[-._]idx[12]?([-._][a-z]+)?(\\.gz|\\.bz2)?");
        TreeSet<String> found = new TreeSet<>();
        try (DirectoryStream<Path> folder = Files.newDirectoryStream(images.resolveSibling("."))) {
            for (Path file : folder) {
                if (known.matcher(file.getFileName().toString()).matches() && Files.isRegularFile(file)) {
                    found.add(file.getFileName().toString());
                }
            }
        }
        return found.stream().findFirst().map(images::resolveSibling);
    }

    public static Columns read(Input imageInput, @Nullable Input labelInput, Reading reading) throws IOException {
        IdxFile images = new IdxFile(imageInput);
        IdxFile labels = labelInput == null ? null : new IdxFile(labelInput);
        check(images, labels, reading);
        Row row = new Row();
        Map<Double, Integer> codes = new HashMap<>();
        for (int item = 0; item < images.count(); item++) {
            if (images.holdsUnsignedBytes()) {
                images.next(row.startBytes(images.width));
            } else {
                images.next();
                float[] values = row.startFloats(images.width);
                for (int j = 0; j < images.width; j++) {
                    values[j] = (float) images.element(j);
                }
            }
            if (labels != null) {
                labels.next();
                double label = labels.element(0);
                Integer code = codes.get(label);
                if (code == null) {
                    code = reading.label(spell(label));
                    codes.put(label, code);
                }
                row.label = code;
            }
            reading.tick();
            reading.emit(row);
        }
        images.requireEnd();
        if (labels != null) {
            labels.requireEnd();
        }
        Columns own = new Columns.Dense(images.width, images.dimensions.length == 3 ? images.dimensions[2] : 0);
        Columns columns = reading.expected == null ? own : reading.expected;
        reading.finish(labels == null ? "IDX" : "IDX, labels from " + labels.name, columns);
        return columns;
    }

    private static void check(IdxFile images, @Nullable IdxFile labels, Reading reading) throws BadFileException {
        if (labels == null && reading.needsLabels()) {
            throw reading.bad(
                    images.dimensions.length == 1
                            ? "this IDX file has one dimension, as labels do; give the images, and their labels with `labels FILE`"
                            : "found no label file beside these IDX images; name it with `labels FILE`");
        }
        if (labels != null && labels.dimensions.length > 2) {
            throw new BadFileException(
                    labels.name, "a label file has one or two dimensions, not " + labels.dimensions.length);
        }
        if (labels != null && labels.count() != images.count()) {
            throw reading.bad("its header claims " + images.count() + " items, but that of " + labels.name + " "
                    + labels.count());
        }
        if (reading.expected != null && reading.expected.width() != images.width) {
            throw reading.bad("its items have " + images.width + " values, and the model has "
                    + reading.expected.width() + " features");
        }
    }

    private static String spell(double label) {
        return label == (double) (long) label
                ? Long.toString((long) label)
                : new BigDecimal(label, MathContext.DECIMAL32).toString();
    }
}
