package dev.perceptron.gate;

import dev.perceptron.gate.Verdict.Outcome;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A comparison of old and new results: a verdict for each benchmark that is in both, and a Markdown report. */
final class Comparison {
    final Map<String, Verdict> verdicts = new LinkedHashMap<>();
    private final Map<String, Samples> before;
    private final Map<String, Samples> after;
    private final Verdict.Rules rules;

    Comparison(Map<String, Samples> before, Map<String, Samples> after, Verdict.Rules rules) {
        this.before = before;
        this.after = after;
        this.rules = rules;
        List<String> common =
                before.keySet().stream().filter(after::containsKey).toList();
        for (String name : common) {
            verdicts.put(name, Verdict.of(before.get(name), after.get(name), common.size(), rules));
        }
    }

    /** Returns the exit code of the worst verdict. A proven regression takes precedence over a possible one. */
    int exitCode() {
        return verdicts.isEmpty()
                ? Verdict.NOT_COMPARED
                : verdicts.values().stream()
                        .mapToInt(verdict -> verdict.outcome().exitCode)
                        .filter(code -> code > 0)
                        .min()
                        .orElse(0);
    }

    String markdown() {
        List<String> lines = new ArrayList<>();
        lines.add("| benchmark | old | new | new ÷ old | interval | forks | sees | verdict |");
        lines.add("| --- | --- | --- | --- | --- | --- | --- | --- |");
        verdicts.forEach((name, verdict) -> lines.add(row(name, verdict)));
        lines.add("");
        before.keySet().stream()
                .filter(name -> !after.containsKey(name))
                .forEach(name -> lines.add("- Only in the old results: " + name));
        after.keySet().stream()
                .filter(name -> !before.containsKey(name))
                .forEach(name -> lines.add("- Only in the new results: " + name));
        lines.add(conclusion());
        return String.join("\n", lines);
    }

    private String row(String name, Verdict verdict) {
        boolean hasInterval = !Double.isNaN(verdict.low());
        return String.format(
                Locale.ROOT,
                "| %s | %s | %s | %.3f | %s | %d, %d | %s | %s |",
                name,
                duration(before.get(name).geometricMean()),
                duration(after.get(name).geometricMean()),
                verdict.ratio(),
                hasInterval
                        ? String.format(Locale.ROOT, "%.3f to %.3f", verdict.low(), verdict.high())
                        : "too few forks",
                before.get(name).seconds().size(),
                after.get(name).seconds().size(),
                hasInterval
                        ? String.format(
                                Locale.ROOT,
                                "%.0f%%",
                                100 * Math.max(rules.slowdown(), verdict.smallestDetectableSlowdown()))
                        : "",
                verdict.outcome().label);
    }

    private String conclusion() {
        long inconclusive = verdicts.values().stream()
                .filter(verdict -> verdict.outcome() == Outcome.INCONCLUSIVE)
                .count();
        if (exitCode() == Verdict.REGRESSION) {
            return "**Regression.**";
        } else if (exitCode() == Verdict.POSSIBLE_REGRESSION) {
            return "**Possible regression:** the samples are too few or too noisy to prove it; run those benchmarks alone, or with more rounds.";
        } else if (verdicts.isEmpty()) {
            return "**Inconclusive:** the two sides have no benchmark in common.";
        } else if (inconclusive > 0) {
            return "**Inconclusive** for " + inconclusive + " of " + verdicts.size()
                    + " benchmarks: they did not measure slower, but their samples are too few or too noisy to rule it out.";
        }
        return String.format(Locale.ROOT, "**No regression** of %.0f%% or more.", 100 * rules.slowdown());
    }

    /** Formats a time with three significant digits and a unit, as in {@code 12.3 ms}. */
    static String duration(double seconds) {
        String[] units = {"s", "ms", "µs", "ns"};
        int unit = 0;
        double scaled = seconds;
        while (scaled < 1 && unit < units.length - 1) {
            scaled *= 1000;
            unit++;
        }
        return new BigDecimal(scaled, new MathContext(3)).toPlainString() + " " + units[unit];
    }
}
