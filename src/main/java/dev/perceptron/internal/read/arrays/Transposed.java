package dev.perceptron.internal.read.arrays;

import dev.perceptron.internal.read.BlockStream;
import dev.perceptron.internal.rows.RowFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A stream that converts a column-major (Fortran order) array to row-major order. The array is copied to a temporary
 * file and transposed a block of items at a time, so memory use is bounded.
 */
final class Transposed extends BlockStream {
    private static final int BLOCK_BYTES = 8 << 20;

    private final FileChannel file;
    private final int[] dimensions;
    private final int width;
    private final int elementBytes;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private int nextItem;

    Transposed(InputStream in, int[] dimensions, int width, int elementBytes) throws IOException {
        this.dimensions = dimensions;
        this.width = width;
        this.elementBytes = elementBytes;
        file = RowFile.temporaryFile();
        if (in.transferTo(Channels.newOutputStream(file)) != (long) dimensions[0] * width * elementBytes) {
            file.close();
            throw new IOException("the file is truncated, or goes on after the array that its header claims");
        }
    }

    @Override
    protected @Nullable ByteBuffer nextBlock() throws IOException {
        if (nextItem == dimensions[0]) {
            return null;
        }
        int items = Math.min(dimensions[0] - nextItem, 1 + BLOCK_BYTES / width / elementBytes);
        block = block.capacity() == items * width * elementBytes
                ? block.clear()
                : ByteBuffer.allocate(items * width * elementBytes);
        ByteBuffer columnSlice = ByteBuffer.allocate(items * elementBytes);
        for (int column = 0; column < width; column++) {
            RowFile.fill(columnSlice.clear(), file, ((long) column * dimensions[0] + nextItem) * elementBytes);
            // Convert the element's position within an item from column-major to row-major.
            int position = 0;
            for (int d = 1, rest = column; d < dimensions.length; rest /= dimensions[d++]) {
                position = position * dimensions[d] + rest % dimensions[d];
            }
            for (int item = 0; item < items; item++) {
                System.arraycopy(
                        columnSlice.array(),
                        item * elementBytes,
                        block.array(),
                        (item * width + position) * elementBytes,
                        elementBytes);
            }
        }
        nextItem += items;
        return block;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
