package dev.perceptron.plot;

import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.IOException;

/** Tells before any work is done whether pictures can be drawn. */
public final class Fonts {
    private Fonts() {}

    /** Throws unless Java can set text. */
    public static void require() throws IOException {
        try {
            if (new Font(Font.SANS_SERIF, Font.PLAIN, 12)
                            .getStringBounds("x", new FontRenderContext(null, true, true))
                            .getWidth()
                    > 0) {
                return;
            }
        } catch (RuntimeException | LinkageError | InternalError noFont) {
            // refused below
        }
        throw new IOException(
                "pictures need a font, and Java finds none; install fontconfig and one font, such as DejaVu");
    }
}
