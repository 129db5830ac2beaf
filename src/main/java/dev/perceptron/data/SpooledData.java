package dev.perceptron.data;

import dev.perceptron.rows.Spool;
import java.util.List;

/**
 * Labelled rows in a temporary file, for training in bounded memory. For one thread; closing removes the file.
 *
 * @param spool the rows; internal
 * @param columns what the features mean
 * @param labelNames the labels, by code
 * @param notes what was decided while reading
 */
public record SpooledData(Spool spool, Columns columns, List<String> labelNames, List<String> notes)
        implements Data, AutoCloseable {
    @Override
    public int size() {
        return spool.count();
    }

    @Override
    public void close() {
        spool.close();
    }
}
