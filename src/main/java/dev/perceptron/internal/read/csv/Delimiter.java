package dev.perceptron.internal.read.csv;

/** What separates the cells of a table, in the order of preference: a comma may also be a decimal mark. */
enum Delimiter {
    TAB('\t', "tabs"),
    SEMICOLON(';', "semicolons"),
    BAR('|', "bars"),
    COMMA(',', "commas"),
    SPACES(' ', "spaces"),
    /** The first space of a line that starts with fastText's {@code __label__}, which is replaced with this character. */
    FAST_TEXT('\uFDD0', "fastText's labels"),
    /** Each line is one cell; no text has this character. */
    NONE('\uFFFE', "one column");

    final char character;
    final String plural;

    Delimiter(char character, String plural) {
        this.character = character;
        this.plural = plural;
    }
}
