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
 * An atomic file writer. It writes a temporary file in the target's folder and then renames it, so that the target is
 * always either the complete old file or the complete new one. Symbolic links are followed. A device, a pipe or an open
 * descriptor such as {@code /dev/stdout} cannot be replaced, so it is written to directly.
 */
public final class AtomicFile {
    /** A callback that writes the file's bytes. It must leave the stream open. */
    public interface Content {
        /** Writes to {@code out}. */
        void writeTo(OutputStream out) throws IOException;
    }

    /** The maximum number of symbolic links to follow, which is the same as Linux's. */
    private static final int MAX_LINKS = 40;

    private final Path target;
    private final Path temporary;
    private boolean abandoned;

    private AtomicFile(Path target) {
        this.target = target;
        temporary = target.resolveSibling(
                ".perceptron-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    }

    /** Returns the absolute path after following all symbolic links. The file need not exist. */
    public static Path destination(Path path) throws IOException {
        Path next = path.toAbsolutePath();
        for (int links = 0; links < MAX_LINKS; links++) {
            Path folder = next.getParent();
            if (folder != null && Files.exists(folder)) {
                next = folder.toRealPath().resolve(next.getFileName());
            }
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

    /**
     * Throws if the file could not be written. It tests this by creating and deleting a temporary file, and leaves the
     * target unchanged.
     */
    public static void checkWritable(Path path) throws IOException {
        writeOrCheck(path, out -> {}, false);
    }

    /** Writes or replaces a file. */
    public static void write(Path path, Content content) throws IOException {
        writeOrCheck(path, content, true);
    }

    /** Writes the file if {@code commit} is set, and otherwise only checks that it could be written. */
    private static void writeOrCheck(Path path, Content content, boolean commit) throws IOException {
        try {
            Path target = destination(path);
            if (Files.isDirectory(target) || (Files.exists(target) && !Files.isWritable(target))) {
                throw new IOException(Files.isDirectory(target) ? "it is a folder, not a file" : "it is read-only");
            }
            if (isDescriptor(target) || (Files.exists(target) && !Files.isRegularFile(target))) {
                if (commit) {
                    try (OutputStream out =
                            new BufferedOutputStream(Files.newOutputStream(target, WRITE, StandardOpenOption.APPEND))) {
                        content.writeTo(out);
                    }
                }
                return;
            }
            AtomicFile file = new AtomicFile(target);
            Thread cleanup = new Thread(file::abandon);
            setShutdownHook(cleanup, true);
            try {
                file.writeAndRename(content, commit);
            } finally {
                file.abandon();
                setShutdownHook(cleanup, false);
            }
        } catch (IOException e) {
            throw FileFailure.of(path.toString(), "cannot write: ", e);
        }
    }

    /**
     * Adds or removes a shutdown hook, unless the JVM is shutting down and no longer allows that. This happens when a
     * program saves a file from one of its shutdown hooks.
     */
    private static void setShutdownHook(Thread hook, boolean add) {
        try {
            if (add) {
                Runtime.getRuntime().addShutdownHook(hook);
            } else {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (IllegalStateException shuttingDown) {
            // The file is still written, and the caller's finally block cleans up.
        }
    }

    private void writeAndRename(Content content, boolean commit) throws IOException {
        try (FileChannel channel = create()) {
            if (!commit) {
                return;
            }
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && Files.exists(target)) {
                copyAttributes(old.readAttributes());
            }
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            content.writeTo(out);
            out.flush();
            channel.force(true);
        }
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private void copyAttributes(PosixFileAttributes old) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        view.setPermissions(old.permissions());
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException notAllowed) {
            // Only root may change a file's owner. The new file then belongs to the current user.
        }
    }

    private synchronized FileChannel create() throws IOException {
        if (abandoned) {
            throw new IOException("interrupted");
        }
        return FileChannel.open(temporary, CREATE_NEW, WRITE);
    }

    /** Deletes the temporary file if it still exists, and prevents it from being created afterwards. */
    private synchronized void abandon() {
        abandoned = true;
        temporary.toFile().delete();
    }
}
