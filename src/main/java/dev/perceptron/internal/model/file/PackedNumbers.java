package dev.perceptron.internal.model.file;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;

/**
 * The compact form of a long list of numbers: a bitmap of the non-zero elements, followed by their values as zigzag
 * varints, floats or doubles. {@code docs/formats.md} has the details.
 *
 * @param type 0 for varints, 1 for floats and 2 for doubles
 */
@SuppressWarnings("ArrayRecordComponent")
record PackedNumbers(int count, byte[] present, int type, byte[] values) {
    /** Lists of at least this length are packed. Shorter ones are written as plain JSON, to stay readable. */
    static final int LONG_LIST = 4096;

    static void write(JsonGenerator json, double[] numbers) throws IOException {
        byte[] present = new byte[(numbers.length + 7) / 8];
        int count = 0;
        boolean areWhole = true;
        boolean areFloats = true;
        for (int i = 0; i < numbers.length; i++) {
            if (numbers[i] != 0) {
                present[i >> 3] |= (byte) (1 << (i & 7));
                count++;
                areWhole &= numbers[i] == (int) numbers[i];
                areFloats &= numbers[i] == (float) numbers[i];
            }
        }
        ByteBuffer bytes = ByteBuffer.allocate(Capacity.of(8L * count)).order(ByteOrder.LITTLE_ENDIAN);
        for (double number : numbers) {
            if (number != 0 && areWhole) {
                putVarint(bytes, (int) number);
            } else if (number != 0 && areFloats) {
                bytes.putFloat((float) number);
            } else if (number != 0) {
                bytes.putDouble(number);
            }
        }
        json.writeStartObject();
        json.writeNumberField("count", numbers.length);
        json.writeBinaryField("present", present);
        json.writeFieldName(areWhole ? "wholes" : areFloats ? "floats" : "doubles");
        json.writeBinary(bytes.array(), 0, bytes.position());
        json.writeEndObject();
    }

    private static void putVarint(ByteBuffer bytes, int number) {
        int rest = (number << 1) ^ (number >> 31);
        while ((rest & -128) != 0) {
            bytes.put((byte) (rest | 128));
            rest >>>= 7;
        }
        bytes.put((byte) rest);
    }

    /** Reads a packed list. The parser must be at the object's first field name, {@code count}. */
    static PackedNumbers read(JsonParser json, String name) throws IOException {
        IllegalArgumentException damaged = damaged(name);
        int count = json.nextIntValue(-1);
        if (count < 0 || count > Limits.SPARSE_COLUMNS || !"present".equals(json.nextFieldName())) {
            throw damaged;
        }
        byte[] present = nextBinary(json, (count + 7) / 8, damaged);
        int type = List.of("wholes", "floats", "doubles").indexOf(String.valueOf(json.nextFieldName()));
        if (present.length != (count + 7) / 8 || type < 0) {
            throw damaged;
        }
        int maxBytes = Double.BYTES * Math.min(count, BitSet.valueOf(present).cardinality());
        byte[] values = nextBinary(json, maxBytes, damaged);
        if (json.nextToken() != JsonToken.END_OBJECT) {
            throw damaged;
        }
        return new PackedNumbers(count, present, type, values);
    }

    private static IllegalArgumentException damaged(String name) {
        return new IllegalArgumentException("'" + name + "' holds damaged numbers");
    }

    /** Decodes the list. A zero grows from one bit to 64, so this is put off until the model is known to need it. */
    double[] unpack(String name) {
        ByteBuffer bytes = ByteBuffer.wrap(values).order(ByteOrder.LITTLE_ENDIAN);
        double[] numbers = new double[count];
        boolean areFinite = true;
        try {
            for (int i = 0; i < count; i++) {
                if ((present[i >> 3] & (1 << (i & 7))) != 0) {
                    numbers[i] = type == 0 ? getVarint(bytes) : type == 1 ? bytes.getFloat() : bytes.getDouble();
                    areFinite &= Double.isFinite(numbers[i]);
                }
            }
        } catch (BufferUnderflowException e) {
            throw damaged(name);
        }
        if (!areFinite || bytes.hasRemaining()) {
            throw damaged(name);
        }
        return numbers;
    }

    /**
     * Decodes the next value, a Base64 string of at most {@code maxBytes} bytes. It is streamed, so the parser's limit
     * on strings does not apply; {@code maxBytes} is what stops a decompression bomb.
     */
    private static byte[] nextBinary(JsonParser json, int maxBytes, IllegalArgumentException damaged)
            throws IOException {
        if (json.nextToken() != JsonToken.VALUE_STRING) {
            throw damaged;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] piece, int offset, int length) {
                if (length > maxBytes - size()) {
                    throw damaged;
                }
                super.write(piece, offset, length);
            }
        };
        json.readBinaryValue(bytes);
        return bytes.toByteArray();
    }

    private static int getVarint(ByteBuffer bytes) {
        int rest = 0, shift = 0, next;
        do {
            next = bytes.get();
            rest |= (next & 127) << shift;
            shift += 7;
        } while (next < 0);
        return (rest >>> 1) ^ -(rest & 1);
    }
}
