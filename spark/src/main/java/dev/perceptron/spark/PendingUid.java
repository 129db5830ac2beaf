package dev.perceptron.spark;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A thread-local holder for the uid of a stage under construction. Spark's base classes call {@code uid()} from their
 * constructors. A Scala subclass has set its field by then, but a Java subclass cannot. So a stage's constructor first
 * creates a {@code PendingUid}, and {@code uid()} reads it until the field is set.
 */
final class PendingUid {
    private static final ThreadLocal<String> UID = new ThreadLocal<>();

    final String uid;

    PendingUid(String uid) {
        this.uid = uid;
        UID.set(uid);
    }

    /** Returns a stage's uid, or the pending one if it has none yet. */
    static String orPending(@Nullable String uid) {
        return uid == null ? Objects.requireNonNull(UID.get()) : uid;
    }
}
