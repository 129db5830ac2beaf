package dev.perceptron.cli;

import java.io.IOException;
import java.util.List;

/** One verb of the command line. */
interface Command {
    List<Flag> flags();

    /** Returns example calls, without the program's name. */
    List<String> examples();

    void run(Arguments arguments, Console console) throws IOException;
}
