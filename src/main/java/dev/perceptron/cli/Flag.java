package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A command-line flag and its entry in the help.
 *
 * @param argument the placeholder for its value, such as {@code FILE}; empty if it takes no value
 * @param group the heading under which the help lists it
 */
record Flag(String name, String argument, String help, String group) {
    Flag(String name, String argument, String help) {
        this(name, argument, help, "Options");
    }

    private Flag inGroup(String newGroup) {
        return new Flag(name, argument, help, newGroup);
    }

    static final Flag JSON = new Flag("json", "", "print one JSON object");
    static final Flag FORCE = new Flag("force", "", "let an output replace a file of another kind");
    static final Flag NO_SHUFFLE =
            new Flag("no-shuffle", "", "visit the rows in file order, and not in a new order each epoch");

    static final Flag CALIBRATE = new Flag("calibrate", "", "also learn probabilities, by cross-validation");
    static final Flag THRESHOLD = new Flag(
            "threshold",
            "CLASS=P",
            "predict that class where its probability is at least P; P alone means the second of two");

    /** The name of {@code --output}, the only flag with a short form, {@code -o}. */
    static final String OUTPUT = "output";

    /**
     * Rewrites the settings in a library message as flags: {@code `margin 1`} becomes {@code --margin 1}. Text in
     * single quotes comes from the user, and is left unchanged.
     */
    static String inMessage(String message) {
        if (!message.contains("`")) {
            return message;
        }
        return Pattern.compile("(?<!\\w)'[^']*'|`([a-z][^`]*)`")
                .matcher(message)
                .replaceAll(match -> match.group(1) == null ? "$0" : "--$1");
    }

    /** Returns the flags for all training options, or only for those that affect speed but not the result. */
    private static List<Flag> ofOptions(boolean all) {
        List<Flag> flags = new ArrayList<>();
        for (Option option : Option.values()) {
            if (all || !option.changesResult()) {
                String fallback = option.fallback().isEmpty() ? "" : " (default: " + option.fallback() + ")";
                Flag flag = option == Option.SHUFFLE
                        ? NO_SHUFFLE
                        : new Flag(option.key(), option.argument(), option.help() + fallback);
                flags.add(flag.inGroup(groupOf(option)));
            }
        }
        return flags;
    }

    private static String groupOf(Option option) {
        return switch (option) {
            case MARGIN, L1, L2, CLASS_WEIGHT, VALIDATION -> "Against overfitting";
            case KERNEL, GAMMA, DEGREE, COEF0 -> "Kernels";
            case SHARDS, THREADS, BACKEND, LAYOUT -> "Speed";
            default -> "Training";
        };
    }

    /** Returns the flags that describe a data file. */
    private static List<Flag> ofData(boolean training) {
        List<Flag> flags = new ArrayList<>();
        flags.add(
                new Flag("label", "NAME|first|last|N", "CSV: the label column (default: found, if there is no doubt)"));
        flags.add(new Flag("ignore", "NAME,...", "CSV: columns to leave out"));
        if (training) {
            flags.add(new Flag(
                    "text", "NAME,...", "CSV: columns, the label's too, whose values stay as they are written"));
            flags.add(new Flag(
                    "numbers", "NAME,...", "CSV: columns of numbers to keep, though they look like identifiers"));
            flags.add(new Flag("words", "NAME,...", "CSV: columns of free text (default: detected)"));
        }
        flags.add(new Flag("header", "yes|no", "CSV: whether there is a header (default: detected)"));
        flags.add(new Flag("quotes", "yes|no", "CSV: whether double quotes enclose cells (default: detected)"));
        flags.add(new Flag("dates", "day-first|month-first", "CSV: how to read dates that could be either"));
        flags.add(new Flag("encoding", "NAME", "CSV and LIBSVM: the encoding (default: detected)"));
        flags.add(new Flag("labels", "FILE", "IDX and NumPy: the label file (default: found beside IDX images)"));
        return flags.stream().map(flag -> flag.inGroup("Reading the data")).toList();
    }

    /** Returns {@code commandFlags}, then {@code --force} and the flags for reading data. */
    static List<Flag> withData(boolean training, Flag... commandFlags) {
        List<Flag> flags = new ArrayList<>(List.of(commandFlags));
        flags.add(FORCE);
        flags.addAll(ofData(training));
        return flags;
    }

    /** Returns the flags of {@link #withData}, then the training options, or only those for speed. */
    static List<Flag> withDataAndOptions(boolean training, Flag... commandFlags) {
        List<Flag> flags = withData(training, commandFlags);
        flags.addAll(ofOptions(training));
        return flags;
    }
}
