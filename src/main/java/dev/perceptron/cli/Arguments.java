package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** A command's parsed arguments. A wrong call is an {@link OptionException}. */
final class Arguments {
    private final CommandLine line;

    Arguments(String command, String operands, List<Flag> flags, List<String> words) {
        var known = new org.apache.commons.cli.Options();
        for (Flag flag : flags) {
            known.addOption(
                    flag.name().equals(Flag.OUTPUT) ? "o" : null,
                    flag.name(),
                    !flag.argument().isEmpty(),
                    flag.help());
        }
        String seeHelp = "; see '" + command + " --help'";
        try {
            line = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(known, words.toArray(new String[0]));
        } catch (UnrecognizedOptionException e) {
            throw new OptionException(command + " has no option " + e.getOption()
                    + Typos.suggestion(
                            e.getOption().split("=", 2)[0],
                            flags.stream().map(flag -> "--" + flag.name()).toList())
                    + seeHelp);
        } catch (MissingArgumentException e) {
            throw new OptionException("--" + e.getOption().getLongOpt() + " needs a value" + seeHelp);
        } catch (ParseException e) {
            throw new OptionException(e.getMessage() + seeHelp);
        }
        for (var option : line.getOptions()) {
            // A mistyped flag must not pass for the value of the one before it.
            if (option.hasArg() && option.getValue().startsWith("--") && words.contains(option.getValue())) {
                throw new OptionException(
                        "--" + option.getLongOpt() + " needs a value, and got " + option.getValue() + seeHelp);
            }
        }
        int most = operands.split(" ").length;
        int given = line.getArgList().size();
        if (given > most || given < (operands.endsWith("]") ? most - 1 : most)) {
            throw new OptionException(command + " takes " + operands + ", and got "
                    + (given == 0 ? "nothing" : "'" + String.join("' '", line.getArgList()) + "'") + seeHelp);
        }
    }

    List<String> operands() {
        return line.getArgList();
    }

    boolean has(String flag) {
        return line.hasOption(flag);
    }

    /** Returns the values of a flag that may be repeated. */
    List<String> all(String flag) {
        return has(flag) ? List.of(line.getOptionValues(flag)) : List.of();
    }

    /** Returns the comma-separated items of a flag that may be repeated. */
    String[] items(String flag) {
        List<String> items = new ArrayList<>();
        for (String value : all(flag)) {
            for (String item : value.split(",", -1)) {
                items.add(item.strip());
            }
        }
        return items.toArray(new String[0]);
    }

    @Nullable
    String value(String flag) {
        if (all(flag).size() > 1) {
            throw new OptionException("--" + flag + " is given more than once");
        }
        return line.getOptionValue(flag);
    }

    int count(String flag, int fallback) {
        String text = value(flag);
        if (text != null && !text.matches("[1-9]\\d{0,8}")) {
            throw new OptionException("--" + flag + " must be a whole number from 1, not '" + text + "'");
        }
        return text == null ? fallback : Integer.parseInt(text);
    }

    /** Returns {@code base} with the options that were given. */
    Options options(Options base) {
        Options options = has(Flag.NO_SHUFFLE.name()) ? base.withShuffle(false) : base;
        for (Option option : Option.values()) {
            String text = value(option.key());
            options = text == null ? options : options.with(option, text);
        }
        return options;
    }

    /** Returns the threads, backend and layout that were given. */
    Options speedOptions() {
        Options speedOptions = options(Options.defaults());
        speedOptions.check();
        return speedOptions;
    }
}
