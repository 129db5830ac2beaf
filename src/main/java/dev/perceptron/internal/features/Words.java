package dev.perceptron.internal.features;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into words. The rules name code points and not the JDK's classes of them, so every JDK gives the same words. */
public final class Words {
    /** A longer word is known by its start. */
    private static final int LONGEST = 40;

    /** Takes each word as a stretch of an array that it may not keep. */
    public interface Sink {
        void word(char[] text, int from, int to);
    }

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

    /** Hands over each run of letters and digits, folded. In a script without spaces, each character is a word. */
    public static void split(String text, Sink sink) {
        char[] characters = folded(text).toCharArray();
        for (int from = 0; from < characters.length; ) {
            int to = from + 1;
            if (standsAlone(characters[from])) {
                to += Character.isHighSurrogate(characters[from]) && to < characters.length ? 1 : 0;
                sink.word(characters, from, to);
            } else if (isInWord(characters[from])) {
                while (to < characters.length && isInWord(characters[to])) {
                    to++;
                }
                sink.word(characters, from, Math.min(to, from + LONGEST));
            }
            from = to;
        }
    }

    /** Thai to Myanmar, Khmer, pictographs, Chinese and Japanese, and all that takes two chars, emoji among it. */
    private static boolean standsAlone(char c) {
        return c >= 0x0E00
                && (c <= 0x109F
                        || within(c, 0x1780, 0x17FF)
                        || within(c, 0x2600, 0x27BF)
                        || within(c, 0x3040, 0x9FFF)
                        || within(c, 0xD800, 0xDFFF)
                        || within(c, 0xF900, 0xFAFF));
    }

    private static boolean isInWord(char c) {
        if (c < 0xC0) {
            return within(c, 'a', 'z') || within(c, '0', '9');
        }
        boolean isPunctuation = "×÷\u060C\u061B\u061F\u06D4\u0964\u0965\uFEFF\uFFFD".indexOf(c) >= 0
                || within(c, 0x2000, 0x2BFF)
                || within(c, 0x2E00, 0x303F)
                || within(c, 0xFE00, 0xFE6F);
        return !isPunctuation && !standsAlone(c);
    }

    private static boolean within(char c, int first, int last) {
        return c >= first && c <= last;
    }

    /** Returns whether some cells are free text: three words or more on average, and seldom repeated. */
    public static boolean areFreeText(List<String> cells) {
        int distinct = new HashSet<>(cells).size();
        if (2 * distinct <= cells.size() && (distinct <= 100 || 5 * distinct <= cells.size())) {
            return false;
        }
        // Dates and codes split into many parts too, so only what has a letter and follows a space counts.
        double words = 0;
        for (String cell : cells) {
            boolean isAfterSpace = true;
            for (int i = 0; i < cell.length(); i++) {
                char c = cell.charAt(i);
                boolean isLetter = c > '9' && isInWord((char) (c | 0x20));
                words += standsAlone(c) ? 0.5 : isLetter && isAfterSpace ? 1 : 0;
                isAfterSpace = c <= ' ' || (isAfterSpace && !isLetter);
            }
        }
        return words >= 3.0 * cells.size();
    }
}
