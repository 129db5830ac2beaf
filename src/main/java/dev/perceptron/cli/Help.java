package dev.perceptron.cli;

import java.util.ArrayList;
import java.util.List;

/** The help pages. */
final class Help {
    private static final String DATA =
            "DATA is a CSV, LIBSVM, IDX or NumPy file (plain, gzip or bzip2), - for standard input, mnist:train or mnist:test.";

    private Help() {}

    static void printOverview(Console console) {
        console.println("Usage: perceptron COMMAND ...");
        console.println("where perceptron stands for: " + ClassicExperiment.launcher() + "\n");
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("", "(no command)", "run the classic experiment on the built-in MNIST"));
        for (CommandName name : CommandName.values()) {
            rows.add(List.of("", name.word() + " " + name.operands, name.summary));
        }
        console.print(Text.table(rows, 3));
        console.println("\n" + DATA);
        console.println("COMMAND --help shows a command's options, their defaults, and examples.");
    }

    static void print(CommandName name, Console console) {
        Command command = name.create();
        console.println("Usage: perceptron " + name.word() + " " + name.operands + " [options]");
        console.println(Character.toUpperCase(name.summary.charAt(0)) + name.summary.substring(1) + ".");
        console.println(name.operands.contains("DATA") ? DATA + "\n" : "");
        List<List<String>> rows = new ArrayList<>();
        for (Flag flag : command.flags()) {
            String names = flag.name().equals(Flag.OUTPUT) ? "-o, --" + flag.name() : "--" + flag.name();
            rows.add(List.of("", names + " " + flag.argument(), flag.help()));
        }
        console.print(Text.table(rows, 3));
        console.println("\nExamples:");
        for (String example : command.examples()) {
            console.println("  perceptron " + example);
        }
    }
}
