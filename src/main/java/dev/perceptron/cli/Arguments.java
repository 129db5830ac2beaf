package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.OptionException;
import dev.perceptron.learn.Options;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/** A command's parsed flags and operands. Usage errors are thrown as {@link OptionException}. */
final class Arguments {
    private final CommandLine line;

    /**
     * Parses the words that follow the command's name.
     *
     * @param operands the operands as the help shows them, such as {@code MODEL [DATA]}; only the last may be optional
     */
    Arguments(String command, String operands, List<Flag> flags, List<String> words) {
        var accepted = new org.apache.commons.cli.Options();
        for (Flag flag : flags) {
            accepted.addOption(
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
                    .parse(accepted, words.toArray(new String[0]));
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
            // In "--label --jsno" the parser takes the unknown flag as the value of --label, so reject that here.
            // "--label=--x" is still allowed.
            if (option.hasArg() && option.getValue().startsWith("--") && words.contains(option.getValue())) {
                throw new OptionException(
                        "--" + option.getLongOpt() + " needs a value, and got " + option.getValue() + seeHelp);
            }
        }
        int maxOperands = operands.split(" ").length;
        int operandCount = line.getArgList().size();
        if (operandCount > maxOperands || operandCount < (operands.endsWith("]") ? maxOperands - 1 : maxOperands)) {
            throw new OptionException(command + " takes " + operands + ", and got "
                    + (operandCount == 0 ? "nothing" : "'" + String.join("' '", line.getArgList()) + "'") + seeHelp);
        }
    }

    List<String> operands() {
        return line.getArgList();
    }

    boolean has(String flag) {
        return line.hasOption(flag);
    }

    boolean has(Flag flag) {
        return has(flag.name());
    }

    /** Returns the values of a flag that may be repeated. */
    List<String> all(String flag) {
        return has(flag) ? List.of(line.getOptionValues(flag)) : List.of();
    }

    /** Returns the comma-separated items of a flag that may be repeated. */
    String[] items(String flag) {
        return all(flag).stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(String::strip)
                .toArray(String[]::new);
    }

    /** Returns the value of a flag that may be given only once, or null if it is absent. */
    @Nullable
    String value(String flag) {
        if (all(flag).size() > 1) {
            throw new OptionException("--" + flag + " is given more than once");
        }
        return line.getOptionValue(flag);
    }

    /** Returns a flag's value as a positive integer, or {@code fallback} if the flag is absent. */
    int count(String flag, int fallback) {
        String text = value(flag);
        if (text != null && !text.matches("[1-9]\\d{0,8}")) {
            throw invalid(flag, "a whole number from 1");
        }
        return text == null ? fallback : Integer.parseInt(text);
    }

    /** Returns the value of a flag that is present, and must be one of the given words. */
    String oneOf(String flag, String... words) {
        String text = String.valueOf(value(flag));
        if (!List.of(words).contains(text)) {
            throw invalid(flag, String.join(" or ", words));
        }
        return text;
    }

    /** Returns the error for a flag whose value is not what {@code expected} describes. */
    OptionException invalid(String flag, String expected) {
        return new OptionException("--" + flag + " must be " + expected + ", not '" + value(flag) + "'");
    }

    /** Returns {@code base}, overridden by the training options on the command line. */
    Options options(Options base) {
        Options options = has(Flag.NO_SHUFFLE) ? base.withShuffle(false) : base;
        for (Option option : Option.values()) {
            String text = value(option.key());
            if (text != null) {
                options = options.with(option, text);
            }
        }
        return options;
    }

    /** Returns the validated options of a command that does not train: threads, backend and layout. */
    Options speedOptions() {
        Options speedOptions = options(Options.defaults());
        speedOptions.check();
        return speedOptions;
    }
}
