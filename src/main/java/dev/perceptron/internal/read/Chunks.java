package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a text file parsed in chunks on all threads, and merges them in order. Each chunk is parsed as if it started with a record. If the one before it
 * ended within a quoted cell, it is parsed again. So the rows, and the first fault, do not depend on the threads or the size of a chunk.
 */
public final class Chunks<P extends ChunkParser> {
    /** Takes a chunk's rows into the whole, on the calling thread. */
    public interface Merge<P> {
        void merge(P parsed, long firstLine) throws BadFileException;
    }

    private final ReadContext context;
    private final Supplier<P> parsers;
    private final Merge<P> merge;
    private final Deque<P> idle = new ArrayDeque<>();
    private long line;
    private long size;

    /** The start of a record that the last chunk left open. */
    private byte[] open = {};

    public Chunks(ReadContext context, Supplier<P> parsers, Merge<P> merge) {
        this.context = context;
        this.parsers = parsers;
        this.merge = merge;
    }

    /** Reads from a line on, counted from 1. The last line is left out if {@code isFooter} says so, once all others have been merged. */
    public void read(TextInput text, long firstLine, Predicate<String> isFooter) throws IOException {
        line = firstLine;
        size = text.input.size();
        int threads = Workers.affordable(
                context.hints.threads,
                16.0 * Math.max(context.hints.chunk, text.head().length() / 4));
        try (Ranges ranges = new Ranges(text.input, text.startOf(firstLine), context.hints.chunk);
                Workers workers = new Workers(threads)) {
            while (!ranges.isAtEnd) {
                // When a pipe pauses, the chunks so far are merged and handed on before reading waits for more.
                workers.<P>mapInOrder(threads, number -> nextJob(ranges, number), this::merge);
                if (!ranges.isAtEnd) {
                    context.destination.pause();
                }
            }
            if (ranges.failure != null) {
                throw ranges.failure;
            }
            requireWithinLimit(ranges.rest.length);
            if (open.length > 0
                    || (ranges.rest.length > 0 && !isFooter.test(new String(ranges.rest, StandardCharsets.UTF_8)))) {
                P last = idle.pop();
                boolean isEnded = ranges.rest.length > 0 && ranges.rest[ranges.rest.length - 1] == '\n';
                last.bytes = Arrays.copyOf(ranges.rest, ranges.rest.length + (isEnded ? 0 : 1));
                last.length = last.bytes.length;
                last.bytes[last.length - 1] = '\n';
                parseAfterOpen(last, true);
                merge(last);
            }
        }
    }

    private @Nullable Callable<P> nextJob(Ranges ranges, int number) {
        try {
            if (ranges.isAtEnd || (number > 0 && ranges.isPausing())) {
                return null;
            }
        } catch (IOException e) {
            throw failed(e);
        }
        P parser = idle.isEmpty() ? parsers.get() : idle.pop();
        Ranges.Hole hole = ranges.next(parser);
        return () -> {
            try {
                ranges.fill(hole, parser);
            } catch (IOException e) {
                throw failed(e);
            }
            parser.run(false);
            return parser;
        };
    }

    private FileFault failed(IOException cause) {
        return new FileFault(FileFailure.of(context.name, "", cause));
    }

    private void requireWithinLimit(int length) {
        if (length > Ranges.LONGEST_RECORD) {
            throw new FileFault(context.bad(
                    "line " + line + ": it is longer than the limit of " + Ranges.LONGEST_RECORD + " bytes"));
        }
    }

    private void parseAfterOpen(P parser, boolean endsFile) {
        requireWithinLimit(open.length);
        byte[] joined = Arrays.copyOf(open, open.length + parser.length);
        System.arraycopy(parser.bytes, 0, joined, open.length, parser.length);
        parser.bytes = joined;
        parser.length = joined.length;
        open = new byte[0];
        parser.run(endsFile);
    }

    private void merge(P parsed) {
        if (open.length > 0) {
            parseAfterOpen(parsed, false);
        }
        try {
            merge.merge(parsed, line);
        } catch (BadFileException e) {
            throw new FileFault(e);
        }
        passOn(parsed);
        if (parsed.fault != null) {
            throw new FileFault(context.bad("line " + (line + parsed.fault.line) + parsed.fault.getMessage()));
        }
        line += parsed.lines;
        open = Arrays.copyOfRange(parsed.bytes, parsed.parsedBytes, parsed.length);
        idle.push(parsed);
    }

    /** The first chunk and the file's size tell how much room the rows will take. */
    private void passOn(P chunk) {
        RowBlock rows = chunk.rows;
        for (int row = 0; row < rows.count(); row++) {
            if (rows.labels[row] != Row.NO_LABEL) {
                rows.labels[row] = context.checked(chunk.labels.countIn(context.labels, rows.labels[row], 0).code);
            }
        }
        double chunks = (double) size / chunk.length;
        if (context.rows == 0 && chunks > 2 && !rows.areBytes()) {
            context.destination.expect(rows.isSparse, chunks * rows.count(), chunks * rows.end);
        }
        context.rows += rows.count();
        context.unlabelled += chunk.unlabelled;
        context.destination.addAll(rows);
        context.parsed(rows.count());
    }
}
