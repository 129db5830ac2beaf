package dev.perceptron.internal.arrays;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.io.FileFailure;
import dev.perceptron.internal.io.Input;
import dev.perceptron.internal.rows.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** An IDX array, read one item at a time: a header of type and dimensions, then big-endian elements. */
public final class IdxFile {
    private static final int UNSIGNED_BYTE = 0x08;

    /** The size of an element, by type code from 0x08; 0x0A is not a type. */
    private static final int[] SIZES = {1, 1, 0, 2, 4, 4, 8};

    final String name;
    final int[] dimensions;

    /** The elements in an item. */
    final int width;

    private final InputStream in;
    private final int type;
    private final ByteBuffer item;
    private int read;

    public static boolean recognises(byte[] head) {
        return head.length >= 4
                && head[0] == 0
                && head[1] == 0
                && head[2] >= UNSIGNED_BYTE
                && head[2] - UNSIGNED_BYTE < SIZES.length
                && SIZES[head[2] - UNSIGNED_BYTE] > 0
                && head[3] != 0;
    }

    IdxFile(Input input) throws IOException {
        name = input.name;
        if (!recognises(input.head())) {
            input.text(null); // says so if it is empty or a web page
            throw new BadFileException(name, "this is not an IDX file");
        }
        in = input.bytes();
        byte[] magic = in.readNBytes(4);
        type = magic[2];
        dimensions = new int[magic[3] & 0xFF];
        ByteBuffer header = ByteBuffer.wrap(in.readNBytes(4 * dimensions.length));
        if (header.remaining() < 4 * dimensions.length) {
            throw new BadFileException(name, "the file is truncated within its header");
        }
        header.asIntBuffer().get(dimensions);
        long elements = 1;
        for (int i = 0; i < dimensions.length; i++) {
            elements *= i == 0 ? 1 : dimensions[i];
            if (dimensions[i] < 1 || elements > Limits.DENSE_COLUMNS) {
                throw new BadFileException(
                        name,
                        "dimension " + (i + 1) + " of the header is "
                                + Integer.toUnsignedString(dimensions[i]) + "; the limits are 1 to " + Integer.MAX_VALUE
                                + " items of 1 to " + Limits.DENSE_COLUMNS + " values");
            }
        }
        width = (int) elements;
        item = ByteBuffer.allocate(width * SIZES[type - UNSIGNED_BYTE]);
    }

    int count() {
        return dimensions[0];
    }

    boolean holdsUnsignedBytes() {
        return type == UNSIGNED_BYTE;
    }

    /** Reads the next item, for {@link #element}. */
    void next() throws IOException {
        next(item.array());
    }

    /** Reads the next item's bytes. */
    void next(byte[] into) throws IOException {
        int length;
        try {
            length = in.readNBytes(into, 0, item.capacity());
        } catch (IOException e) {
            throw FileFailure.of(name, "near item " + (read + 1) + ": ", e);
        }
        if (length < item.capacity()) {
            throw new BadFileException(
                    name, "the file is truncated: its header claims " + count() + " items, and it holds " + read);
        }
        read++;
    }

    /** Returns an element of the item last read. */
    double element(int i) throws BadFileException {
        double value =
                switch (type) {
                    case UNSIGNED_BYTE -> item.get(i) & 0xFF;
                    case 0x09 -> item.get(i);
                    case 0x0B -> item.getShort(2 * i);
                    case 0x0C -> item.getInt(4 * i);
                    case 0x0D -> item.getFloat(4 * i);
                    default -> item.getDouble(8 * i);
                };
        if (!Float.isFinite((float) value)) {
            throw new BadFileException(
                    name, "item " + read + ", value " + (i + 1) + " is not a finite float: " + value);
        }
        return value;
    }

    /** Reads to the end, which also checks a compressed file's checksum. */
    void requireEnd() throws IOException {
        try {
            if (in.read() >= 0) {
                throw new BadFileException(
                        name, "the file goes on after the " + count() + " items that its header claims");
            }
        } catch (IOException e) {
            throw FileFailure.of(name, "", e);
        }
    }
}
