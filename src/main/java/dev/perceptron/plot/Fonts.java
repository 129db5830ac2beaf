package dev.perceptron.plot;

import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.io.IOException;

/** A check that a font is available, so that a command that draws can fail before doing its work. */
public final class Fonts {
    private Fonts() {}

    /** Throws if Java cannot measure text, as on a server with no fonts installed. */
    public static void require() throws IOException {
        try {
            Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
            if (font.getStringBounds("x", new FontRenderContext(null, true, true))
                            .getWidth()
                    > 0) {
                return;
            }
        } catch (RuntimeException | LinkageError | InternalError noFont) {
            // Reported by the exception below.
        }
        throw new IOException(
                "pictures need a font, and Java finds none; install fontconfig and one font, such as DejaVu");
    }
}
