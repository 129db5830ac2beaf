package dev.perceptron.internal.rows;

import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;

/**
 * Serialises a double array that may be mostly zeros, as a bit map of the non-zero elements followed by their values.
 */
public final class SparseDoubles {
    private SparseDoubles() {}

    public static void write(double[] values, ObjectOutput out) throws IOException {
        long[] present = new long[values.length / 64 + 1];
        double[] kept = new double[values.length + 1];
        int count = 0;
        for (int i = 0; i < values.length; i++) {
            long bits = Double.doubleToRawLongBits(values[i]);
            long isPresent = (bits | -bits) >>> 63; // a branch here would be unpredictable
            present[i >>> 6] |= isPresent << i;
            kept[count] = values[i];
            count += (int) isPresent;
        }
        ByteBuffer bytes = ByteBuffer.allocate(Capacity.of((long) Double.BYTES * count));
        bytes.order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer().put(kept, 0, count);
        out.writeInt(values.length);
        out.writeObject(present);
        out.writeObject(bytes.array());
    }

    public static double[] read(ObjectInput in) throws IOException, ClassNotFoundException {
        double[] values = new double[in.readInt()];
        long[] present = (long[]) in.readObject();
        DoubleBuffer kept = ByteBuffer.wrap((byte[]) in.readObject())
                .order(ByteOrder.LITTLE_ENDIAN)
                .asDoubleBuffer();
        for (int word = 0; word < present.length; word++) {
            for (long rest = present[word]; rest != 0; rest &= rest - 1) {
                values[64 * word + Long.numberOfTrailingZeros(rest)] = kept.get();
            }
        }
        return values;
    }
}
