package dev.perceptron.files;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a file beside its target and renames it, so that the target is at all times the old file or the new one. */
public final class AtomicFile {
    /** Writes a file's bytes, and leaves the stream open. */
    public interface Content {
        /** Writes to {@code out}. */
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path target;
    private final Path temporary;
    private boolean abandoned;

    private AtomicFile(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException("it is a folder or a device, not a file");
        }
        if (Files.exists(path) && !Files.isWritable(path)) {
            throw new IOException("it is read-only");
        }
        target = Files.exists(path) ? path.toRealPath() : path;
        temporary = target.resolveSibling(
                ".perceptron-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    }

    /** Tries whether a file could be written, and leaves no trace. */
    public static void checkWritable(Path path) throws IOException {
        attempt(path, out -> {}, false);
    }

    /** Writes or replaces a file. */
    public static void write(Path path, Content content) throws IOException {
        attempt(path, content, true);
    }

    private static void attempt(Path path, Content content, boolean keep) throws IOException {
        try {
            AtomicFile file = new AtomicFile(path);
            Thread onInterrupt = new Thread(file::abandon);
            boolean hooked = hook(onInterrupt, true);
            try {
                file.fill(content, keep);
            } finally {
                file.abandon();
                if (hooked) {
                    hook(onInterrupt, false);
                }
            }
        } catch (IOException e) {
            throw BadFileException.of(path.toString(), "cannot write: ", e);
        }
    }

    /** A program may save from a shutdown hook of its own, when hooks can no longer be changed. */
    private static boolean hook(Thread hook, boolean add) {
        try {
            if (add) {
                Runtime.getRuntime().addShutdownHook(hook);
            } else {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
            return true;
        } catch (IllegalStateException shuttingDown) {
            return false;
        }
    }

    private void fill(Content content, boolean keep) throws IOException {
        try (FileChannel channel = create()) {
            if (!keep) {
                return;
            }
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && Files.exists(target)) {
                Files.setPosixFilePermissions(temporary, old.readAttributes().permissions());
            }
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            content.writeTo(out);
            out.flush();
            channel.force(true);
        }
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private synchronized FileChannel create() throws IOException {
        if (abandoned) {
            throw new IOException("interrupted");
        }
        return FileChannel.open(temporary, CREATE_NEW, WRITE);
    }

    private synchronized void abandon() {
        abandoned = true;
        temporary.toFile().delete();
    }
}
