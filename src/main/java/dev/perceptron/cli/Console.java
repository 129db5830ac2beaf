package dev.perceptron.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The standard streams of a command. Results go to standard output; notes, errors and progress go to standard error.
 * Output is always UTF-8.
 */
final class Console {
    private static final long PROGRESS_DELAY_NANOS = 500_000_000;
    private static final long PROGRESS_INTERVAL_NANOS = 100_000_000;

    final InputStream in;
    private Writer out;
    private final PrintStream err;
    private long nextProgress;
    private boolean showsProgress;
    private boolean pipeClosed;

    Console(InputStream in, OutputStream out, OutputStream err, boolean mayBeTerminal) {
        this.in = in;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
        this.err = new PrintStream(err, true, UTF_8);
        nextProgress = mayBeTerminal ? System.nanoTime() + PROGRESS_DELAY_NANOS : Long.MAX_VALUE;
    }

    /** Sends results to standard error from now on. Used when an output file is standard output itself. */
    void redirectResultsToStandardError() {
        flush();
        out = new OutputStreamWriter(err, UTF_8);
    }

    void println(String line) {
        print(line);
        print("\n");
    }

    void print(String text) {
        clearProgress();
        try {
            out.write(text);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns the writer for results, for callers that stream to it directly. */
    Writer out() {
        clearProgress();
        return out;
    }

    void flush() {
        clearProgress();
        try {
            out.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private UncheckedIOException failure(IOException cause) {
        pipeClosed |= "Broken pipe".equals(cause.getMessage());
        return new UncheckedIOException("cannot write to standard output: " + cause.getMessage(), cause);
    }

    boolean isPipeClosed() {
        return pipeClosed;
    }

    /** Prints a line on standard error, with the names of library settings rewritten as flags. */
    void note(String line) {
        clearProgress();
        err.print(Text.printable(Flag.inMessage(line)) + "\n");
    }

    void notes(List<String> lines) {
        lines.forEach(this::note);
    }

    /**
     * Returns whether a progress line is due: first after 0.5 s, then at most every 0.1 s, and only if standard error
     * is a terminal.
     */
    boolean wantsProgress() {
        if (System.nanoTime() < nextProgress) {
            return false;
        }
        boolean terminal = showsProgress || errorIsTerminal();
        nextProgress = terminal ? System.nanoTime() + PROGRESS_INTERVAL_NANOS : Long.MAX_VALUE;
        return terminal;
    }

    /** Shows a line that the next output replaces. */
    void progress(String line) {
        err.print("\r" + Text.printable(line) + "\u001b[K");
        showsProgress = true;
    }

    private void clearProgress() {
        if (showsProgress) {
            err.print("\r\u001b[K");
            showsProgress = false;
        }
    }

    /**
     * Returns whether standard error is a terminal. On Linux, {@code /proc} says so. Elsewhere this falls back on
     * {@link System#console}, which reflects only standard input and output.
     */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean errorIsTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            return System.console() != null;
        }
    }
}
