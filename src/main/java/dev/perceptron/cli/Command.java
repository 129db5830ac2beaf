package dev.perceptron.cli;

import java.io.IOException;
import java.util.List;

/** A subcommand of the command line, such as {@code train}. */
interface Command {
    List<Flag> flags();

    /** Returns example calls, without the program's name. */
    List<String> examples();

    void run(Arguments arguments, Console console) throws IOException;
}
