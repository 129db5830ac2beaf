package dev.perceptron.internal.read;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.nio.charset.Charset;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parser that turns one chunk of a UTF-8 file into rows. It changes no shared state, so chunks can be parsed on any
 * thread. An instance is reused for many chunks, to keep its buffers.
 */
public abstract class ChunkParser {
    /** The chunk's rows. Until the chunk is merged, their labels are indices into {@link #labels}. */
    public final RowBlock rows;

    protected final ReadContext context;
    protected LocalTexts labels = new LocalTexts();

    /** The chunk is the first {@link #length} of these bytes. It ends with a line break. */
    protected byte[] bytes = {};

    protected int length;

    /**
     * The bytes that complete records take up. If the chunk ends inside a quoted cell, the bytes after these are parsed
     * again with the next chunk.
     */
    protected int consumedBytes;

    /** The number of lines in the complete records. */
    protected int lines;

    int unlabelled;

    /** The error that stopped the parser, if any. {@link #rows} still holds the rows before it. */
    @Nullable
    LineFault fault;

    protected ChunkParser(ReadContext context, boolean isSparse) {
        this.context = context;
        rows = new RowBlock(isSparse);
    }

    protected abstract void parse(boolean endsFile) throws LineFault;

    /** Resets the parser and parses its chunk. An error is stored in {@link #fault}, to be reported in file order. */
    final void run(boolean endsFile) {
        rows.clear();
        if (labels.table.size() > LocalTexts.MAX_CACHED) {
            labels = new LocalTexts();
        }
        consumedBytes = length;
        unlabelled = 0;
        fault = null;
        try {
            parse(endsFile);
        } catch (LineFault e) {
            fault = e;
        }
    }

    /** Returns whether a row with this label is kept. Also counts the rows without a label. */
    protected final boolean acceptLabel(int label) {
        if (label == Row.NO_LABEL) {
            unlabelled++;
        }
        return label != Row.NO_LABEL || !context.needsLabels;
    }

    /** Returns the error for a line whose bytes are invalid in the file's encoding. */
    protected final LineFault encodingFault(int line) {
        Charset requested = context.options.encoding, used = context.charset;
        String tried = requested == null && !used.equals(UTF_8) && !used.equals(UTF_16)
                ? "neither UTF-8 nor " + used
                : "not " + used;
        String others = Stream.of("windows-1252", "GBK", "Shift_JIS", "windows-1251")
                .filter(name -> !name.equals(used.name()))
                .collect(Collectors.joining(", "));
        return new LineFault(
                line, ": the text is " + tried + "; name its encoding, such as " + others + ", with `encoding NAME`");
    }
}
