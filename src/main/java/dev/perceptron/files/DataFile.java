package dev.perceptron.files;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.internal.arrays.IdxFile;
import dev.perceptron.internal.arrays.IdxReader;
import dev.perceptron.internal.csv.CsvFile;
import dev.perceptron.internal.io.FileFailure;
import dev.perceptron.internal.io.Hints;
import dev.perceptron.internal.io.Input;
import dev.perceptron.internal.io.Reading;
import dev.perceptron.internal.libsvm.LibsvmReader;
import dev.perceptron.internal.rows.DiskExamples;
import dev.perceptron.internal.rows.DiskRowStore;
import dev.perceptron.internal.rows.MemoryExamples;
import dev.perceptron.internal.rows.MemoryRowStore;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A CSV, LIBSVM or IDX file, plain, gzipped or bzipped, told apart by content. Immutable: each setting returns a copy.
 * Reading throws {@link BadFileException} for a file that is damaged, or ambiguous in a way that a setting can settle.
 */
public final class DataFile {
    /** Batches are about this large, in bytes or in rows. */
    private static final int BATCH_BYTES = 2 << 20;

    private static final int BATCH_ROWS = 8192;

    /** A smaller file is done with before the vector loops would be compiled. */
    private static final long LARGE_FILE = 8 << 20;

    /** Opens a stream, which the reader closes. */
    public interface Opener {
        /** Returns the bytes from their start. */
        InputStream open() throws IOException;
    }

    private record Source(String name, @Nullable Path path, Opener opener) {
        static Source of(Path path) {
            return new Source(path.toString(), path, () -> Files.newInputStream(path));
        }
    }

    private final Source source;
    private final @Nullable Source labelSource;
    private final Hints hints;
    private final LongConsumer progress;

    private DataFile(Source source, @Nullable Source labelSource, Hints hints, LongConsumer progress) {
        this.source = source;
        this.labelSource = labelSource;
        this.hints = hints;
        this.progress = progress;
    }

    /** Refers to a file. */
    public static DataFile of(Path path) {
        return new DataFile(Source.of(path), null, Hints.NONE, rows -> {});
    }

    /** Refers to a stream, called {@code name} in messages. */
    public static DataFile of(String name, Opener opener) {
        return new DataFile(new Source(name, null, opener), null, Hints.NONE, rows -> {});
    }

    /** Names the label column of a CSV file: a heading, {@code first}, {@code last} or a number from 1. */
    public DataFile label(String column) {
        return with(hints.withColumns(column, hints.ignored(), hints.text()));
    }

    /** Names columns of a CSV file to leave out. */
    public DataFile ignore(String... columns) {
        return with(hints.withColumns(hints.label(), List.of(columns), hints.text()));
    }

    /** Names columns of a CSV file to read as text, even where they hold numbers. */
    public DataFile text(String... columns) {
        return with(hints.withColumns(hints.label(), hints.ignored(), List.of(columns)));
    }

    /** Says whether a CSV file has a header. */
    public DataFile header(boolean present) {
        return with(hints.withForm(present, hints.encoding(), hints.predicted()));
    }

    /** Names the encoding of a text file, which is otherwise detected from its first mebibyte. */
    public DataFile encoding(Charset charset) {
        return with(hints.withForm(hints.header(), charset, hints.predicted()));
    }

    /**
     * Skips any labels, when reading for a model's predictions. If given, the model's {@code classes} expose a table
     * without a header whose label is at the other end than in training.
     */
    public DataFile withoutLabels(String... classes) {
        return with(hints.withForm(hints.header(), hints.encoding(), List.of(classes)));
    }

    private DataFile with(Hints changed) {
        return new DataFile(source, labelSource, changed, progress);
    }

    /** Names the label file of IDX images, which is otherwise looked for beside them. */
    public DataFile labels(DataFile file) {
        return new DataFile(source, file.source, hints, progress);
    }

    /** Tells {@code listener} now and then how many rows have been parsed. */
    public DataFile onProgress(LongConsumer listener) {
        return new DataFile(source, labelSource, hints, listener);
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

    /** Reads rows for a model a batch at a time, in bounded memory, and returns the notes on the file. */
    public List<String> forEachBatch(Columns columns, Consumer<Dataset> action) throws IOException {
        return forEachBatch(columns, BATCH_ROWS, action);
    }

    /** Does the same in batches of at most {@code mostRows} rows. */
    public List<String> forEachBatch(Columns columns, int mostRows, Consumer<Dataset> action) throws IOException {
        Batcher batcher = new Batcher(columns, Math.min(mostRows, BATCH_ROWS), action);
        parse(batcher.reading, MemoryRowStore::new);
        batcher.flush();
        return List.copyOf(batcher.reading.notes);
    }

    private final class Batcher {
        final Reading reading;
        private final MemoryRowStore store = new MemoryRowStore();
        private final Columns columns;
        private final Consumer<Dataset> action;

        private final int mostRows;

        Batcher(Columns columns, int mostRows, Consumer<Dataset> action) {
            this.mostRows = mostRows;
            this.columns = columns;
            this.action = action;
            reading = new Reading(source.name(), hints, columns, false, this::add, progress);
        }

        private void add(Row row) {
            store.add(row);
            if (store.count() >= mostRows || store.bytes() >= BATCH_BYTES) {
                flush();
            }
        }

        void flush() {
            if (store.count() > 0) {
                action.accept(MemoryExamples.FRONT.wrap(
                        MemoryExamples.of(store, columns, reading.labels.names(), List.of()), Dataset.class));
                store.clear();
            }
        }
    }

    private Dataset inMemory(@Nullable Columns expected) throws IOException {
        try (MemoryRowStore store = new MemoryRowStore()) {
            Reading reading = new Reading(source.name(), hints, expected, expected == null, store::add, progress);
            Columns columns = parse(reading, store::draft);
            return MemoryExamples.FRONT.wrap(
                    MemoryExamples.of(store, columns, reading.labels.names(), reading.notes), Dataset.class);
        }
    }

    private SpooledData onDisk(@Nullable Columns expected) throws IOException {
        DiskRowStore store = new DiskRowStore();
        try {
            Reading reading = new Reading(source.name(), hints, expected, true, store::add, progress);
            Columns columns = parse(reading, DiskRowStore::new);
            return DiskExamples.FRONT.wrap(
                    new DiskExamples(store, columns, reading.labels.names(), List.copyOf(reading.notes)),
                    SpooledData.class);
        } catch (IOException | RuntimeException | Error e) {
            store.close();
            throw e;
        }
    }

    private Columns parse(Reading reading, Supplier<RowStore> scratch) throws IOException {

        try (Input input = Input.open(source.name(), source.opener()::open)) {
            long bytes = source.path() == null
                    ? input.available()
                    : source.path().toFile().length();
            if (bytes >= LARGE_FILE) {
                reading.warmUpSoon();
            }
            if (IdxFile.recognises(input.head())) {
                refuseCsvHints(reading, "IDX");
                Source labels = hints.wantsLabels() ? labelSource() : null;
                try (Input labelInput = labels == null ? null : Input.open(labels.name(), labels.opener()::open)) {
                    return IdxReader.read(input, labelInput, reading);
                }
            }
            Input.Text text = input.text(hints.encoding());
            if (hints.encoding() == null && !text.charset().equals(StandardCharsets.UTF_8)) {
                reading.note("read as " + text.charset() + "; `encoding` names another");
            }
            if (labelSource != null) {
                throw reading.bad("`labels` is for IDX images, and this is text; a column is named with `label`");
            }
            if (LibsvmReader.recognises(text.head(), reading.expected)) {
                refuseCsvHints(reading, "LIBSVM");
                return new LibsvmReader(text.all(), reading).read();
            }
            return CsvFile.read(text, reading, scratch);
        } catch (IOException e) {
            throw FileFailure.of(source.name(), "", e);
        } finally {
            reading.leaveNoThread();
        }
    }

    private void refuseCsvHints(Reading reading, String format) throws BadFileException {
        if (hints.concernColumns()) {
            throw reading.bad("`label`, `ignore`, `text` and `header` are for CSV, and this is " + format);
        }
    }

    private @Nullable Source labelSource() throws IOException {
        if (labelSource != null || source.path() == null) {
            return labelSource;
        }
        return IdxReader.labelsBeside(source.path()).map(Source::of).orElse(null);
    }
}
