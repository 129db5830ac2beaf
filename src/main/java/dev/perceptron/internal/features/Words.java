package dev.perceptron.internal.features;

import dev.perceptron.data.Columns;
import java.text.Normalizer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into words. The rules name code points and not the JDK's classes of them, so every JDK gives the same words. */
public final class Words {
    /** A longer word is known by its start. */
    private static final int LONGEST = 40;

    /** With fewer cells than this, text that never repeats proves nothing. */
    public static final int SIZEABLE = 20;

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
    public static String folded(String text, Columns.Spelling spelling) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return Settled.RUN
                        .matcher(text)
                        .replaceAll(run -> Matcher.quoteReplacement(
                                lowered(Labels.normalized(run.group(), Normalizer.Form.NFKC), spelling)));
            }
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private static String lowered(String text, Columns.Spelling spelling) {
        if (spelling != Columns.Spelling.CASELESS) {
            return text.toLowerCase(Locale.ROOT);
        }
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = Character.toLowerCase(Character.toUpperCase(letters[i]));
        }
        return new String(letters).replace("ß", "ss").replace("i\u0307", "i");
    }

    /** Hands over each run of letters and digits, folded, and may change the text. In a script without spaces, each character is a word. */
    public static void split(char[] text, int from, int to, Columns.Spelling spelling, Sink sink) {
        int all = 0;
        for (int i = from; i < to; i++) {
            all |= text[i];
        }
        if (all > 127) {
            char[] folded = folded(new String(text, from, to - from), spelling).toCharArray();
            split(folded, 0, folded.length, sink);
            return;
        }
        for (int i = from; i < to; i++) {
            text[i] = text[i] >= 'A' && text[i] <= 'Z' ? (char) (text[i] | 0x20) : text[i];
        }
        split(text, from, to, sink);
    }

    private static void split(char[] characters, int start, int end, Sink sink) {
        for (int from = start; from < end; ) {
            int to = from + 1;
            if (standsAlone(characters[from])) {
                to += Character.isHighSurrogate(characters[from]) && to < end ? 1 : 0;
                sink.word(characters, from, to);
            } else if (isInWord(characters[from])) {
                while (to < end && isInWord(characters[to])) {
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

    /** Returns whether some cells are free text: they seldom repeat, and have three words or more on average, or words that often do repeat. */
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
        return words >= 3.0 * cells.size()
                || (cells.size() >= SIZEABLE && 3 * distinct > 2 * cells.size() && shareWords(cells));
    }

    /** Returns whether most cells have a word of letters that two others have too. A prefix that nearly all have, as in {@code CUST-17}, does not count. Nor does a cell without a space, such as a file name, which may hold the label. */
    private static boolean shareWords(List<String> cells) {
        Map<String, BitSet> having = new HashMap<>();
        for (int row = 0; row < cells.size(); row++) {
            int own = row;
            char[] cell = cells.get(row).contains(" ") ? cells.get(row).toCharArray() : new char[0];
            split(cell, 0, cell.length, Columns.Spelling.CASELESS, (text, from, to) -> {
                String word = new String(text, from, to - from);
                if ((to - from > 2 || text[from] > 127) && word.chars().noneMatch(Numbers::isDigit)) {
                    having.computeIfAbsent(word, fresh -> new BitSet()).set(own);
                }
            });
        }
        BitSet sharing = new BitSet();
        having.values().stream()
                .filter(rows -> rows.cardinality() > 2 && rows.cardinality() < 0.9 * cells.size())
                .forEach(sharing::or);
        return 2 * sharing.cardinality() > cells.size();
    }
}
