package dev.perceptron.internal.rows;

import static dev.perceptron.internal.vector.Routines.BLOCK_VALUES;
import static dev.perceptron.internal.vector.Routines.BLOCK_WORDS;

import dev.perceptron.data.Layout;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.vector.Alignment;
import dev.perceptron.internal.vector.Routines;
import dev.perceptron.internal.vector.Visits;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Whole numbers from 0 to 255, four to a word in the blocks that {@link Routines} describes. The columns that are most
 * often non-zero get the first slots, and each row ends with its last non-zero block.
 */
public final class ByteRows implements DenseRows {
    private static final long serialVersionUID = 1;
    private final int[] slots;
    private final int[] places;
    private final float[] peaks;
    private final int[] starts;
    private final int[] words;

    private ByteRows(int[] slots, int[] places, int padded, int[] starts, int[] words) {
        this.slots = slots;
        this.places = places;
        this.starts = starts;
        this.words = words;
        peaks = new float[padded];
        Arrays.fill(peaks, 0, slots.length, 255f);
    }

    /** Packs {@code source}, or returns null at the first value that does not fit. */
    static @Nullable ByteRows copyOf(RowSource source, int threads) {
        int width = source.width();
        int padded = Capacity.of((width + BLOCK_VALUES - 1L) / BLOCK_VALUES * BLOCK_VALUES);
        RowSource sample = source.sample();
        if (!fitsBytes(sample)) {
            return null;
        }
        int[] slots = slotsByFrequency(sample);
        int[] places = new int[width];
        for (int column = 0; column < width; column++) {
            places[column] = place(slots[column]);
        }
        Packer sampler = new Packer(places, padded);
        long sampleWords = 0;
        for (int row = 0; row < sample.count(); row++) {
            sampleWords += sampler.pack(sample, row);
        }
        // The sample sizes the array, so that it is seldom copied to grow.
        double expected = 1.05 * (double) sampleWords / Math.max(1, sample.count()) * source.count();
        int[][] words = {new int[Capacity.of(Alignment.length((long) expected, 0))]};
        int[] starts = new int[source.count() + 1];
        starts[0] = Alignment.start(words[0].length);
        int rows = 1 + 4 * FloatRows.CHUNK / padded;
        AtomicBoolean fits = new AtomicBoolean(true);
        Workers.runInOrder(
                Workers.worthwhile(threads, (double) source.count() * width),
                (int) (((long) source.count() + rows - 1) / rows),
                () -> Map.entry(new Packer(places, padded), new int[rows * padded / 4]),
                (own, chunk) -> {
                    for (int row = chunk * rows, end = 0;
                            row < Math.min(source.count(), (chunk + 1L) * rows) && fits.get();
                            row++) {
                        int length = own.getKey().pack(source, row);
                        if (length < 0) {
                            fits.set(false);
                            return;
                        }
                        own.getKey().packed.copyWords(own.getValue(), end, length);
                        end += length;
                        starts[row + 1] = end;
                    }
                },
                (own, chunk) -> {
                    int last = (int) Math.min(source.count(), (chunk + 1L) * rows);
                    int at = starts[chunk * rows];
                    if (fits.get()) {
                        words[0] = starts[last] > words[0].length - at
                                ? Arrays.copyOf(words[0], Capacity.grown((long) at + starts[last]))
                                : words[0];
                        System.arraycopy(own.getValue(), 0, words[0], at, starts[last]);
                        for (int row = chunk * rows; row < last; row++) {
                            starts[row + 1] += at;
                        }
                    }
                });
        return fits.get() ? new ByteRows(slots, places, padded, starts, words[0]) : null;
    }

    private static boolean fitsBytes(RowSource sample) {
        Row buffer = new Row();
        for (int row = 0; row < sample.count(); row++) {
            sample.read(row, buffer);
            for (int i = buffer.isBytes() ? -1 : buffer.toSparse() - 1; i >= 0; i--) {
                if (Row.lowByte(buffer.values()[i]) != buffer.values()[i]) {
                    return false;
                }
            }
        }
        return true;
    }

    private static int[] slotsByFrequency(RowSource sample) {
        int width = sample.width();
        long[] keys = new long[width];
        for (int column = 0; column < width; column++) {
            keys[column] = column;
        }
        sample.forEach(row -> {
            for (int i = row.toSparse() - 1; i >= 0; i--) {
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
    private static final class Packer {
        private final int[] places;
        private final byte[] bytes;
        private final byte[] zeros;
        private final Row buffer = new Row();
        final WordBytes packed = new WordBytes();

        Packer(int[] places, int padded) {
            this.places = places;
            bytes = packed.room(padded);
            zeros = new byte[padded];
        }

        /** Fills {@link #packed}, and returns how many words the row needs, or -1 if it does not fit. */
        int pack(RowSource source, int row) {

            source.read(row, buffer);
            System.arraycopy(zeros, 0, bytes, 0, bytes.length);
            if (!scatter(buffer, places, bytes)) {
                return -1;
            }
            int end = bytes.length;
            while (end > 0 && Arrays.equals(bytes, end - BLOCK_VALUES, end, zeros, 0, BLOCK_VALUES)) {
                end -= BLOCK_VALUES;
            }
            return end / 4;
        }

        /** Writes each column's value to its place among zeros; returns false if a value does not fit a byte. */
        private static boolean scatter(Row row, int[] places, byte[] into) {
            row.narrow();
            int size = row.size();
            if (row.isBytes()) {
                byte[] values = row.bytes();
                for (int column = 0; column < size; column++) {
                    into[places[column]] = values[column];
                }
            } else if (row.isSparse()) {
                int[] columns = row.columns();
                float[] values = row.values();
                for (int i = 0; i < size; i++) {
                    int value = Row.lowByte(values[i]);
                    if (value != values[i]) {
                        return false;
                    }
                    into[places[columns[i]]] = (byte) value;
                }
            }
            return row.isBytes() || row.isSparse();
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
        byte[] flat = into.spare.flatten(words, starts[row], starts[row + 1], peaks.length);
        byte[] bytes = into.startBytes(places.length);
        for (int column = 0; column < places.length; column++) {
            bytes[column] = flat[places[column]];
        }
    }

    @Override
    public int touch(int from, int to) {
        return CacheLines.touch(words, starts[from], starts[to]);
    }

    /** Returns the slot of each column. */
    public int[] slots() {
        return slots;
    }

    @Override
    public float[] peaks(int threads) {
        return peaks;
    }

    @Override
    public int skipClear(Routines routines, float[] weights, int offset, Visits visits, int from) {
        return routines.packed().skipClear(words, starts, weights, offset, visits, from);
    }

    /** Adds {@code amount} times a row to the weights from {@code offset} on. */
    public void addTo(Routines routines, int row, float amount, float[] weights, int offset) {
        routines.packed().axpy(amount, words, starts[row], starts[row + 1] - starts[row], weights, offset);
    }

    /** Writes a row by slot, and returns the number of slots written; the rest of the row is zero. */
    public int unpack(Routines routines, int row, float[] out, int offset) {
        int length = starts[row + 1] - starts[row];
        routines.packed().unpack(words, starts[row], length, out, offset);
        return 4 * length;
    }
}
