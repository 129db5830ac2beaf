package dev.perceptron.internal.read.arrays;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.read.Input;
import dev.perceptron.internal.read.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parser of a {@code .npy} header: a Python dictionary with the array's type, order and shape. */
final class NpyFile {
    private static final String MAGIC = "\u0093NUMPY";
    private static final int MAX_HEADER_BYTES = 1 << 16;

    private NpyFile() {}

    static boolean recognises(byte[] head) {
        return head.length >= 12 && new String(head, 0, MAGIC.length(), StandardCharsets.ISO_8859_1).equals(MAGIC);
    }

    static ArrayFile open(Input input) throws IOException {
        ByteBuffer start = ByteBuffer.wrap(input.head()).order(ByteOrder.LITTLE_ENDIAN);
        boolean isFirstVersion = start.get(6) == 1;
        int length = isFirstVersion ? start.getChar(8) : start.getInt(8);
        InputStream in = input.bytes();
        in.skipNBytes(isFirstVersion ? 10 : 12);
        String header = new String(in.readNBytes(Math.max(0, Math.min(length, MAX_HEADER_BYTES))), UTF_8);
        Matcher type = Pattern.compile("'descr': *'([<>|=])(f[248]|[iu][1248]|b1|[US][1-9]\\d{0,4})'")
                .matcher(header);
        Matcher shape = Pattern.compile("'shape': *\\(((\\d{1,18}+L?(, *|(?=\\)))){1,32})\\)")
                .matcher(header);
        if (!type.find() || !shape.find()) {
            throw new BadFileException(
                    input.name,
                    header.contains("'|O")
                            ? "this array holds Python objects; save it after astype(float), or labels after astype(str)"
                            : "the header does not describe an array of plain numbers, booleans or text: "
                                    + Messages.quote(header.strip()));
        }
        char kind = type.group(2).charAt(0);
        int size = Integer.parseInt(type.group(2).substring(1)) * (kind == 'U' ? 4 : 1);
        ArrayFile.Type element = new ArrayFile.Type(
                kind, size, type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int[] dimensions = Pattern.compile("\\d+")
                .matcher(shape.group(1))
                .results()
                .mapToInt(digits -> (int) Math.min(Long.parseLong(digits.group()), 0xFFFFFFFFL))
                .toArray();
        int width = ArrayFile.widthOf(input.name, dimensions, element);
        boolean isByColumn = width > 1 && header.matches("(?s).*'fortran_order': *True.*");
        return new ArrayFile(
                input.name,
                "NumPy",
                element,
                dimensions,
                isByColumn ? new Transposed(in, dimensions, width, size) : in);
    }
}
