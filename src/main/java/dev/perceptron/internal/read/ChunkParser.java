package dev.perceptron.internal.read;

import dev.perceptron.files.BadFileException;
import dev.perceptron.internal.rows.RowStore;
import org.jspecify.annotations.Nullable;

/** Parses whole records into rows, on any thread and without touching what other chunks share. It is used over and over. */
public abstract class ChunkParser {
    public final RowStore rows = RowStore.inMemory();

    /** What the labels and codes of the rows stand for. */
    public final Spellings spellings = new Spellings();

    /** The chunk, which ends with a line's end. */
    protected char[] text = {};

    protected int length;
    protected long firstLine;

    /** What stopped the parser. The rows before it are there. */
    @Nullable
    BadFileException fault;

    /** Parses the chunk into {@link #rows}. */
    protected abstract void parse() throws BadFileException;

    final void run() {
        rows.clear();
        spellings.forgetIfMany();
        try {
            parse();
        } catch (BadFileException e) {
            fault = e;
        }
    }
}
