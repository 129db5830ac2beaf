package dev.perceptron.internal.rows;

import static dev.perceptron.internal.vector.Routines.BLOCK_VALUES;
import static dev.perceptron.internal.vector.Routines.BLOCK_WORDS;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Routine;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Dense rows of integers from 0 to 255, packed four to a 32-bit word in blocks of {@link Routines#BLOCK_VALUES}. The
 * columns that are most often non-zero get the first slots, and a row's trailing blocks of zeros are not stored.
 */
public final class ByteRows extends DenseRows {
    private static final long serialVersionUID = 1;

    private final int[] bytePositions;

    private final int[] starts;
    private final int[] words;

    private ByteRows(int[] slots, int[] bytePositions, RaggedRows built) {
        super(Layout.BYTES, built.starts.length - 1, slots, padded(slots.length), 4L * built.length(), false);
        this.bytePositions = bytePositions;
        starts = built.starts;
        words = built.words;
        float[] largest = new float[stride];
        Arrays.fill(largest, 0, width, 255f);
        maxAbs = largest;
    }

    private static int padded(int width) {
        return Capacity.of((width + BLOCK_VALUES - 1L) / BLOCK_VALUES * BLOCK_VALUES);
    }

    /** Thrown to abandon packing at the first value that does not fit a byte. It has no stack trace. */
    @SuppressWarnings("serial")
    private static final class NotAByte extends RuntimeException {
        NotAByte() {
            super(null, null, false, false);
        }
    }

    /**
     * Packs {@code source}, or returns null if a value does not fit a byte. A sample is packed first, to fail early and
     * to estimate the size of the array.
     */
    static @Nullable ByteRows copyOf(RowSource source, Workers workers) {
        RowSource sample = source.sample();
        try {
            int[] slots = slotsByFrequency(sample);
            int[] bytePositions = new int[slots.length];
            Arrays.setAll(bytePositions, column -> bytePosition(slots[column]));
            RaggedRows sampled =
                    new RaggedRows(sample.count(), 0, false, () -> new Packer(sample, bytePositions), workers);
            double wordsPerRow = (double) sampled.length() / Math.max(1, sample.count());
            RaggedRows packed = new RaggedRows(
                    source.count(), wordsPerRow, false, () -> new Packer(source, bytePositions), workers);
            return new ByteRows(slots, bytePositions, packed);
        } catch (NotAByte notAByte) {
            return null;
        }
    }

    @Override
    public Rows subset(int[] rows, Execution execution) {
        Reader copy = (i, into) -> {
            into.startSparse(starts[rows[i] + 1] - starts[rows[i]]);
            System.arraycopy(words, starts[rows[i]], into.columns(), 0, into.size());
        };
        double wordsPerRow = stored() / 4.0 / count();
        RaggedRows copied = new RaggedRows(rows.length, wordsPerRow, false, () -> copy, execution.workers());
        return new ByteRows(slots, bytePositions, copied);
    }

    /** Returns each column's slot: its rank by the number of non-zero values in the sample, highest first. */
    private static int[] slotsByFrequency(RowSource sample) {
        int width = sample.width();
        long[] keys = new long[width];
        for (int column = 0; column < width; column++) {
            keys[column] = column;
        }
        sample.forEach(row -> {
            for (int i = row.toSparse() - 1; i >= 0; i--) {
                if (Row.lowByte(row.values()[i]) != row.values()[i]) {
                    throw new NotAByte();
                }
                keys[row.columns()[i]] -= 1L << 32;
            }
        });
        Arrays.sort(keys);
        int[] slots = new int[width];
        for (int slot = 0; slot < width; slot++) {
            slots[(int) keys[slot]] = slot;
        }
        return slots;
    }

    /**
     * Returns the position of a slot's byte in a row, counting from the low byte of the first word. Slot s of a block
     * is byte s / 16 of word s % 16, so one shift and mask of a vector gives consecutive slots.
     */
    private static int bytePosition(int slot) {
        return (slot & -BLOCK_VALUES) + 4 * (slot & (BLOCK_WORDS - 1)) + ((slot / BLOCK_WORDS) & 3);
    }

    /** Packs one row at a time. */
    private static final class Packer implements Reader {
        private static final byte[] ZEROS = new byte[BLOCK_VALUES];

        /** The bit pattern of each float from 0 to 255. */
        private static final int[] BITS =
                IntStream.range(0, 256).map(Float::floatToRawIntBits).toArray();

        private final RowSource source;
        private final int[] bytePositions;
        private final IntBuffer asWords;
        private final byte[] bytes;

        Packer(RowSource source, int[] bytePositions) {
            this.source = source;
            this.bytePositions = bytePositions;
            bytes = new byte[padded(bytePositions.length)];
            asWords = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        }

        @Override
        public void read(int row, Row into) {
            if (source instanceof FloatRows floats) {
                scatter(floats.values, row * bytePositions.length);
            } else {
                source.read(row, into);
                if (into.isBytes()) {
                    scatter(into.bytes());
                } else {
                    scatter(into.toFloats(bytePositions.length), 0);
                }
            }
            int end = bytes.length;
            while (end > 0 && Arrays.equals(bytes, end - BLOCK_VALUES, end, ZEROS, 0, BLOCK_VALUES)) {
                end -= BLOCK_VALUES;
            }
            into.startSparse(end / 4);
            asWords.get(0, into.columns(), 0, end / 4);
        }

        private void scatter(byte[] values) {
            for (int column = 0; column < bytePositions.length; column++) {
                bytes[bytePositions[column]] = values[column];
            }
        }

        /**
         * Packs a row of floats. A value fits if converting its low byte back to a float gives the same bits. NaN and
         * infinity fail that test, so this also validates a caller's array.
         */
        private void scatter(float[] values, int offset) {
            int differences = 0;
            for (int column = 0; column < bytePositions.length; column++) {
                float value = values[offset + column] + 0f; // turns -0 into 0
                int low = Row.lowByte(value);
                differences |= BITS[low] ^ Float.floatToRawIntBits(value);
                bytes[bytePositions[column]] = (byte) low;
            }
            if (differences != 0) {
                throw new NotAByte();
            }
        }
    }

    @Override
    public void read(int row, Row into) {
        // Copies the words and pads them with zeros, so that the loop needs no test for the end of the row.
        int length = starts[row + 1] - starts[row];
        into.startSparse(stride / 4);
        int[] padded = into.columns();
        System.arraycopy(words, starts[row], padded, 0, length);
        Arrays.fill(padded, length, stride / 4, 0);
        byte[] bytes = into.startBytes(width);
        for (int column = 0; column < width; column++) {
            bytes[column] = (byte) (padded[bytePositions[column] >>> 2] >>> (bytePositions[column] << 3));
        }
    }

    @Override
    int prefetch(int from, int to) {
        return prefetch(words, starts[from], starts[to]);
    }

    @Override
    public int skipCorrect(Routines routines, long work, float[] weights, int offset, Visits visits, int from) {
        return routines.packed(Routine.SKIP_PACKED, work).skipCorrect(words, starts, weights, offset, visits, from);
    }

    /** Adds {@code amount} times a row to the weights from {@code offset} on. */
    public void addTo(Routines routines, int row, float amount, float[] weights, int offset) {
        routines.packed(Routine.AXPY_PACKED, width)
                .axpy(amount, words, starts[row], starts[row + 1] - starts[row], weights, offset);
    }

    /** Writes a row by slot, and returns the number of slots written; the rest of the row is zero. */
    int unpack(Routines routines, int row, float[] out, int offset) {
        int length = starts[row + 1] - starts[row];
        routines.packed(Routine.UNPACK, width).unpack(words, starts[row], length, out, offset);
        return 4 * length;
    }
}
