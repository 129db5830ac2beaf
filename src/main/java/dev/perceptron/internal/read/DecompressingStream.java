package dev.perceptron.internal.read;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A stream that decompresses gzip or bzip2. It reads concatenated members as one, and skips the zero padding that tapes
 * and archivers add.
 */
final class DecompressingStream extends InputStream {
    private final InputStream compressed;
    private final boolean isGzip;
    private @Nullable InputStream current;

    private DecompressingStream(InputStream compressed, boolean isGzip) {
        this.compressed = new BufferedInputStream(compressed, 1 << 16);
        this.isGzip = isGzip;
    }

    /**
     * Returns {@code InputStream} rather than this type, so that verifying the caller does not load this class or
     * Commons Compress when the file is not compressed.
     */
    static InputStream of(InputStream compressed, boolean isGzip) {
        return new DecompressingStream(compressed, isGzip);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (length > 0) {
            int count = current == null ? -1 : current.read(into, offset, length);
            if (count >= 0) {
                return count;
            }
            int next;
            do {
                compressed.mark(1);
                next = compressed.read();
            } while (next == 0);
            if (next < 0) {
                return -1;
            }
            compressed.reset();
            current = isGzip ? new GzipCompressorInputStream(compressed) : new BZip2CompressorInputStream(compressed);
        }
        return 0;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }
}
