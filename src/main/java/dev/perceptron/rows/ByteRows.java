package dev.perceptron.rows;

import static dev.perceptron.simd.Routines.BLOCK_VALUES;
import static dev.perceptron.simd.Routines.BLOCK_WORDS;

import dev.perceptron.simd.Routines;
import java.util.Arrays;

/**
 * Whole numbers from 0 to 255, four to a word in the blocks that {@link Routines} describes. The columns that are most
 * often non-zero get the first slots, and each row ends with its last non-zero block.
 */
final class ByteRows implements DenseRows {
    private final int[] slots;
    private final int[] places;
    private final float[] peaks;
    private final int[] starts;
    private final int[] words;

    ByteRows(RowSource source) {
        int width = source.width();
        int padded = Capacity.of((width + BLOCK_VALUES - 1L) / BLOCK_VALUES * BLOCK_VALUES);
        RowSource sample = Layout.sample(source);
        slots = slotsByFrequency(sample);
        places = new int[width];
        for (int column = 0; column < width; column++) {
            places[column] = place(slots[column]);
        }
        peaks = new float[padded];
        Arrays.fill(peaks, 0, width, 255f);

        Packer packer = new Packer(places, padded);
        long[] sampleWords = {0};
        sample.forEach(row -> sampleWords[0] += packer.pack(row));
        // The sample sizes the array, so that it is seldom copied to grow.
        double expected = 1.05 * (double) sampleWords[0] / Math.max(1, sample.count()) * source.count();
        int[] packed = new int[Capacity.of(CacheLines.FIRST + (long) expected)];
        starts = new int[source.count() + 1];
        starts[0] = CacheLines.FIRST;
        Row buffer = new Row();
        for (int row = 0; row < source.count(); row++) {
            Workers.checkInterrupt();
            source.read(row, buffer);
            int length = packer.pack(buffer);
            if (length > packed.length - starts[row]) {
                packed = Arrays.copyOf(packed, Capacity.grown((long) starts[row] + length));
            }
            System.arraycopy(packer.words, 0, packed, starts[row], length);
            starts[row + 1] = starts[row] + length;
        }
        words = packed;
    }

    private static int[] slotsByFrequency(RowSource sample) {
        int width = sample.width();
        long[] keys = new long[width];
        Arrays.setAll(keys, column -> column);
        sample.forEach(row -> {
            byte[] bytes = row.toBytes(width);
            for (int column = 0; column < width; column++) {
                keys[column] += bytes[column] == 0 ? 1L << 32 : 0;
            }
        });
        Arrays.sort(keys);
        int[] slots = new int[width];
        for (int slot = 0; slot < width; slot++) {
            slots[(int) keys[slot]] = slot;
        }
        return slots;
    }

    /** The position of a slot's byte in a row, counting from the low byte of the first word. */
    private static int place(int slot) {
        return (slot & -BLOCK_VALUES) + 4 * (slot & (BLOCK_WORDS - 1)) + ((slot / BLOCK_WORDS) & 3);
    }

    /** Packs one row at a time. */
    private static final class Packer {
        private final int width;
        private final byte[] bytes;
        private final int[] columnAt;
        final int[] words;

        Packer(int[] places, int padded) {
            width = places.length;
            bytes = new byte[width + 1];
            words = new int[padded / 4];
            columnAt = new int[padded];
            Arrays.fill(columnAt, width); // the padding reads the spare zero at the end of `bytes`
            for (int column = 0; column < width; column++) {
                columnAt[places[column]] = column;
            }
        }

        /** Fills {@link #words}, and returns how many of them the row needs. */
        int pack(Row row) {
            System.arraycopy(row.toBytes(width), 0, bytes, 0, width);
            for (int i = 0; i < words.length; i++) {
                words[i] = (bytes[columnAt[4 * i]] & 0xFF)
                        | (bytes[columnAt[4 * i + 1]] & 0xFF) << 8
                        | (bytes[columnAt[4 * i + 2]] & 0xFF) << 16
                        | bytes[columnAt[4 * i + 3]] << 24;
            }
            int end = words.length;
            while (end > 0 && words[end - 1] == 0) {
                end--;
            }
            return (end + BLOCK_WORDS - 1) & -BLOCK_WORDS;
        }
    }

    @Override
    public int count() {
        return starts.length - 1;
    }

    @Override
    public int width() {
        return slots.length;
    }

    @Override
    public Layout layout() {
        return Layout.BYTES;
    }

    @Override
    public long stored() {
        return 4L * (starts[count()] - starts[0]);
    }

    @Override
    public boolean hasGaps() {
        return false;
    }

    @Override
    public void read(int row, Row into) {
        // Laid out flat and padded with zeros, the words give up their bytes without a test or a shift.
        int length = starts[row + 1] - starts[row];
        byte[] flat = into.spareBytes(peaks.length);
        for (int i = 0; i < length; i++) {
            int word = words[starts[row] + i];
            flat[4 * i] = (byte) word;
            flat[4 * i + 1] = (byte) (word >>> 8);
            flat[4 * i + 2] = (byte) (word >>> 16);
            flat[4 * i + 3] = (byte) (word >>> 24);
        }
        Arrays.fill(flat, 4 * length, peaks.length, (byte) 0);
        byte[] bytes = into.startBytes(places.length);
        for (int column = 0; column < places.length; column++) {
            bytes[column] = flat[places[column]];
        }
    }

    @Override
    public int touch(int from, int to) {
        return CacheLines.touch(words, starts[from], starts[to]);
    }

    @Override
    public int[] slots() {
        return slots;
    }

    @Override
    public float[] peaks() {
        return peaks;
    }

    @Override
    public float dot(Routines routines, int row, float[] weights, int offset) {
        return routines.dotPacked(words, starts[row], starts[row + 1] - starts[row], weights, offset);
    }

    @Override
    public void addTo(Routines routines, int row, float amount, float[] weights, int offset) {
        routines.axpyPacked(amount, words, starts[row], starts[row + 1] - starts[row], weights, offset);
    }

    @Override
    public int expand(Routines routines, int row, float[] out, int offset) {
        int length = starts[row + 1] - starts[row];
        routines.unpack(words, starts[row], length, out, offset);
        return 4 * length;
    }
}
