package dev.perceptron.internal.read;

import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The loop that parses a text file in parallel chunks, and merges the results in file order.
 *
 * <p>Each chunk is parsed on the assumption that it starts at a record boundary. If the previous chunk turns out to end
 * inside a quoted cell, the incomplete record is prepended and the chunk is parsed again. The rows and the first error
 * therefore do not depend on the number of threads or the chunk size.
 */
public final class Chunks<P extends ChunkParser> {
    private final ReadContext context;
    private final Supplier<P> parsers;
    private final ObjLongConsumer<P> merge;
    private final Deque<P> idle = new ArrayDeque<>();

    /** The number, from 1, of the first line that has not been merged. */
    private long line;

    private long fileSize;

    /** The incomplete record at the end of the last merged chunk, or nothing. */
    private byte[] incomplete = {};

    /**
     * {@code merge} is the format's part of merging a parsed chunk, and is given the number of the chunk's first line.
     * It is called in file order, on the thread that called {@link #read}.
     */
    public Chunks(ReadContext context, Supplier<P> parsers, ObjLongConsumer<P> merge) {
        this.context = context;
        this.parsers = parsers;
        this.merge = merge;
    }

    /**
     * Reads the file from {@code firstLine}, counted from 1. The last line is skipped if {@code isFooter} accepts it.
     * That test is made after all other lines have been merged.
     */
    public void read(TextInput text, long firstLine, Predicate<String> isFooter) throws IOException {
        line = firstLine;
        fileSize = text.input.size();
        // Limit the threads to what the heap can hold, at an estimated 16 bytes of buffers per byte of a chunk.
        int threads = Workers.threadsFittingHeap(
                context.options.threads,
                16.0 * Math.max(context.options.chunk, text.head().length() / 4));
        try (Ranges ranges = new Ranges(text.input, text.startOf(firstLine), context.options.chunk);
                Workers workers = new Workers(threads)) {
            while (!ranges.isAtEnd) {
                // This also returns when a pipe has no more input yet. The rows so far are then delivered as a batch,
                // before the next read blocks.
                workers.<P>mapInOrder(threads, number -> nextJob(ranges, number), this::merge);
                if (!ranges.isAtEnd) {
                    context.sink.flushBatch();
                }
            }
            if (ranges.failure != null) {
                throw ranges.failure;
            }
            requireWithinLimit(ranges.rest.length);
            if (incomplete.length > 0
                    || (ranges.rest.length > 0 && !isFooter.test(new String(ranges.rest, StandardCharsets.UTF_8)))) {
                P last = idle.pop();
                boolean hasLineFeed = ranges.rest.length > 0 && ranges.rest[ranges.rest.length - 1] == '\n';
                last.bytes = Arrays.copyOf(ranges.rest, ranges.rest.length + (hasLineFeed ? 0 : 1));
                last.length = last.bytes.length;
                last.bytes[last.length - 1] = '\n';
                parseWithIncomplete(last, true);
                merge(last);
            }
        }
    }

    /** Returns the job that loads and parses the next chunk, or null at the end of the file or when a pipe pauses. */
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

    private UncheckedBadFileException failed(IOException cause) {
        return new UncheckedBadFileException(FileFailure.of(context.name, "", cause));
    }

    private void requireWithinLimit(int length) {
        if (length > Ranges.MAX_RECORD_BYTES) {
            throw context.uncheckedError(
                    "line " + line + ": it is longer than the limit of " + Ranges.MAX_RECORD_BYTES + " bytes");
        }
    }

    /** Prepends the incomplete record to the parser's chunk, and parses the result. */
    private void parseWithIncomplete(P parser, boolean endsFile) {
        requireWithinLimit(incomplete.length);
        byte[] joined = Arrays.copyOf(incomplete, incomplete.length + parser.length);
        System.arraycopy(parser.bytes, 0, joined, incomplete.length, parser.length);
        parser.bytes = joined;
        parser.length = joined.length;
        incomplete = new byte[0];
        parser.run(endsFile);
    }

    private void merge(P parsed) {
        if (incomplete.length > 0) {
            parseWithIncomplete(parsed, false);
        }
        merge.accept(parsed, line);
        emitRows(parsed);
        if (parsed.fault != null) {
            throw context.uncheckedError("line " + (line + parsed.fault.line) + parsed.fault.getMessage());
        }
        line += parsed.lines;
        incomplete = Arrays.copyOfRange(parsed.bytes, parsed.consumedBytes, parsed.length);
        idle.push(parsed);
    }

    /**
     * Converts a chunk's label indices to file-wide codes, and passes its rows to the sink. The first chunk is also
     * extrapolated to the file's size, so that the sink can allocate its arrays once.
     */
    private void emitRows(P chunk) {
        RowBlock rows = chunk.rows;
        for (int row = 0; row < rows.count(); row++) {
            if (rows.labels[row] != Row.NO_LABEL) {
                rows.labels[row] = context.checked(chunk.labels.countIn(context.labels, rows.labels[row], 0).code);
            }
        }
        double chunks = (double) fileSize / chunk.length;
        if (context.rows == 0 && chunks > 2 && !rows.areBytes()) {
            context.sink.expect(rows.isSparse, chunks * rows.count(), chunks * rows.end);
        }
        context.rows += rows.count();
        context.unlabelled += chunk.unlabelled;
        context.sink.addAll(rows);
        context.parsed(rows.count());
    }
}
