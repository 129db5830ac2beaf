package dev.perceptron.internal.read.csv;

/** The separator between a table's cells. */
enum Delimiter {
    TAB('\t', "tabs"),
    SEMICOLON(';', "semicolons"),
    BAR('|', "bars"),
    COMMA(',', "commas"),
    SPACES(' ', "spaces"),
    /** A Unicode noncharacter that {@link Dialect#prepare} inserts after the label on a line in fastText's format. */
    FAST_TEXT('\uFDD0', "fastText's labels"),
    /** A Unicode noncharacter that does not occur in text, so that each line is one cell. */
    NONE('\uFFFE', "one column");

    final char character;
    final String plural;

    Delimiter(char character, String plural) {
        this.character = character;
        this.plural = plural;
    }
}
