package dev.perceptron.internal.read.arrays;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.features.Origins;
import dev.perceptron.internal.read.FileFailure;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.internal.rows.Row;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;

/** An open IDX or NumPy array, read one item at a time. An item is a slice along the first dimension: a row. */
final class ArrayFile implements Closeable {
    /** An element type: NumPy's {@code kind} letter (f, i, u, b, or U and S for text), and the size in bytes. */
    record Type(char kind, int size, ByteOrder order) {}

    private static final int SAMPLE_ITEMS = 1000;
    private static final int SAMPLE_BYTES = 1 << 20;

    final String name;
    final String format;
    final int[] dimensions;

    /** The number of elements in an item. */
    final int width;

    private InputStream in;
    private final Type type;
    private final ByteBuffer item;
    private int itemsRead;

    ArrayFile(String name, String format, Type type, int[] dimensions, InputStream in) throws BadFileException {
        this.name = name;
        this.format = format;
        this.type = type;
        this.dimensions = dimensions;
        this.in = in;
        width = widthOf(name, dimensions, type);
        item = ByteBuffer.allocate(width * type.size()).order(type.order());
    }

    /** Returns the number of elements in an item, after checking the dimensions against the limits. */
    static int widthOf(String name, int[] dimensions, Type type) throws BadFileException {
        long elements = 1;
        for (int i = 0; i < dimensions.length; i++) {
            elements *= i == 0 ? 1 : dimensions[i];
            if (dimensions[i] < 1
                    || elements > Limits.DENSE_COLUMNS
                    || elements * type.size() > 8L * Limits.DENSE_COLUMNS) {
                throw new BadFileException(
                        name,
                        "dimension " + (i + 1) + " of the header is " + Integer.toUnsignedString(dimensions[i])
                                + "; the limits are 1 to " + Integer.MAX_VALUE + " items of 1 to "
                                + Limits.DENSE_COLUMNS + " values");
            }
        }
        return (int) elements;
    }

    int count() {
        return dimensions[0];
    }

    /** Returns whether the elements are floats, and a file of {@code bytes} has room for all that the header claims. */
    boolean holdsFloatsWithin(long bytes) {
        return type.kind() == 'f' && (long) count() * item.capacity() <= bytes;
    }

    boolean holdsText() {
        return Character.isUpperCase(type.kind());
    }

    /**
     * Chooses each feature's origin, the offset subtracted before rounding to float, from the first items without
     * consuming them. Returns an empty array if all are 0.
     */
    double[] chooseOrigins() throws IOException {
        if (holdsText() || type.size() < Integer.BYTES || (type.kind() == 'f' && type.size() == Float.BYTES)) {
            return new double[0];
        }
        byte[] bytes = in.readNBytes(item.capacity() * Math.min(SAMPLE_ITEMS, 1 + SAMPLE_BYTES / item.capacity()));
        in = new SequenceInputStream(new ByteArrayInputStream(bytes), in);
        ByteBuffer sample = ByteBuffer.wrap(bytes).order(type.order());
        double[] origins = new double[width];
        Arrays.setAll(
                origins, i -> Origins.choose(bytes.length / item.capacity(), row -> valueIn(sample, row * width + i)));
        return Arrays.stream(origins).anyMatch(origin -> origin != 0) ? origins : new double[0];
    }

    /** Reads the next item into a row, and subtracts the {@code origins} unless that array is empty. */
    void next(Row row, double[] origins) throws IOException {
        if (type.size() == 1 && type.kind() != 'i' && origins.length == 0) {
            fill(row.startBytes(width));
            return;
        }
        fill(item.array());
        float[] values = row.startFloats(width);
        boolean areFloats = type.kind() == 'f' && type.size() == Float.BYTES && origins.length == 0;
        if (areFloats) {
            item.asFloatBuffer().get(values, 0, width);
        }
        for (int i = 0; i < width; i++) {
            if (!areFloats || !Float.isFinite(values[i])) {
                values[i] = (float) (origins.length == 0 ? element(i) : element(i) - origins[i]);
            }
        }
    }

    /** Reads the next item, and returns its first element as a label; empty if that is missing. */
    String nextLabel() throws IOException {
        fill(item.array());
        if (holdsText()) {
            String encoding =
                    type.kind() == 'S' ? "UTF-8" : type.order() == ByteOrder.BIG_ENDIAN ? "UTF-32BE" : "UTF-32LE";
            return new String(item.array(), 0, type.size(), Charset.forName(encoding)).trim();
        } else if (type.kind() == 'b') {
            return Boolean.toString(item.get(0) != 0);
        } else if (type.kind() != 'f' && type.size() == Long.BYTES) {
            return type.kind() == 'u' ? Long.toUnsignedString(item.getLong(0)) : Long.toString(item.getLong(0));
        }
        if (Double.isNaN(valueIn(item, 0))) {
            return "";
        }
        double label = element(0);
        return label == (double) (long) label
                ? Long.toString((long) label)
                : new BigDecimal(label, MathContext.DECIMAL32).toString();
    }

    private void fill(byte[] into) throws IOException {
        int length;
        try {
            length = in.readNBytes(into, 0, item.capacity());
        } catch (IOException e) {
            throw FileFailure.of(name, "near item " + (itemsRead + 1) + ": ", e);
        }
        if (length < item.capacity()) {
            throw new BadFileException(
                    name, "the file is truncated: its header claims " + count() + " items, and it holds " + itemsRead);
        }
        itemsRead++;
    }

    /** Returns element {@code i} of the current item, or throws if it is not finite as a float. */
    private double element(int i) throws BadFileException {
        double value = valueIn(item, i);
        if (!Float.isFinite((float) value)) {
            throw new BadFileException(
                    name, "item " + itemsRead + ", value " + (i + 1) + " is not a finite float: " + value);
        }
        return value;
    }

    private double valueIn(ByteBuffer elements, int i) {
        long bits =
                switch (type.size()) {
                    case 1 -> elements.get(i);
                    case 2 -> elements.getShort(2 * i);
                    case 4 -> elements.getInt(4 * i);
                    default -> elements.getLong(8 * i);
                };
        return switch (type.kind()) {
            case 'f' ->
                type.size() == 8
                        ? Double.longBitsToDouble(bits)
                        : type.size() == 4 ? Float.intBitsToFloat((int) bits) : half((int) bits);
            case 'i' -> (double) bits;
            default -> bits < 0 ? bits + Math.scalb(1.0, 8 * type.size()) : (double) bits;
        };
    }

    /**
     * Converts an IEEE half-precision number. Shifting its exponent and mantissa into a float's fields gives the value
     * times 2⁻¹¹², since the exponent biases are 15 and 127. An exponent of all ones means infinity or NaN.
     */
    private static float half(int bits) {
        float scaled = Float.intBitsToFloat((bits & 0x80000000) | ((bits & 0x7FFF) << 13));
        return (bits & 0x7C00) != 0x7C00
                ? scaled * 0x1p112f
                : (bits & 0x3FF) == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    }

    /** Checks that nothing follows the last item. Reaching the end also verifies a compressed file's checksum. */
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

    @Override
    public void close() throws IOException {
        in.close();
    }
}
