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

/**
 * Splits text into words. The rules use explicit ranges of code points, not the JDK's character classes, which change
 * with the Unicode version. Every JDK therefore gives the same words.
 */
public final class Words {
    /** Words are truncated to this many characters. */
    private static final int MAX_WORD_LENGTH = 40;

    /** The fewest cells from which a lack of repeats is taken as evidence of free text or identifiers. */
    public static final int MIN_SAMPLE_CELLS = 20;

    /** Receives each word as a range of an array, which it must not keep. */
    public interface Sink {
        void word(char[] text, int from, int to);
    }

    private Words() {}

    /** A holder class, so that the pattern is compiled only if some text is not ASCII. */
    private static final class StableBlocks {
        /** Matches text in Unicode blocks that were complete before Java 17, which every JDK folds alike. */
        static final Pattern PATTERN = Pattern.compile(
                "[\\x00-\\u058F\\u1100-\\u11FF\\u1E00-\\u1FFF\\u3040-\\u30FF\\uAC00-\\uD7A3\\uFB00-\\uFB06\\uFF00-\\uFFEF]+");
    }

    /** Returns text in lower case, with each accented or full-width letter in one form. */
    public static String folded(String text, Columns.Spelling spelling) {
        if (Labels.isAscii(text)) {
            return text.toLowerCase(Locale.ROOT);
        }
        return StableBlocks.PATTERN
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        lowered(Labels.normalized(match.group(), Normalizer.Form.NFKC), spelling)));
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

    /**
     * Passes each word, a sequence of letters and digits, to {@code sink} after {@link #folded folding} it. In scripts
     * written without spaces, each character is a word. May overwrite {@code text}.
     */
    public static void split(char[] text, int from, int to, Columns.Spelling spelling, Sink sink) {
        int allBits = 0;
        for (int i = from; i < to; i++) {
            allBits |= text[i];
        }
        if (allBits > 127) {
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
        int from = start;
        while (from < end) {
            int to = from + 1;
            if (standsAlone(characters[from])) {
                to += Character.isHighSurrogate(characters[from]) && to < end ? 1 : 0;
                sink.word(characters, from, to);
            } else if (isInWord(characters[from])) {
                while (to < end && isInWord(characters[to])) {
                    to++;
                }
                sink.word(characters, from, Math.min(to, from + MAX_WORD_LENGTH));
            }
            from = to;
        }
    }

    /**
     * Returns whether a character is a word by itself: Thai to Myanmar, Khmer, pictographs, Chinese, Japanese, and all
     * surrogate pairs, which include emoji.
     */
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

    /**
     * Returns whether a sample of cells looks like free text. The cells must seldom repeat, and must either average at
     * least three words or share words with each other.
     */
    public static boolean areFreeText(List<String> cells) {
        int distinct = new HashSet<>(cells).size();
        if (2 * distinct <= cells.size() && (distinct <= 100 || 5 * distinct <= cells.size())) {
            return false;
        }
        // Counts only space-separated tokens that contain a letter, because dates and codes also split into many parts.
        // A character that is a word by itself counts as half.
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
                || (cells.size() >= MIN_SAMPLE_CELLS && 3 * distinct > 2 * cells.size() && shareWords(cells));
    }

    /**
     * Returns whether most cells contain a word without digits that at least two other cells contain. Words in 90% or
     * more of the cells are ignored, like the prefix of {@code CUST-17}. So are cells without a space, such as file
     * names, which may give the label away.
     */
    private static boolean shareWords(List<String> cells) {
        Map<String, BitSet> cellsByWord = new HashMap<>();
        for (int row = 0; row < cells.size(); row++) {
            int cellIndex = row;
            char[] cell = cells.get(row).contains(" ") ? cells.get(row).toCharArray() : new char[0];
            split(cell, 0, cell.length, Columns.Spelling.CASELESS, (text, from, to) -> {
                String word = new String(text, from, to - from);
                if ((to - from > 2 || text[from] > 127) && word.chars().noneMatch(Numbers::isDigit)) {
                    cellsByWord.computeIfAbsent(word, absent -> new BitSet()).set(cellIndex);
                }
            });
        }
        BitSet sharing = new BitSet();
        cellsByWord.values().stream()
                .filter(rows -> rows.cardinality() > 2 && rows.cardinality() < 0.9 * cells.size())
                .forEach(sharing::or);
        return 2 * sharing.cardinality() > cells.size();
    }
}
