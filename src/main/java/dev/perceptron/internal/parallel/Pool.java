package dev.perceptron.internal.parallel;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free pool of scratch objects, which threads borrow and return without allocating. Unlike the values of a
 * {@code ThreadLocal}, they can be garbage-collected as soon as the pool can.
 */
public final class Pool<T> {
    /** Slots are at least a cache line apart, to avoid false sharing. */
    private static final int SPACING = 16;

    private static final int SLOTS =
            4 * Integer.highestOneBit(Runtime.getRuntime().availableProcessors());

    private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(SLOTS * SPACING);
    private final Supplier<T> factory;

    public Pool(Supplier<T> factory) {
        this.factory = factory;
    }

    public T borrow() {
        for (int i = 0; i < SLOTS; i++) {
            T idle = slots.getAndSet(slot(i), null);
            if (idle != null) {
                return idle;
            }
        }
        return factory.get();
    }

    /** Returns an object to the pool, or drops it if the pool is full. */
    public void giveBack(T scratch) {
        for (int i = 0; i < SLOTS; i++) {
            if (slots.compareAndSet(slot(i), null, scratch)) {
                return;
            }
        }
    }

    private static int slot(int attempt) {
        return ((int) (Thread.currentThread().getId() + attempt) & (SLOTS - 1)) * SPACING;
    }
}
