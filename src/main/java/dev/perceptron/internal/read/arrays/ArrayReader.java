package dev.perceptron.internal.read.arrays;

import dev.perceptron.data.Columns;
import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.read.Input;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.rows.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reader of IDX and NumPy arrays. It reads the features and their separate label file in step. */
public final class ArrayReader {
    private static final int ITEMS_PER_REPORT = 256;

    private ArrayReader() {}

    public static boolean recognises(byte[] head) {
        return IdxFile.recognises(head) || NpyFile.recognises(head);
    }

    private static ArrayFile open(Input input) throws IOException {
        if (!recognises(input.head())) {
            new TextInput(input, null, ""); // throws a more specific error for an empty file, a web page and so on
            throw new BadFileException(input.name, "this is not an IDX or NumPy file");
        }
        return IdxFile.recognises(input.head()) ? IdxFile.open(input) : NpyFile.open(input);
    }

    /** Finds the label file under the names that MNIST, its mirrors, EMNIST and QMNIST use. */
    public static Optional<Path> labelsBeside(Path images) throws IOException {
        String name = String.valueOf(images.getFileName());
        int start = name.lastIndexOf("images");
        if (start < 0 || !Files.isRegularFile(images)) {
            return Optional.empty();
        }
        String prefix = name.substring(0, start) + "labels";
        Path sameName = images.resolveSibling(
                prefix + name.substring(start + "images".length()).replace("idx3", "idx1"));
        if (Files.isRegularFile(sameName)) {
            return Optional.of(sameName);
        }
        Pattern pattern = Pattern.compile(Pattern.quote(prefix) + "[-._]idx[12]?([-._][a-z]+)?(\\.gz|\\.bz2)?");
        try (Stream<Path> folder = Files.list(images.resolveSibling("."))) {
            return folder.map(file -> images.resolveSibling(file.getFileName()))
                    .filter(file ->
                            pattern.matcher(String.valueOf(file.getFileName())).matches() && Files.isRegularFile(file))
                    .min(Comparator.comparing(Path::toString));
        }
    }

    public static Columns read(Input imageInput, @Nullable Input labelInput, ReadContext context) throws IOException {
        try (ArrayFile images = open(imageInput);
                ArrayFile labels = labelInput == null ? null : open(labelInput)) {
            check(images, labels, context);
            if (images.holdsFloatsWithin(imageInput.size())) {
                context.sink.expect(false, images.count(), (double) images.count() * images.width);
            }
            return read(images, labels, context);
        }
    }

    private static Columns read(ArrayFile images, @Nullable ArrayFile labels, ReadContext context) throws IOException {
        Columns columns = context.expected == null ? describe(images) : context.expected;
        Origins columnOrigins = new Origins(columns);
        double[] origins = columnOrigins.exist() ? columnOrigins.all() : new double[0];
        Row row = new Row();
        for (int item = 0; item < images.count(); item++) {
            images.next(row, origins);
            context.add(row, labels == null ? "" : labels.nextLabel());
            if ((item + 1) % ITEMS_PER_REPORT == 0) {
                context.parsed(ITEMS_PER_REPORT);
            }
        }
        images.requireEnd();
        if (labels != null) {
            labels.requireEnd();
        }

        context.finish(images.format + (labels == null ? "" : ", labels from " + labels.name), columns, "");
        return columns;
    }

    /** Returns the array's columns. If any feature needs an origin they are a table, as only a table stores origins. */
    private static Columns describe(ArrayFile images) throws IOException {
        Columns plain = new Columns.Dense(images.width, images.dimensions.length == 3 ? images.dimensions[2] : 0);
        List<Columns.Column> columns = new ArrayList<>();
        for (double origin : images.chooseOrigins()) {
            columns.add(new Columns.Column(
                    plain.name(columns.size()), Columns.Role.NUMBER, List.of(), Columns.Spelling.TIDIED, origin));
        }
        if (columns.isEmpty()) {
            return plain;
        }
        columns.add(new Columns.Column("label", Columns.Role.LABEL, List.of()));
        return new Columns.Table(columns, false);
    }

    private static void check(ArrayFile images, @Nullable ArrayFile labels, ReadContext context) throws IOException {
        if (images.holdsText()) {
            throw context.error("this array holds text, and features are numbers; give labels with `labels FILE`");
        } else if (labels == null && context.needsLabels) {
            throw context.error(
                    images.dimensions.length == 1
                            ? "this array has one dimension, as labels do; give the features, and their labels with `labels FILE`"
                            : "found no label file beside this array; name it with `labels FILE`");
        } else if (labels != null && labels.width > 1 && !labels.format.equals("IDX")) {
            throw new BadFileException(
                    labels.name,
                    "it has " + labels.width
                            + " values a row, and a row has one class; if they are one-hot, save argmax(axis=1)");
        }
        if (labels != null && labels.dimensions.length > 2) {
            throw new BadFileException(
                    labels.name, "a label file has one or two dimensions, not " + labels.dimensions.length);
        }
        if (labels != null && labels.count() != images.count()) {
            throw context.error("its header claims " + images.count() + " items, but that of " + labels.name + " "
                    + labels.count());
        }
        if (context.expected != null && context.expected.width() != images.width) {
            throw context.error("its items have " + images.width + " values, and the model has "
                    + context.expected.width() + " features");
        }
    }
}
