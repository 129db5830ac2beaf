package dev.perceptron.data;

import dev.perceptron.internal.rows.DiskExamples;
import java.util.List;

/** Labelled rows in a temporary file, for training in bounded memory. For one thread; closing removes the file. */
public final class SpooledData implements Data, AutoCloseable {
    static {
        DiskExamples.FRONT.register(SpooledData.class, SpooledData::new, data -> data.inside);
    }

    private final DiskExamples inside;

    private SpooledData(DiskExamples inside) {
        this.inside = inside;
    }

    @Override
    public int size() {
        return inside.size();
    }

    @Override
    public Columns columns() {
        return inside.columns();
    }

    @Override
    public List<String> labelNames() {
        return inside.labelNames();
    }

    @Override
    public List<String> notes() {
        return inside.notes();
    }

    @Override
    public void close() {
        inside.store().close();
    }
}
