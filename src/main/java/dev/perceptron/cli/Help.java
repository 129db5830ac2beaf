package dev.perceptron.cli;

/** Prints the help pages, wrapped at 80 columns. */
final class Help {
    private static final int WIDTH = 80;
    private static final int INDENT = 26;
    private static final String DATA =
            "DATA is a CSV, LIBSVM, IDX or NumPy file (plain, gzip or bzip2), - for standard\ninput, mnist:train or mnist:test.";

    private Help() {}

    static void printOverview(Console console) {
        console.println("Usage: perceptron COMMAND ...\nwhere perceptron stands for: java -jar perceptron.jar\n");
        console.println(entry("(no command)", "run the classic experiment on the built-in MNIST"));
        for (Command command : Command.values()) {
            console.println(entry(command.word() + " " + command.operands, command.summary));
        }
        console.println("\n" + DATA);
        console.println("COMMAND --help shows a command's options, their defaults, and examples.");
    }

    static void print(Command command, Console console) {
        console.println("Usage: perceptron " + command.word() + " " + command.operands + " [options]");
        console.println(Character.toUpperCase(command.summary.charAt(0)) + command.summary.substring(1) + ".");
        if (command.operands.contains("DATA")) {
            console.println(DATA);
        }
        String group = "";
        for (Flag flag : command.flags()) {
            if (!flag.group().equals(group)) {
                group = flag.group();
                console.println("\n" + group + ":");
            }
            console.println(entry(
                    (flag.name().equals(Flag.OUTPUT) ? "-o, --" : "--") + flag.name() + " " + flag.argument(),
                    flag.help()));
        }
        console.println("\nExamples:");
        for (String example : command.examples) {
            console.println("  perceptron " + example);
        }
    }

    /** Returns a term with its explanation beside it, or under it if the term is long. */
    private static String entry(String term, String explanation) {
        StringBuilder text = new StringBuilder("  " + term.strip());
        int column = text.length() + 2 > INDENT ? WIDTH : text.length();
        for (String word : explanation.split(" ", -1)) {
            if (column + 1 + word.length() > WIDTH) {
                text.append('\n');
                column = 0;
            }
            int spaces = Math.max(1, INDENT - column);
            text.append(" ".repeat(spaces)).append(word);
            column += spaces + word.length();
        }
        return text.toString();
    }
}
