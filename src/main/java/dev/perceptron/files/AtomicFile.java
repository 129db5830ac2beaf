package dev.perceptron.files;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.perceptron.internal.read.FileFailure;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Writes a file beside its target and renames it, so that the target is at all times the old file or the new one. Links
 * are followed. A device, a pipe or an open descriptor such as {@code /dev/stdout} cannot be replaced, and is written to.
 */
public final class AtomicFile {
    /** Writes a file's bytes, and leaves the stream open. */
    public interface Content {
        /** Writes to {@code out}. */
        void writeTo(OutputStream out) throws IOException;
    }

    /** Linux gives up after this many links too. */
    private static final int MOST_LINKS = 40;

    private final Path target;
    private final Path temporary;
    private boolean abandoned;

    private AtomicFile(Path target) {
        this.target = target;
        temporary = target.resolveSibling(
                ".perceptron-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    }

    /** Returns the file that a path leads to, through any links, whether or not that exists yet. */
    public static Path destination(Path path) throws IOException {
        Path next = path.toAbsolutePath();
        for (int links = 0; links < MOST_LINKS; links++) {
            Path folder = next.getParent();
            next = folder != null && Files.exists(folder) ? folder.toRealPath().resolve(next.getFileName()) : next;
            if (isDescriptor(next) || !Files.isSymbolicLink(next)) {
                return next;
            }
            next = next.resolveSibling(Files.readSymbolicLink(next));
        }
        throw new BadFileException(path.toString(), "its links go round in a circle");
    }

    private static boolean isDescriptor(Path path) {
        return path.startsWith("/proc") || path.startsWith("/dev/fd");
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
            Path target = destination(path);
            if (Files.isDirectory(target) || (Files.exists(target) && !Files.isWritable(target))) {
                throw new IOException(Files.isDirectory(target) ? "it is a folder, not a file" : "it is read-only");
            }
            if (isDescriptor(target) || (Files.exists(target) && !Files.isRegularFile(target))) {
                if (keep) {
                    try (OutputStream out =
                            new BufferedOutputStream(Files.newOutputStream(target, WRITE, StandardOpenOption.APPEND))) {
                        content.writeTo(out);
                    }
                }
                return;
            }
            AtomicFile file = new AtomicFile(target);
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
            throw FileFailure.of(path.toString(), "cannot write: ", e);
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
                inherit(old.readAttributes());
            }
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            content.writeTo(out);
            out.flush();
            channel.force(true);
        }
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private void inherit(PosixFileAttributes old) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        view.setPermissions(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException notAllowed) {
            // Only root may give a file away; the new one is then the writer's own.
        }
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
