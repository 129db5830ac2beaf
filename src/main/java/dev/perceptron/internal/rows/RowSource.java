package dev.perceptron.internal.rows;

import dev.perceptron.internal.parallel.Workers;
import java.util.Arrays;
import java.util.function.Consumer;

/** Rows that can be read in any order, and from several threads at once. */
public interface RowSource {
    /** Returns the number of rows. */
    int count();

    /** Returns the number of columns. */
    int width();

    /** Copies a row into a buffer. */
    void read(int row, Row into);

    /** Passes each row to {@code action}, in a buffer that it may change but must not keep. */
    default void forEach(Consumer<Row> action) {
        Row buffer = new Row();
        for (int row = 0; row < count(); row++) {
            Workers.checkInterrupt();
            read(row, buffer);
            action.accept(buffer);
        }
    }

    /** Returns a view in which {@code change} has been applied to each row, leaving it {@code width} wide. */
    default RowSource map(int width, Consumer<Row> change) {
        return of(count(), width, (row, into) -> {
            read(row, into);
            change.accept(into);
        });
    }

    /** Returns a view of the given rows. */
    default RowSource select(int[] rows) {
        return of(rows.length, width(), (row, into) -> read(rows[row], into));
    }

    /**
     * Returns a view of up to 512 rows spread over the data. They are picked in steps of the golden ratio, which cannot
     * coincide with a period in the data.
     */
    default RowSource sample() {
        int size = Math.min(512, 64 + count() / 64);
        int[] rows = new int[size];
        Arrays.setAll(rows, i -> (int) ((Integer.toUnsignedLong(i * 0x9E3779B9) * count()) >>> 32));
        return count() <= size ? this : select(rows);
    }

    /**
     * Estimates the mean number of non-zero values per row. The longest rows of the sample are left out, because one
     * very long row could dominate the mean.
     */
    default double nonZerosPerRow() {
        RowSource sample = sample();
        int[] lengths = new int[sample.count()];
        Row buffer = new Row();
        for (int row = 0; row < lengths.length; row++) {
            sample.read(row, buffer);
            lengths[row] = buffer.toSparse();
        }
        Arrays.sort(lengths);
        int kept = lengths.length - (lengths.length < count() ? 1 + lengths.length / 128 : 0);
        return Arrays.stream(lengths, 0, kept).average().orElse(0);
    }

    /** Copies a row into a buffer. */
    interface Reader {
        /** See {@link RowSource#read}. */
        void read(int row, Row into);
    }

    /** Returns the rows that {@code reader} gives. */
    static RowSource of(int count, int width, Reader reader) {
        record Read(int count, int width, Reader reader) implements RowSource {
            @Override
            public void read(int row, Row into) {
                reader.read(row, into);
            }
        }
        return new Read(count, width, reader);
    }
}
