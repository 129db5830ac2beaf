package dev.perceptron.internal.read.arrays;

import dev.perceptron.internal.rows.RowFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Gives the bytes of an array in Fortran's order item by item. They wait in a temporary file, so memory stays bounded. */
final class Transposed extends InputStream {
    private static final int BLOCK_BYTES = 8 << 20;

    private final FileChannel file;
    private final int[] dimensions;
    private final int width;
    private final int size;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private int nextItem;

    Transposed(InputStream in, int[] dimensions, int width, int size) throws IOException {
        this.dimensions = dimensions;
        this.width = width;
        this.size = size;
        file = RowFile.temporaryFile();
        if (in.transferTo(Channels.newOutputStream(file)) != (long) dimensions[0] * width * size) {
            file.close();
            throw new IOException("the file is truncated, or goes on after the array that its header claims");
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!block.hasRemaining() && nextItem == dimensions[0]) {
            return -1;
        } else if (!block.hasRemaining()) {
            loadBlock();
        }
        int count = Math.min(length, block.remaining());
        block.get(into, offset, count);
        return count;
    }

    private void loadBlock() throws IOException {
        int items = Math.min(dimensions[0] - nextItem, 1 + BLOCK_BYTES / width / size);
        block = block.capacity() == items * width * size ? block.clear() : ByteBuffer.allocate(items * width * size);
        ByteBuffer run = ByteBuffer.allocate(items * size);
        for (int column = 0; column < width; column++) {
            RowFile.fill(run.clear(), file, ((long) column * dimensions[0] + nextItem) * size);
            // In the file the second index changes fastest, and in an item the last.
            int place = 0;
            for (int d = 1, rest = column; d < dimensions.length; rest /= dimensions[d++]) {
                place = place * dimensions[d] + rest % dimensions[d];
            }
            for (int item = 0; item < items; item++) {
                System.arraycopy(run.array(), item * size, block.array(), (item * width + place) * size, size);
            }
        }
        nextItem += items;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
