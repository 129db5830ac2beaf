package dev.perceptron.internal.rows;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.front.Front;
import java.util.List;

/** Labelled rows in a temporary file. */
public record DiskExamples(DiskRowStore store, Columns columns, List<String> labelNames, List<String> notes)
        implements Examples {
    public static final Front<DiskExamples> FRONT = new Front<>();

    @Override
    public int size() {
        return store.count();
    }
}
