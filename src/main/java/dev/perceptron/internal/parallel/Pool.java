package dev.perceptron.internal.parallel;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Working spaces that threads borrow and return without allocating. Unlike those in a {@code ThreadLocal}, they go when
 * their owner goes.
 */
public final class Pool<T> {
    /** Slots lie a cache line apart, so that threads do not slow each other down. */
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

    public void giveBack(T space) {
        int i = 0;
        while (i < SLOTS && !slots.compareAndSet(slot(i), null, space)) {
            i++;
        }
    }

    private static int slot(int attempt) {
        return ((int) (Thread.currentThread().getId() + attempt) & (SLOTS - 1)) * SPACING;
    }
}
