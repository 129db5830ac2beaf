package dev.perceptron.internal.rows;

import dev.perceptron.data.Layout;
import org.jspecify.annotations.Nullable;

/** The same rows as given, in their fastest layout, and in the layout last asked for by name. */
public final class LayoutCache {
    final Rows given;
    private @Nullable Rows fastest;
    private @Nullable Rows named;

    public LayoutCache(Rows given, boolean isFastest) {
        this.given = given;
        fastest = isFastest ? given : null;
    }

    synchronized Rows atHand() {
        return fastest == null ? given : fastest;
    }

    /** Returns the rows in a layout, which is kept for the next call. */
    public synchronized Rows in(Layout layout, int threads) {
        if (layout == Layout.AUTO) {
            fastest = fastest == null ? Layouts.arrange(given, layout, threads) : fastest;
            return fastest;
        }
        if (named == null || named.layout() != layout) {
            named = Layouts.arrange(atHand().layout() == layout ? atHand() : given, layout, threads);
        }
        return named;
    }
}
