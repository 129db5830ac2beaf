package dev.perceptron.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.Main;

/** JMH's own command line, with allocation and answers recorded, and the results kept. */
public final class RunJmh {
    private RunJmh() {}

    public static void main(String[] args) throws IOException {
        List<String> all = new ArrayList<>(List.of(args));
        if (!all.contains("-prof")) {
            all.addAll(List.of("-prof", Allocation.class.getName(), "-prof", Answer.class.getName()));
        }
        if (!all.contains("-foe")) {
            all.addAll(List.of("-foe", "true"));
        }
        if (!all.contains("-rf")) {
            all.addAll(List.of("-rf", "json"));
            all.addAll(all.contains("-rff") ? List.of() : List.of("-rff", "results/latest.json"));
        }
        Main.main(all.toArray(new String[0]));
    }
}
