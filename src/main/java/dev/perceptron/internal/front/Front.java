package dev.perceptron.internal.front;

import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts between an exported class and the internal object that it wraps. The exported packages use it to reach each
 * other's internal objects, so that no public method has to take or return an internal type.
 *
 * @param <I> the type of the internal object
 */
public final class Front<I> {
    private volatile @Nullable Function<I, ?> wrap;
    private volatile @Nullable Function<Object, I> unwrap;

    /** Registers the two conversions. The exported class calls this from its static initialiser. */
    public <F> void register(Class<F> type, Function<I, F> wrapper, Function<F, I> unwrapper) {
        wrap = wrapper;
        unwrap = front -> unwrapper.apply(type.cast(front));
    }

    public <F> F wrap(I inside, Class<F> type) {
        // Forces the static initialiser, which calls register, to run.
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
        return type.cast(Objects.requireNonNull(wrap).apply(inside));
    }

    public I unwrap(Object front) {
        return Objects.requireNonNull(unwrap).apply(front);
    }
}
