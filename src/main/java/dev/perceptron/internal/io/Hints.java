package dev.perceptron.internal.io;

import dev.perceptron.files.DataFile;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has settled about a file, and so is not guessed. See {@link DataFile} for each.
 *
 * @param predicted the classes of the model that is to predict the rows; null if the file's labels are wanted
 */
public record Hints(
        @Nullable String label,
        List<String> ignored,
        List<String> text,
        @Nullable Boolean header,
        @Nullable Charset encoding,
        @Nullable List<String> predicted) {
    public static final Hints NONE = new Hints(null, List.of(), List.of(), null, null, null);

    public Hints withColumns(@Nullable String newLabel, List<String> newIgnored, List<String> newText) {
        return new Hints(newLabel, newIgnored, newText, header, encoding, predicted);
    }

    public Hints withForm(
            @Nullable Boolean newHeader, @Nullable Charset newEncoding, @Nullable List<String> newPredicted) {
        return new Hints(label, ignored, text, newHeader, newEncoding, newPredicted);
    }

    public boolean wantsLabels() {
        return predicted == null;
    }

    public boolean concernColumns() {
        return label != null || !ignored.isEmpty() || !text.isEmpty() || header != null;
    }
}
