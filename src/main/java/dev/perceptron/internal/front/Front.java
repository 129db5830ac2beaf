package dev.perceptron.internal.front;

import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way between an exported class and the internal object inside it. The exported packages pass each other their
 * insides through this, so that no public method has to take or return an internal type.
 *
 * @param <I> the inside
 */
public final class Front<I> {
    private volatile @Nullable Function<I, ?> wrap;
    private volatile @Nullable Function<Object, I> unwrap;

    /** Called by the exported class, as it is initialized. */
    public <F> void register(Class<F> type, Function<I, F> wrapper, Function<F, I> unwrapper) {
        wrap = wrapper;
        unwrap = front -> unwrapper.apply(type.cast(front));
    }

    public <F> F wrap(I inside, Class<F> type) {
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
