package dev.perceptron.bench;

import dev.perceptron.gate.EpochTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.Main;

/** JMH's own command line, with allocation and answers recorded, the results kept, and the table of epochs at the end. */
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
        Path results = Path.of(all.contains("-rff") ? all.get(all.indexOf("-rff") + 1) : "");
        long began = System.currentTimeMillis();
        Main.main(all.toArray(new String[0]));
        if (results.toString().endsWith(".json")
                && Files.exists(results)
                && Files.getLastModifiedTime(results).toMillis() >= began) {
            EpochTable.print(results);
        }
    }
}
