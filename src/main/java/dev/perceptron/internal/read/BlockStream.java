package dev.perceptron.internal.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A stream whose bytes a subclass produces a block at a time. */
public abstract class BlockStream extends InputStream {
    private ByteBuffer block = ByteBuffer.allocate(0);

    /** Returns the next block, which may be empty, or null at the end. The previous block has been read in full. */
    protected abstract @Nullable ByteBuffer nextBlock() throws IOException;

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (!block.hasRemaining()) {
            ByteBuffer next = nextBlock();
            if (next == null) {
                return -1;
            }
            block = next;
        }
        int count = Math.min(length, block.remaining());
        block.get(into, offset, count);
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int available() throws IOException {
        return block.remaining();
    }
}
