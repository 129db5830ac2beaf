package dev.perceptron.internal.read.arrays;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.read.Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The parser of an IDX header, which gives the type of the big-endian elements and the dimensions. */
final class IdxFile {
    private static final int FIRST_TYPE = 0x08;

    // Element sizes and NumPy kinds, indexed by type code minus FIRST_TYPE. The code 0x0A is unused.
    private static final int[] SIZES = {1, 1, 0, 2, 4, 4, 8};
    private static final String KINDS = "ui iiff";

    private IdxFile() {}

    static boolean recognises(byte[] head) {
        return head.length >= 4
                && head[0] == 0
                && head[1] == 0
                && head[2] >= FIRST_TYPE
                && head[2] - FIRST_TYPE < SIZES.length
                && SIZES[head[2] - FIRST_TYPE] > 0
                && head[3] != 0;
    }

    static ArrayFile open(Input input) throws IOException {
        InputStream in = input.bytes();
        byte[] magic = in.readNBytes(4);
        int[] dimensions = new int[magic[3] & 0xFF];
        ByteBuffer header = ByteBuffer.wrap(in.readNBytes(4 * dimensions.length));
        if (header.remaining() < 4 * dimensions.length) {
            throw new BadFileException(input.name, "the file is truncated within its header");
        }
        header.asIntBuffer().get(dimensions);
        int type = magic[2] - FIRST_TYPE;
        return new ArrayFile(
                input.name,
                "IDX",
                new ArrayFile.Type(KINDS.charAt(type), SIZES[type], ByteOrder.BIG_ENDIAN),
                dimensions,
                in);
    }
}
