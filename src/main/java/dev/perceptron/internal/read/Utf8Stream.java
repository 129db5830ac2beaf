package dev.perceptron.internal.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/**
 * A stream that transcodes text to UTF-8. Undecodable input becomes the byte 0xFF, which is invalid in UTF-8, so that
 * the parser fails there and can report the line number.
 */
final class Utf8Stream extends InputStream {
    private final InputStream in;
    private final CharsetDecoder decoder;
    private final ByteBuffer raw = ByteBuffer.allocate(1 << 16).flip();
    private final CharBuffer chars = CharBuffer.allocate(2 * raw.capacity());
    private ByteBuffer out = ByteBuffer.allocate(0);
    private boolean needsInput = true;
    private boolean isAtEnd;

    Utf8Stream(InputStream in, Charset charset) {
        this.in = in;
        decoder = charset.newDecoder();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (!out.hasRemaining()) {
            if (needsInput && isAtEnd) {
                return -1;
            } else if (needsInput) {
                int count = in.read(raw.compact().array(), raw.position(), raw.remaining());
                isAtEnd = count < 0;
                raw.position(raw.position() + Math.max(0, count)).flip();
            }
            CoderResult result = decoder.decode(raw, chars.clear(), isAtEnd);
            needsInput = result.isUnderflow();
            out = ByteBuffer.wrap(chars.flip().toString().getBytes(StandardCharsets.UTF_8));
            if (result.isError()) {
                raw.position(raw.position() + result.length());
                out = ByteBuffer.allocate(out.limit() + 1)
                        .put(out)
                        .put((byte) 0xFF)
                        .flip();
            }
        }
        int count = Math.min(length, out.remaining());
        out.get(into, offset, count);
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int available() throws IOException {
        return out.hasRemaining() ? out.remaining() : in.available();
    }
}
