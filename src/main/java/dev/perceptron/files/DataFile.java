package dev.perceptron.files;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.internal.read.FileFailure;
import dev.perceptron.internal.read.Input;
import dev.perceptron.internal.read.ReadContext;
import dev.perceptron.internal.read.ReadOptions;
import dev.perceptron.internal.read.TextInput;
import dev.perceptron.internal.read.UncheckedBadFileException;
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

/**
 * A data file to read, with settings for reading it. The format (CSV, fastText, LIBSVM, IDX or NumPy) and the
 * compression (none, gzip or bzip2) are detected from the content. Immutable: each setting returns a changed copy.
 *
 * <p>Reading throws {@link BadFileException} if the file is damaged, or if it is ambiguous and needs one of the
 * settings.
 */
public final class DataFile {
    /** The maximum number of rows in a batch. */
    private static final int BATCH_ROWS = 8192;

    /** A source of input streams. The reader closes each stream that it opens. */
    public interface Opener {
        /** Opens a stream at the start of the data. */
        InputStream open() throws IOException;
    }

    private record Source(String name, @Nullable Path path, Input.Opener opener) {
        static Source of(Path path) {
            return new Source(path.toString(), path, () -> Input.stream(path));
        }

        Input open(boolean mayPause) throws IOException {
            return Input.open(name, path, opener, mayPause);
        }
    }

    private final Source source;
    private final @Nullable Source labelSource;
    private final ReadOptions options;

    private DataFile(Source source, @Nullable Source labelSource, ReadOptions options) {
        this.source = source;
        this.labelSource = labelSource;
        this.options = options;
    }

    /** Returns a data file for a path. Nothing is opened yet. */
    public static DataFile of(Path path) {
        return new DataFile(Source.of(path), null, new ReadOptions());
    }

    /** Returns a data file that reads from a stream. Messages call it {@code name}. */
    public static DataFile of(String name, Opener opener) {
        return new DataFile(new Source(name, null, opener::open), null, new ReadOptions());
    }

    /**
     * Returns a data file that reads records, such as database rows, as a table. Each record maps column names to raw
     * values; a null value or an absent key is a missing value. Messages number the records like the lines of a CSV
     * file with a header, so the first is line 2. The records must not change until they have been read.
     */
    public static DataFile ofRecords(List<? extends Map<String, ?>> records) {
        return of("the records", () -> RecordText.of(records))
                .header(true)
                .quotes(true)
                .encoding(StandardCharsets.UTF_8)
                .with(changed -> changed.isFromRecords = true);
    }

    DataFile with(Consumer<ReadOptions> change) {
        ReadOptions changed = options.copy();
        change.accept(changed);
        return new DataFile(source, labelSource, changed);
    }

    /**
     * Selects the label column of a CSV file: a heading, {@code first}, {@code last} or a position from 1. For LIBSVM,
     * {@code first} says that every line starts with its label, optionally as {@code label:weight}.
     */
    public DataFile label(String column) {
        return with(changed -> changed.label = column);
    }

    /** Names columns of a CSV file to leave out. */
    public DataFile ignore(String... columns) {
        return with(changed -> changed.ignored = List.of(columns));
    }

    /**
     * Names columns of a CSV file to read as categories, with their values exactly as written. The label column may be
     * among them.
     */
    public DataFile text(String... columns) {
        return with(changed -> changed.text = List.of(columns));
    }

    /** Names columns of a CSV file to read as numbers, even if they look like identifiers. */
    public DataFile numbers(String... columns) {
        return with(changed -> changed.numbers = List.of(columns));
    }

    /** Names columns of a CSV file to read as free text, even if they are not detected as such. */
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

    /** Sets the encoding of a text file. By default it is detected from the first mebibyte. */
    public DataFile encoding(Charset charset) {
        return with(changed -> changed.encoding = charset);
    }

    /** Says whether the day or the month comes first in a CSV file's ambiguous dates. */
    public DataFile dates(Columns.DateOrder order) {
        return with(changed -> changed.dates = order);
    }

    /**
     * Sets the maximum number of threads that parse the file; the default is one per core. It never changes a result.
     */
    public DataFile threads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("`threads` must be at least 1, not " + count);
        }
        return with(changed -> changed.threads = count);
    }

    /**
     * Skips any labels, for reading rows to predict. Passing the model's {@code classes} is optional. They are used to
     * check a table without a header: reading fails if its label is the first column but was the last in training, or
     * the reverse, because every feature would be off by one column.
     */
    public DataFile withoutLabels(String... classes) {
        return with(changed -> changed.modelClasses = List.of(classes));
    }

    /**
     * Passes the cells of these columns to {@code listener} for each row of a CSV file. The cells are as written, and
     * rows are reported in file order, each before it is delivered in a batch.
     */
    public DataFile keep(List<String> columns, Consumer<List<String>> listener) {
        return with(changed -> {
            changed.kept = List.copyOf(columns);
            changed.onKept = listener;
        });
    }

    /**
     * Passes each row's unknown text values and words to {@code listener}, when a table is read with a model's columns.
     * They are named as in {@link dev.perceptron.learn.Explanation#unseen}. Each row is reported before it is delivered
     * in a batch.
     */
    public DataFile onUnseen(Consumer<List<String>> listener) {
        return with(changed -> changed.onUnseen = listener);
    }

    /**
     * Sets the file that holds the labels of an IDX or NumPy array. By default, the label file of IDX images is looked
     * for in the same folder.
     */
    public DataFile labels(DataFile file) {
        return new DataFile(source, file.source, options);
    }

    /** Calls {@code listener} periodically with the number of rows parsed so far. */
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

    /** Throws if the file is missing or unreadable. Call it before other work, to fail early. */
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

    /** Reads labelled rows to train on. The columns and their roles are inferred from the file. */
    public Dataset read() throws IOException {
        return inMemory(null);
    }

    /** Reads rows and encodes them with a model's columns. Labels are read too, if the file has any. */
    public Dataset read(Columns columns) throws IOException {
        return inMemory(columns);
    }

    /** Parses labelled rows into a temporary file, to train on in bounded memory. */
    public SpooledData spool() throws IOException {
        return onDisk(null);
    }

    /** Like {@link #spool()}, but encodes the rows with a model's columns. */
    public SpooledData spool(Columns columns) throws IOException {
        return onDisk(columns);
    }

    /**
     * Reads rows with a model's columns in bounded memory, and passes them to {@code action} in batches of up to 8,192.
     * After {@link #withoutLabels}, a batch also ends whenever a pipe has no more input ready, so that predictions are
     * not delayed.
     *
     * @return the {@link Dataset#notes notes} on the file
     */
    public List<String> forEachBatch(Columns columns, Consumer<Dataset> action) throws IOException {
        return forEachBatch(columns, BATCH_ROWS, action);
    }

    /**
     * Like {@link #forEachBatch(Columns, Consumer)}, with at most {@code maxRows} rows in a batch. The limit of 8,192
     * still applies.
     */
    public List<String> forEachBatch(Columns columns, int maxRows, Consumer<Dataset> action) throws IOException {
        ReadContext context = new ReadContext(
                source.name(),
                options,
                columns,
                false,
                Math.min(maxRows, BATCH_ROWS),
                batch -> action.accept(Contents.IN_MEMORY.wrap(batch, Dataset.class)));
        parse(context, !options.wantsLabels() && (source.path() == null || !Files.isRegularFile(source.path())));
        context.sink.flushBatch();
        return List.copyOf(context.notes);
    }

    private Dataset inMemory(@Nullable Columns expected) throws IOException {
        ReadContext context = new ReadContext(source.name(), options, expected, false, 0, null);
        return Contents.IN_MEMORY.wrap(context.contents(parse(context, false)), Dataset.class);
    }

    private SpooledData onDisk(@Nullable Columns expected) throws IOException {
        ReadContext context = new ReadContext(source.name(), options, expected, true, 0, null);
        try {
            return Contents.ON_DISK.wrap(context.contents(parse(context, false)), SpooledData.class);
        } catch (IOException | RuntimeException | Error e) {
            context.sink.close();
            throw e;
        }
    }

    private Columns parse(ReadContext context, boolean mayPause) throws IOException {
        try (Input input = source.open(mayPause)) {
            if (ArrayReader.recognises(input.head())) {
                refuseCsvHints(context, "an array", options.label != null);
                Source labels = options.wantsLabels() ? labelSource() : null;
                try (Input labelInput = labels == null ? null : labels.open(false)) {
                    return ArrayReader.read(input, labelInput, context);
                }
            }
            String trainingEncoding = context.expected instanceof Columns.Table table
                    ? table.dialect().encoding()
                    : "";
            TextInput text = new TextInput(input, options.encoding, trainingEncoding);
            context.charset = text.charset;
            if (options.encoding == null && !text.charset.equals(StandardCharsets.UTF_8)) {
                context.note("read as " + text.charset + "; `encoding` names another");
            }
            if (labelSource != null) {
                throw context.error(
                        "`labels` is for IDX and NumPy arrays, and this is text; a column is named with `label`");
            }
            LibsvmReader libsvm = new LibsvmReader(text, context);
            if (!options.isFromRecords && libsvm.recognises()) {
                refuseCsvHints(context, "LIBSVM", options.label != null && !options.label.equals("first"));
                return libsvm.read();
            }
            return CsvFile.read(text, context);
        } catch (IOException e) {
            throw FileFailure.of(source.name(), "", e);
        } catch (UncheckedBadFileException unchecked) {
            throw unchecked.fault;
        }
    }

    private void refuseCsvHints(ReadContext context, String format, boolean namesLabel) throws BadFileException {
        if (namesLabel || options.hasTableOptions()) {
            throw context.error("`label`, `ignore`, `text`, `header` and the like are for CSV, and this is " + format);
        }
    }

    private @Nullable Source labelSource() throws IOException {
        if (labelSource != null || source.path() == null) {
            return labelSource;
        }
        return ArrayReader.labelsBeside(source.path()).map(Source::of).orElse(null);
    }
}
