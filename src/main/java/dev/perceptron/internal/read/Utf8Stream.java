package dev.perceptron.internal.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stream that transcodes text to UTF-8. Undecodable input becomes the byte 0xFF, which is invalid in UTF-8, so that
 * the parser fails there and can report the line number.
 */
final class Utf8Stream extends BlockStream {
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer raw = ByteBuffer.allocate(1 << 16).flip();
    private final CharBuffer chars = CharBuffer.allocate(2 * raw.capacity());
    private boolean needsInput = true;
    private boolean isAtEnd;

    Utf8Stream(InputStream in, Charset charset) {
        this.in = in;
        decoder = charset.newDecoder();
    }

    @Override
    protected @Nullable ByteBuffer nextBlock() throws IOException {
        if (needsInput && isAtEnd) {
            return null;
        } else if (needsInput) {
            int count = in.read(raw.compact().array(), raw.position(), raw.remaining());
            isAtEnd = count < 0;
            raw.position(raw.position() + Math.max(0, count)).flip();
        }
        CoderResult result = decoder.decode(raw, chars.clear(), isAtEnd);
        needsInput = result.isUnderflow();
        byte[] utf8 = chars.flip().toString().getBytes(StandardCharsets.UTF_8);
        if (result.isError()) {
            raw.position(raw.position() + result.length());
            utf8 = Arrays.copyOf(utf8, utf8.length + 1);
            utf8[utf8.length - 1] = (byte) 0xFF;
        }
        return ByteBuffer.wrap(utf8);
    }

    @Override
    public int available() throws IOException {
        return super.available() > 0 ? super.available() : in.available();
    }
}
