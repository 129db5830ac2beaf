package dev.perceptron.spark;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spark's base classes ask for a stage's uid in their constructors. In Scala that field is set by then; in Java it is
 * not, so a constructor leaves the uid here first.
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
