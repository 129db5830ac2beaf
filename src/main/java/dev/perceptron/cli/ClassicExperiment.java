package dev.perceptron.cli;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What runs with no command: one call of {@code train}, and a pointer to the next thing to try. */
final class ClassicExperiment {
    private static final List<String> CALL = List.of(
            "mnist:train",
            "--test=mnist:test",
            "--positive=5,6,7,8,9",
            "--scale=255",
            "--rule=classic",
            "--no-shuffle",
            "--rate=0.0001",
            "--epochs=30");

    private ClassicExperiment() {}

    /** Runs the experiment; {@code extra} are further options of {@code train}, which replace its own. */
    static void run(List<String> extra, Console console) throws IOException {
        List<String> words = new ArrayList<>();
        for (String word : CALL) {
            if (!mentions(extra, word.split("=", 2)[0])) {
                words.add(word);
            }
        }
        words.addAll(extra);
        Command train = new TrainCommand();
        Arguments arguments = new Arguments(CommandName.TRAIN.word(), CommandName.TRAIN.operands, train.flags(), words);
        boolean forPeople = !arguments.has(Flag.JSON.name());
        if (forPeople) {
            console.println("The classic experiment: MNIST, digits 5-9 against 0-4.");
            console.println("perceptron train " + String.join(" ", words).replace('=', ' ') + "\n");
            console.flush();
        }
        train.run(arguments, console);
        if (forPeople) {
            console.println("\nNext, all ten digits:\n  " + launcher() + " train mnist:train --test mnist:test");
        }
    }

    private static boolean mentions(List<String> words, String flag) {
        for (String word : words) {
            if (flag.startsWith("--") && (word.equals(flag) || word.startsWith(flag + "="))) {
                return true;
            }
        }
        return false;
    }

    /** Returns the words that start this jar. */
    private static String launcher() {
        String jar = System.getProperty("java.class.path");
        boolean isOneJar = jar.endsWith(".jar") && !jar.contains(File.pathSeparator);
        return "java -jar " + (isOneJar ? jar : "perceptron.jar");
    }
}
