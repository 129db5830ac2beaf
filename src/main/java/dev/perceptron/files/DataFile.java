package dev.perceptron.files;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.internal.read.FileFailure;
import dev.perceptron.internal.read.FileFault;
import dev.perceptron.internal.read.Input;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.ReadOptions;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.read.arrays.ArrayReader;
import dev.perceptron.internal.read.csv.CsvFile;
import dev.perceptron.internal.read.csv.RecordText;
import dev.perceptron.internal.read.libsvm.LibsvmReader;
import dev.perceptron.internal.rows.Contents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A CSV, fastText, LIBSVM, IDX or NumPy file, plain, gzipped or bzipped, told apart by content. Immutable: each setting returns a
 * copy. Reading throws {@link BadFileException} for a file that is damaged, or ambiguous in a way that a setting can settle.
 */
public final class DataFile {
    /** A batch has at most this many rows. */
    private static final int BATCH_ROWS = 8192;

    /** Opens a stream, which the reader closes. */
    public interface Opener {
        /** Returns the bytes from their start. */
        InputStream open() throws IOException;
    }

    private record Source(String name, @Nullable Path path, Input.Opener opener) {
        static Source of(Path path) {
            return new Source(path.toString(), path, () -> Input.stream(path));
        }
    }

    private final Source source;
    private final @Nullable Source labelSource;
    private final ReadOptions hints;

    private DataFile(Source source, @Nullable Source labelSource, ReadOptions hints) {
        this.source = source;
        this.labelSource = labelSource;
        this.hints = hints;
    }

    /** Refers to a file. */
    public static DataFile of(Path path) {
        return new DataFile(Source.of(path), null, new ReadOptions());
    }

    /** Refers to a stream, called {@code name} in messages. */
    public static DataFile of(String name, Opener opener) {
        return new DataFile(new Source(name, null, opener::open), null, new ReadOptions());
    }

    /**
     * Refers to records of raw values by column name, such as the rows of a database, as a table. A null value or a missing key is a gap. Messages count
     * the records as lines from 2. The records must not change until they have been read.
     */
    public static DataFile ofRecords(List<? extends Map<String, ?>> records) {
        return of("the records", () -> RecordText.of(records))
                .header(true)
                .quotes(true)
                .encoding(StandardCharsets.UTF_8)
                .with(changed -> changed.areRecords = true);
    }

    DataFile with(Consumer<ReadOptions> change) {
        ReadOptions changed = hints.copy();
        change.accept(changed);
        return new DataFile(source, labelSource, changed);
    }

    /** Names the label column of a CSV file: a heading, {@code first}, {@code last} or a number from 1. For LIBSVM, {@code first} says that every line starts with its label, which may have a weight. */
    public DataFile label(String column) {
        return with(changed -> changed.label = column);
    }

    /** Names columns of a CSV file to leave out. */
    public DataFile ignore(String... columns) {
        return with(changed -> changed.ignored = List.of(columns));
    }

    /** Names columns of a CSV file, the label's too, whose values are to be kept exactly as they are written. */
    public DataFile text(String... columns) {
        return with(changed -> changed.text = List.of(columns));
    }

    /** Names columns of a CSV file to read as numbers, even if they look like identifiers. */
    public DataFile numbers(String... columns) {
        return with(changed -> changed.numbers = List.of(columns));
    }

    /** Names columns of a CSV file to read as free text, where that is not detected. */
    public DataFile words(String... columns) {
        return with(changed -> changed.words = List.of(columns));
    }

    /** Says whether a CSV file has a header. */
    public DataFile header(boolean present) {
        return with(changed -> changed.header = present);
    }

    /** Says whether double quotes enclose cells of a CSV file, or are ordinary characters. */
    public DataFile quotes(boolean enclose) {
        return with(changed -> changed.quotes = enclose);
    }

    /** Names the encoding of a text file, which is otherwise told from its first mebibyte. */
    public DataFile encoding(Charset charset) {
        return with(changed -> changed.encoding = charset);
    }

    /** Says how to read dates of a CSV file that could have their day or their month first. */
    public DataFile dates(Columns.DateOrder order) {
        return with(changed -> changed.dates = order);
    }

    /** Sets the most threads that parse the file, by default one per core. Never changes a result. */
    public DataFile threads(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("`threads` must be at least 1, not " + most);
        }
        return with(changed -> changed.threads = most);
    }

    /**
     * Skips any labels, when reading for a model's predictions. If given, the model's {@code classes} expose a table
     * without a header whose label is at the other end than in training.
     */
    public DataFile withoutLabels(String... classes) {
        return with(changed -> changed.predicted = List.of(classes));
    }

    /** Hands {@code listener} these columns of each row of a CSV file, as written and in order, before the row reaches a batch. */
    public DataFile keep(List<String> columns, Consumer<List<String>> listener) {
        return with(changed -> {
            changed.kept = List.copyOf(columns);
            changed.onKept = listener;
        });
    }

    /**
     * Hands {@code listener} the text values and words that a model's columns lack, for each row of a table that is read for them, before the row reaches a batch. They
     * are named as in {@link dev.perceptron.learn.Explanation#unseen}.
     */
    public DataFile onUnseen(Consumer<List<String>> listener) {
        return with(changed -> changed.onUnseen = listener);
    }

    /** Names the label file of an IDX or NumPy array. That of IDX images is otherwise looked for beside them. */
    public DataFile labels(DataFile file) {
        return new DataFile(source, file.source, hints);
    }

    /** Tells {@code listener} now and then how many rows have been parsed. */
    public DataFile onProgress(LongConsumer listener) {
        return with(changed -> changed.progress = listener);
    }

    /** Returns the files that reading would open. */
    public List<Path> paths() throws IOException {
        List<Path> paths = new ArrayList<>();
        for (Source each : new Source[] {source, labelSource()}) {
            if (each != null && each.path() != null) {
                paths.add(each.path());
            }
        }
        return paths;
    }

    /** Fails now, and not after other work, if the file is missing. */
    public void checkReadable() throws IOException {
        if (source.path() != null && !Files.isReadable(source.path())) {
            throw new BadFileException(source.name(), "no such file, or it cannot be read");
        }
    }

    /** Returns the file's name, as messages give it. */
    @Override
    public String toString() {
        return source.name();
    }

    /** Reads labelled rows to train on; the file decides the columns. */
    public Dataset read() throws IOException {
        return inMemory(null);
    }

    /** Reads rows for a model with these columns, with their labels if the file has any. */
    public Dataset read(Columns columns) throws IOException {
        return inMemory(columns);
    }

    /** Parses labelled rows into a temporary file, to train on in bounded memory. */
    public SpooledData spool() throws IOException {
        return onDisk(null);
    }

    /** Parses labelled rows for a model with these columns into a temporary file. */
    public SpooledData spool(Columns columns) throws IOException {
        return onDisk(columns);
    }

    /**
     * Reads rows for a model a batch at a time, in bounded memory, and returns the notes on the file. After {@link
     * #withoutLabels}, a batch also ends whenever a pipe pauses.
     */
    public List<String> forEachBatch(Columns columns, Consumer<Dataset> action) throws IOException {
        return forEachBatch(columns, BATCH_ROWS, action);
    }

    /** Does the same in batches of at most {@code mostRows} rows. */
    public List<String> forEachBatch(Columns columns, int mostRows, Consumer<Dataset> action) throws IOException {
        ReadContext context = new ReadContext(
                source.name(),
                hints,
                columns,
                false,
                Math.min(mostRows, BATCH_ROWS),
                batch -> action.accept(Contents.IN_MEMORY.wrap(batch, Dataset.class)));
        parse(context, !hints.wantsLabels() && (source.path() == null || !Files.isRegularFile(source.path())));
        context.destination.pause();
        return List.copyOf(context.notes);
    }

    private Dataset inMemory(@Nullable Columns expected) throws IOException {
        ReadContext context = new ReadContext(source.name(), hints, expected, false, 0, null);
        return Contents.IN_MEMORY.wrap(context.contents(parse(context, false)), Dataset.class);
    }

    private SpooledData onDisk(@Nullable Columns expected) throws IOException {
        ReadContext context = new ReadContext(source.name(), hints, expected, true, 0, null);
        try {
            return Contents.ON_DISK.wrap(context.contents(parse(context, false)), SpooledData.class);
        } catch (IOException | RuntimeException | Error e) {
            context.destination.close();
            throw e;
        }
    }

    private Columns parse(ReadContext context, boolean mayPause) throws IOException {
        try (Input input = Input.open(source.name(), source.path(), source.opener(), mayPause)) {

            if (ArrayReader.recognises(input.head())) {
                refuseCsvHints(context, "an array", hints.label != null);
                Source labels = hints.wantsLabels() ? labelSource() : null;
                try (Input labelInput =
                        labels == null ? null : Input.open(labels.name(), labels.path(), labels.opener(), false)) {
                    return ArrayReader.read(input, labelInput, context);
                }
            }
            TextInput text = new TextInput(
                    input,
                    hints.encoding,
                    context.expected instanceof Columns.Table table
                            ? table.dialect().encoding()
                            : "");
            context.charset = text.charset;
            if (hints.encoding == null && !text.charset.equals(StandardCharsets.UTF_8)) {
                context.note("read as " + text.charset + "; `encoding` names another");
            }
            if (labelSource != null) {
                throw context.bad(
                        "`labels` is for IDX and NumPy arrays, and this is text; a column is named with `label`");
            }
            LibsvmReader libsvm = new LibsvmReader(text, context);
            if (!hints.areRecords && libsvm.recognises()) {
                refuseCsvHints(context, "LIBSVM", hints.label != null && !hints.label.equals("first"));
                return libsvm.read();
            }
            return CsvFile.read(text, context);
        } catch (IOException e) {
            throw FileFailure.of(source.name(), "", e);
        } catch (FileFault carried) {
            throw carried.fault;
        }
    }

    private void refuseCsvHints(ReadContext context, String format, boolean namesLabel) throws BadFileException {
        if (namesLabel || hints.concernColumns()) {
            throw context.bad("`label`, `ignore`, `text`, `header` and the like are for CSV, and this is " + format);
        }
    }

    private @Nullable Source labelSource() throws IOException {
        if (labelSource != null || source.path() == null) {
            return labelSource;
        }
        return ArrayReader.labelsBeside(source.path()).map(Source::of).orElse(null);
    }
}
