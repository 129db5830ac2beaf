package dev.perceptron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;

/**
 * The binary form of a labelled row in a store: label, size and form, weight, then the values, padded to whole words. An instance
 * is a stretch of such records, which several threads may read at once.
 */
final class RowCodec {
    private static final int HEADER = 12;
    private static final Row.Form[] FORMS = Row.Form.values();

    final ByteBuffer bytes;
    private final IntBuffer ints;
    private final FloatBuffer floats;

    RowCodec(int capacity) {
        bytes = allocate(capacity);
        ints = bytes.asIntBuffer();
        floats = bytes.asFloatBuffer();
    }

    static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder());
    }

    /** Turns a dense row into bytes if that loses nothing, and returns the length of its record. */
    static int compact(Row row) {
        row.narrow();
        return length(row.form(), row.size());
    }

    /** Returns the length of the record at {@code at}. */
    int length(int at) {
        int header = bytes.getInt(at + 4);
        return length(FORMS[header & 3], header >>> 2);
    }

    private static int length(Row.Form form, int size) {
        return switch (form) {
            case BYTES -> HEADER + ((size + 3) & -4);
            case FLOATS -> HEADER + 4 * size;
            case SPARSE -> HEADER + 8 * size;
        };
    }

    @SuppressWarnings("EnumOrdinal") // records never outlive the process
    void write(Row row, int at) {
        int size = row.size();
        int word = (at + HEADER) / 4;
        bytes.putInt(at, row.label)
                .putInt(at + 4, (size << 2) | row.form().ordinal())
                .putFloat(at + 8, row.weight);
        switch (row.form()) {
            case BYTES -> bytes.put(at + HEADER, row.bytes(), 0, size);
            case FLOATS -> floats.put(word, row.toFloats(size), 0, size);
            case SPARSE -> {
                ints.put(word, row.columns(), 0, size);
                floats.put(word + size, row.values(), 0, size);
            }
        }
    }

    void read(int at, Row into) {
        into.label = bytes.getInt(at);
        into.weight = bytes.getFloat(at + 8);
        int header = bytes.getInt(at + 4);
        int size = header >>> 2;
        int word = (at + HEADER) / 4;
        switch (FORMS[header & 3]) {
            case BYTES -> bytes.get(at + HEADER, into.startBytes(size), 0, size);
            case FLOATS -> floats.get(word, into.startFloats(size), 0, size);
            case SPARSE -> {
                into.startSparse(size);
                ints.get(word, into.columns(), 0, size);
                floats.get(word + size, into.values(), 0, size);
            }
        }
    }
}
