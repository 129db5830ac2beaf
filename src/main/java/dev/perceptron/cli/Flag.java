package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import java.util.ArrayList;
import java.util.List;

/**
 * An option of a command.
 *
 * @param argument the form of its value; empty for a switch
 */
record Flag(String name, String argument, String help) {
    static final Flag JSON = new Flag("json", "", "print one JSON object");
    static final Flag NO_SHUFFLE =
            new Flag("no-shuffle", "", "visit the rows in file order, and not in a new order each epoch");

    /** The one option with a short name, {@code -o}. */
    static final String OUTPUT = "output";

    /** Returns the flags for all training options, or only for those that choose how fast the work is done. */
    static List<Flag> ofOptions(boolean all) {
        List<Flag> flags = new ArrayList<>();
        for (Option option : Option.values()) {
            if (all || !option.changesResult()) {
                String fallback = option.fallback().isEmpty() ? "" : " (default: " + option.fallback() + ")";
                flags.add(
                        option == Option.SHUFFLE
                                ? NO_SHUFFLE
                                : new Flag(option.key(), option.argument(), option.help() + fallback));
            }
        }
        return flags;
    }

    /** Returns a command's own flags, then those for reading data, then the options. */
    static List<Flag> withDataAndOptions(boolean training, Flag... own) {
        List<Flag> flags = new ArrayList<>(List.of(own));
        flags.addAll(DataOperand.flags(training));
        flags.addAll(ofOptions(training));
        return flags;
    }
}
