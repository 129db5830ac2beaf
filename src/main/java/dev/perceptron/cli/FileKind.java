package dev.perceptron.cli;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * A kind of output file, recognised by its content. Without {@code --force}, an output may overwrite only a file of the
 * same kind.
 */
record FileKind(String name, Recogniser recogniser) {
    /** Decides whether content is of this kind, reading no more of it than necessary. */
    interface Recogniser {
        boolean recognises(InputStream content) throws IOException;
    }

    static final FileKind MODEL = startingWith("a model", "\\s*\\{\\s*\"format\"\\s*:\\s*\"perceptron-model\"");
    static final FileKind PICTURE = startingWith("a picture", "\\x89PNG\\r\\n|(<[?!][^>]*>\\s*)*+<svg\\b");

    /** Matches the first two fields of the protocol buffer: the format version and the producer's name. */
    static final FileKind ONNX = startingWith("an exported model", "\\x08.\\x12\\nperceptron");

    private static final int START_BYTES = 1024;

    private static FileKind startingWith(String name, String regex) {
        return new FileKind(name, content -> Pattern.compile(regex, Pattern.DOTALL)
                .matcher(new String(content.readNBytes(START_BYTES), StandardCharsets.ISO_8859_1))
                .lookingAt());
    }

    /** Returns whether a file, gzipped or not, is of this kind. Returns false if it cannot be read. */
    boolean includes(Path file) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            in.mark(2);
            boolean isGzip = (in.read() | (in.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
            in.reset();
            try (InputStream content = isGzip ? new GZIPInputStream(in) : in) {
                return recogniser.recognises(content);
            }
        } catch (IOException | UncheckedIOException unreadable) {
            return false;
        }
    }
}
