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
 * Whole numbers from 0 to 255, four to a word in the blocks that {@link Routines} describes. The columns that are most
 * often non-zero get the first slots, and each row ends with its last non-zero block.
 */
public final class ByteRows extends DenseRows {
    private static final long serialVersionUID = 1;

    private final int[] places;

    private final int[] starts;
    private final int[] words;

    private ByteRows(int[] slots, int[] places, RaggedRows built) {
        super(Layout.BYTES, built.starts.length - 1, slots, padded(slots.length), 4L * built.length(), false);
        this.places = places;
        starts = built.starts;
        words = built.words;
        float[] largest = new float[stride];
        Arrays.fill(largest, 0, width, 255f);
        maxAbs = largest;
    }

    private static int padded(int width) {
        return Capacity.of((width + BLOCK_VALUES - 1L) / BLOCK_VALUES * BLOCK_VALUES);
    }

    /** Ends packing at the first value that does not fit a byte. */
    @SuppressWarnings("serial")
    private static final class Misfit extends RuntimeException {
        Misfit() {
            super(null, null, false, false);
        }
    }

    /** Packs {@code source}, or returns null if a value does not fit. A sample is tried first, and sizes the array. */
    static @Nullable ByteRows copyOf(RowSource source, Workers workers) {
        RowSource sample = source.sample();
        try {
            int[] slots = slotsByFrequency(sample);
            int[] places = new int[slots.length];
            Arrays.setAll(places, column -> place(slots[column]));
            RaggedRows sampled = new RaggedRows(sample.count(), 0, false, () -> new Packer(sample, places), workers);
            double wordsPerRow = (double) sampled.length() / Math.max(1, sample.count());
            return new ByteRows(
                    slots,
                    places,
                    new RaggedRows(source.count(), wordsPerRow, false, () -> new Packer(source, places), workers));
        } catch (Misfit misfit) {
            return null;
        }
    }

    @Override
    public Rows subset(int[] rows, Execution execution) {
        RaggedRows.Encoder copy = (i, into) -> {
            into.startSparse(starts[rows[i] + 1] - starts[rows[i]]);
            System.arraycopy(words, starts[rows[i]], into.columns(), 0, into.size());
        };
        return new ByteRows(
                slots,
                places,
                new RaggedRows(rows.length, stored() / 4.0 / count(), false, () -> copy, execution.workers()));
    }

    private static int[] slotsByFrequency(RowSource sample) {
        int width = sample.width();
        long[] keys = new long[width];
        for (int column = 0; column < width; column++) {
            keys[column] = column;
        }
        sample.forEach(row -> {
            for (int i = row.toSparse() - 1; i >= 0; i--) {
                if (Row.lowByte(row.values()[i]) != row.values()[i]) {
                    throw new Misfit();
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

    /** The position of a slot's byte in a row, counting from the low byte of the first word. */
    private static int place(int slot) {
        return (slot & -BLOCK_VALUES) + 4 * (slot & (BLOCK_WORDS - 1)) + ((slot / BLOCK_WORDS) & 3);
    }

    /** Packs one row at a time. */
    private static final class Packer implements RaggedRows.Encoder {
        private static final byte[] ZEROS = new byte[BLOCK_VALUES];

        /** The bits of each byte as a float. */
        private static final int[] BITS =
                IntStream.range(0, 256).map(Float::floatToRawIntBits).toArray();

        private final RowSource source;
        private final int[] places;
        private final IntBuffer asWords;
        private final byte[] bytes;

        Packer(RowSource source, int[] places) {
            this.source = source;
            this.places = places;
            bytes = new byte[padded(places.length)];
            asWords = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        }

        @Override
        public void encode(int row, Row into) {
            if (source instanceof FloatRows floats) {
                scatter(floats.values, row * places.length);
            } else {
                source.read(row, into);
                if (into.isBytes()) {
                    scatter(into.bytes());
                } else {
                    scatter(into.toFloats(places.length), 0);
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
            for (int column = 0; column < places.length; column++) {
                bytes[places[column]] = values[column];
            }
        }

        /** A value fits if it has the bits of its own low byte. NaN and infinity do not, so this also checks a caller's array. */
        private void scatter(float[] values, int offset) {
            int differences = 0;
            for (int column = 0; column < places.length; column++) {
                float value = values[offset + column] + 0f; // turns -0 into 0
                int low = Row.lowByte(value);
                differences |= BITS[low] ^ Float.floatToRawIntBits(value);
                bytes[places[column]] = (byte) low;
            }
            if (differences != 0) {
                throw new Misfit();
            }
        }
    }

    @Override
    public void read(int row, Row into) {
        // Padding a copy of the words with zeros saves a test for each column.
        int length = starts[row + 1] - starts[row];
        into.startSparse(stride / 4);
        int[] padded = into.columns();
        System.arraycopy(words, starts[row], padded, 0, length);
        Arrays.fill(padded, length, stride / 4, 0);
        byte[] bytes = into.startBytes(width);
        for (int column = 0; column < width; column++) {
            bytes[column] = (byte) (padded[places[column] >>> 2] >>> (places[column] << 3));
        }
    }

    @Override
    int prefetch(int from, int to) {
        return prefetch(words, starts[from], starts[to]);
    }

    @Override
    public int skipClear(Routines routines, long work, float[] weights, int offset, Visits visits, int from) {
        return routines.packed(Routine.SKIP_PACKED, work).skipClear(words, starts, weights, offset, visits, from);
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
