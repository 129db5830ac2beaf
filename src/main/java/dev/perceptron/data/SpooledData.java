package dev.perceptron.data;

import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Windows;
import java.util.List;

/** Labelled rows in a temporary file, for training in bounded memory. Closing it deletes the file. Not thread-safe. */
public final class SpooledData implements Data, AutoCloseable {
    static {
        Contents.ON_DISK.register(SpooledData.class, SpooledData::new, data -> data.inside);
    }

    private final Contents inside;

    private SpooledData(Contents inside) {
        this.inside = inside;
    }

    @Override
    public int size() {
        return inside.windows().rows().count();
    }

    @Override
    public Columns columns() {
        return inside.columns();
    }

    @Override
    public List<String> labelNames() {
        return inside.windows().labelNames();
    }

    @Override
    public List<String> notes() {
        return inside.notes();
    }

    @Override
    public void close() {
        ((Windows.OnDisk) inside.windows()).store().close();
    }
}
