package dev.perceptron.internal.read;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowBlock;
import java.nio.charset.Charset;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a range of a file's UTF-8 into rows, on any thread and without touching what other chunks share. It is used over and over. */
public abstract class ChunkParser {
    /** The labels of the rows are numbers in {@link #labels}, until they are merged. */
    public final RowBlock rows;

    protected final ReadContext context;
    protected LocalTexts labels = new LocalTexts();

    /** The chunk, which ends with a line's end. */
    protected byte[] bytes = {};

    protected int length;

    /** The bytes and the lines of the whole records. A quoted cell that is still open leaves the rest to the next chunk. */
    protected int parsedBytes;

    protected int lines;
    int unlabelled;

    /** What stopped the parser. The rows before it are there. */
    @Nullable
    LineFault fault;

    protected ChunkParser(ReadContext context, boolean isSparse) {
        this.context = context;
        rows = new RowBlock(isSparse);
    }

    protected abstract void parse(boolean endsFile) throws LineFault;

    final void run(boolean endsFile) {
        rows.clear();
        labels = labels.table.size() > LocalTexts.MANY ? new LocalTexts() : labels;
        parsedBytes = length;
        unlabelled = 0;
        fault = null;
        try {
            parse(endsFile);
        } catch (LineFault e) {
            fault = e;
        }
    }

    /** Returns whether a row with this label is kept, and counts it if it has none. */
    protected final boolean keeps(int label) {
        unlabelled += label == Row.NO_LABEL ? 1 : 0;
        return label != Row.NO_LABEL || !context.needsLabels;
    }

    /** Returns the fault of a line whose bytes are not text. */
    protected final LineFault undecodable(int line) {
        Charset named = context.hints.encoding, used = context.charset;
        String tried = named == null && !used.equals(UTF_8) && !used.equals(UTF_16)
                ? "neither UTF-8 nor " + used
                : "not " + used;
        String others = Stream.of("windows-1252", "GBK", "Shift_JIS", "windows-1251")
                .filter(name -> !name.equals(used.name()))
                .collect(Collectors.joining(", "));
        return new LineFault(
                line, ": the text is " + tried + "; name its encoding, such as " + others + ", with `encoding NAME`");
    }
}
