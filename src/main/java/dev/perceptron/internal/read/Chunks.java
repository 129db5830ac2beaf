package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Limits;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a text file into chunks of whole records, has them parsed on all threads, and merges them in order. */
public final class Chunks {
    private static final int LONGEST_RECORD = 4 * Limits.LINE_LENGTH;

    /** Takes a chunk's rows into the whole, on the thread that reads. */
    public interface Merge<P> {
        void merge(P parsed) throws BadFileException;
    }

    private final TextInput source;
    private final Reader in;
    private final Cutter cutter;
    private final Reading reading;
    private long line;
    private char[] carried = {};
    private boolean isAtEnd;

    /** What ends the file early, once the records before it have been merged. */
    private @Nullable BadFileException fault;

    /** Prepares to read from a line on. */
    public Chunks(TextInput source, long firstLine, Cutter cutter, Reading reading) throws IOException {
        this.source = source;
        this.cutter = cutter;
        this.reading = reading;
        in = source.from(firstLine);
        line = firstLine;
    }

    /** The first fault in the file is the one thrown, whatever the threads and the size of a chunk. */
    public <P extends ChunkParser> void read(Supplier<P> parsers, Merge<P> merge) throws IOException {
        int threads = Workers.affordable(
                reading.hints.threads,
                16.0 * Math.max(reading.hints.chunk, source.head().length() / 4));
        Deque<P> idle = new ArrayDeque<>();
        try (Workers workers = new Workers(threads)) {
            while (!isAtEnd) {
                // When a pipe pauses, the chunks so far are merged and handed on before reading waits for more.
                workers.<P>mapInOrder(
                        threads,
                        number -> {
                            if (isAtEnd || (number > 0 && isPausing())) {
                                return null;
                            }
                            P parser = idle.isEmpty() ? parsers.get() : idle.pop();
                            fill(parser);
                            return Executors.callable(parser::run, parser);
                        },
                        parsed -> idle.push(merged(parsed, merge)));
                if (!isAtEnd) {
                    reading.destination.pause();
                }
            }
        }
        if (fault != null) {
            throw fault;
        }
    }

    private <P extends ChunkParser> P merged(P parsed, Merge<P> merge) {
        try {
            merge.merge(parsed);
        } catch (BadFileException e) {
            throw new FileFault(e);
        }
        if (parsed.fault != null) {
            throw new FileFault(parsed.fault);
        }
        reading.parsed(parsed.rows.count());
        return parsed;
    }

    private boolean isPausing() {
        try {
            return source.input.mayPause() && !in.ready();
        } catch (IOException e) {
            throw new FileFault(FileFailure.of(reading.name, "", e));
        }
    }

    private void fill(ChunkParser parser) {
        int wanted = carried.length + reading.hints.chunk;
        char[] text = parser.text.length > wanted ? parser.text : new char[wanted + wanted / 8 + 1];
        System.arraycopy(carried, 0, text, 0, carried.length);
        int length = carried.length;
        do {
            if (length == wanted) {
                wanted = Math.min(2 * wanted, LONGEST_RECORD + 1);
                text = text.length > wanted ? text : Arrays.copyOf(text, wanted + 1);
            }
            length = readInto(text, length, wanted);
            boolean isAll = isAtEnd && fault == null;
            if (isAll) {
                text[length++] = '\n';
            }
            cutter.cutAnew(text, length, isAll);
            if (cutter.fault != null || (cutter.end == 0 && length > LONGEST_RECORD)) {
                fail(
                        cutter.fault == null
                                ? "it is longer than the limit of " + LONGEST_RECORD + " characters"
                                : cutter.fault);
            }
        } while (cutter.end == 0 && !isAtEnd);
        parser.text = text;
        parser.length = cutter.end;
        parser.firstLine = line;
        line += cutter.lines;
        carried = Arrays.copyOfRange(text, cutter.end, isAtEnd ? cutter.end : length);
    }

    private void fail(String cause) {
        fault = reading.bad("line " + (line + cutter.lines) + ": " + cause);
        isAtEnd = true;
    }

    private int readInto(char[] text, int from, int to) {
        int length = from;
        try {
            do {
                int count = in.read(text, length, to - length);
                isAtEnd = count < 0;
                length += Math.max(0, count);
            } while (!isAtEnd && length < to && !isPausing());
        } catch (CharacterCodingException e) {
            fault = reading.bad(
                    "the text is not all " + source.charset + "; name its encoding, as in `encoding windows-1252`");
            isAtEnd = true;
        } catch (IOException e) {
            fault = FileFailure.of(reading.name, "", e);
            isAtEnd = true;
        }
        return length;
    }
}
