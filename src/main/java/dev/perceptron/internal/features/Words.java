package dev.perceptron.internal.features;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Folds text for comparison. */
public final class Words {
    private Words() {}

    /** Compiled only when text is not ASCII. */
    private static final class Settled {
        /** Blocks that were complete before Java 17's Unicode, so that every JDK folds them alike. */
        static final Pattern RUN = Pattern.compile(
                "[\\x00-\\u058F\\u1100-\\u11FF\\u1E00-\\u1FFF\\u3040-\\u30FF\\uAC00-\\uD7A3\\uFB00-\\uFB06\\uFF00-\\uFFEF]+");
    }

    /** Returns text in lower case, with each accented or full-width letter in one form. */
    public static String folded(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return Settled.RUN
                        .matcher(text)
                        .replaceAll(
                                run -> Matcher.quoteReplacement(Normalizer.normalize(run.group(), Normalizer.Form.NFKC)
                                        .toLowerCase(Locale.ROOT)));
            }
        }
        return text.toLowerCase(Locale.ROOT);
    }
}
