package dev.perceptron.cli;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The demonstration that runs when no command is given. It trains the classic perceptron on MNIST, digits 5-9 against
 * 0-4, and suggests a command to try next.
 */
final class ClassicExperiment {
    private static final List<String> DEFAULT_ARGUMENTS = List.of(
            "mnist:train",
            "--test=mnist:test",
            "--positive=5,6,7,8,9",
            "--scale=255",
            "--rule=classic",
            "--no-shuffle",
            "--rate=0.0001",
            "--epochs=30");

    private ClassicExperiment() {}

    /** Runs the experiment. {@code extra} holds further options of {@code train}, which override the defaults. */
    static void run(List<String> extra, Console console) throws IOException {
        List<String> words = new ArrayList<>();
        for (String word : DEFAULT_ARGUMENTS) {
            if (!mentions(extra, word.split("=", 2)[0])) {
                words.add(word);
            }
        }
        words.addAll(extra);
        Arguments arguments = Command.TRAIN.parse(words);
        boolean printsText = !arguments.has(Flag.JSON);
        if (printsText) {
            console.println("The classic experiment: MNIST, digits 5-9 against 0-4.");
            console.println("perceptron train " + String.join(" ", words).replace('=', ' ') + "\n");
            console.flush();
        }
        Command.TRAIN.run(arguments, console);
        if (printsText) {
            console.println("\nNext, all ten digits:\n  " + launchCommand() + " train mnist:train --test mnist:test");
        }
    }

    private static boolean mentions(List<String> words, String flag) {
        return flag.startsWith("--")
                && words.stream().anyMatch(word -> word.equals(flag) || word.startsWith(flag + "="));
    }

    /** Returns the shell command that starts this jar. */
    private static String launchCommand() {
        String jar = System.getProperty("java.class.path");
        boolean isOneJar = jar.endsWith(".jar") && !jar.contains(File.pathSeparator);
        return "java -jar " + (isOneJar ? jar : "perceptron.jar");
    }
}
