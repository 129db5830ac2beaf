package dev.perceptron.cli;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Guesses what a mistyped word was meant to be. */
final class Typos {
    private Typos() {}

    /** Returns a question that names the nearest of the known words, or nothing if none is near. */
    static String suggestion(String typed, List<String> known) {
        String word = typed.toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(other -> word.length() < 40
                        && (distance(word, other) <= 1 + word.length() / 5
                                || (word.length() > 4 && other.startsWith(word))))
                .min(Comparator.comparingInt(other -> distance(word, other)))
                .map(other -> " (did you mean " + other + "?)")
                .orElse("");
    }

    /** The fewest letters to add, drop or change. */
    private static int distance(String from, String to) {
        int[] above = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] row = new int[above.length];
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                row[j + 1] = Math.min(
                        above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1), 1 + Math.min(row[j], above[j + 1]));
            }
            above = row;
        }
        return above[to.length()];
    }
}
