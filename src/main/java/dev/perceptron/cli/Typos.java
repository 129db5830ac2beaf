package dev.perceptron.cli;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggests corrections for mistyped commands and flags. */
final class Typos {
    private Typos() {}

    /** Returns " (did you mean X?)" for the closest candidate, or an empty string if none is close. */
    static String suggestion(String typed, List<String> candidates) {
        String word = typed.toLowerCase(Locale.ROOT);
        return candidates.stream()
                .filter(candidate -> word.length() < 40
                        && (distance(word, candidate) <= 1 + word.length() / 5
                                || (word.length() > 4 && candidate.startsWith(word))))
                .min(Comparator.comparingInt(candidate -> distance(word, candidate)))
                .map(candidate -> " (did you mean " + candidate + "?)")
                .orElse("");
    }

    /** Returns the Levenshtein distance: the fewest insertions, deletions and substitutions between two words. */
    private static int distance(String from, String to) {
        int[] previousRow = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] row = new int[previousRow.length];
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                row[j + 1] = Math.min(
                        previousRow[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1),
                        1 + Math.min(row[j], previousRow[j + 1]));
            }
            previousRow = row;
        }
        return previousRow[to.length()];
    }
}
