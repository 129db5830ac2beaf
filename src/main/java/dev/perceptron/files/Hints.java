package dev.perceptron.files;

import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user has settled about a file, and so is not guessed. See {@link DataFile} for each. */
record Hints(
        @Nullable String label,
        List<String> ignored,
        List<String> text,
        @Nullable Boolean header,
        @Nullable Charset encoding,
        boolean wantsLabels) {
    static final Hints NONE = new Hints(null, List.of(), List.of(), null, null, true);

    Hints withColumns(@Nullable String newLabel, List<String> newIgnored, List<String> newText) {
        return new Hints(newLabel, newIgnored, newText, header, encoding, wantsLabels);
    }

    Hints withForm(@Nullable Boolean newHeader, @Nullable Charset newEncoding, boolean withLabels) {
        return new Hints(label, ignored, text, newHeader, newEncoding, withLabels);
    }

    boolean concernColumns() {
        return label != null || !ignored.isEmpty() || !text.isEmpty() || header != null;
    }
}
