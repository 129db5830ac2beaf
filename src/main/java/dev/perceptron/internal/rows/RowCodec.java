package dev.perceptron.internal.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The binary form of a labelled row on a {@link MemoryRowStore} or {@link DiskRowStore}: label, size and form, then the values. */
final class RowCodec {
    private static final int HEADER = 8;
    private static final Row.Form[] FORMS = Row.Form.values();

    private RowCodec() {}

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }

    /** Turns a dense row into bytes if that loses nothing, and returns the length of its record. */
    static int compact(Row row) {
        row.narrow();
        return length(row.form(), row.size());
    }

    /** Returns the length of the record at {@code at}. */
    static int length(ByteBuffer buffer, int at) {
        int header = buffer.getInt(at + 4);
        return length(FORMS[header & 3], header >>> 2);
    }

    private static int length(Row.Form form, int size) {
        return switch (form) {
            case BYTES -> HEADER + size;
            case FLOATS -> HEADER + 4 * size;
            case SPARSE -> HEADER + 8 * size;
        };
    }

    /** Appends a row at the buffer's position. */
    @SuppressWarnings("EnumOrdinal") // records never outlive the process
    static void write(Row row, ByteBuffer buffer) {
        int size = row.size();
        int end = buffer.position() + length(row.form(), size);
        buffer.putInt(row.label).putInt((size << 2) | row.form().ordinal());
        switch (row.form()) {
            case BYTES -> buffer.put(row.bytes(), 0, size);
            case FLOATS -> buffer.asFloatBuffer().put(row.toFloats(size), 0, size);
            case SPARSE -> {
                buffer.asIntBuffer().put(row.columns(), 0, size);
                buffer.asFloatBuffer().put(size, row.values(), 0, size);
            }
        }
        buffer.position(end);
    }

    /** Reads the record at {@code at}, and moves the buffer's position. */
    static void read(ByteBuffer buffer, int at, Row into) {
        into.label = buffer.position(at).getInt();
        int header = buffer.getInt();
        int size = header >>> 2;
        switch (FORMS[header & 3]) {
            case BYTES -> buffer.get(into.startBytes(size), 0, size);
            case FLOATS -> buffer.asFloatBuffer().get(into.startFloats(size), 0, size);
            case SPARSE -> {
                into.startSparse(size);
                buffer.asIntBuffer().get(into.columns(), 0, size);
                buffer.asFloatBuffer().get(size, into.values(), 0, size);
            }
        }
    }
}
