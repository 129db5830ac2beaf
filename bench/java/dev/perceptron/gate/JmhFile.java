package dev.perceptron.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** JMH's own JSON, as samples by benchmark, and the JVM that it names. */
record JmhFile(Map<String, Samples> benchmarks, String jvm) {
    private static final Map<String, Double> SECONDS =
            Map.of("ns", 1e-9, "us", 1e-6, "ms", 1e-3, "s", 1.0, "min", 60.0);

    static JmhFile parse(String json) throws IOException {
        JsonNode root = new ObjectMapper().readTree(json);
        if (!root.isArray()) {
            throw new IOException("this is not a JMH result file");
        }
        Map<String, Samples> benchmarks = new LinkedHashMap<>();
        String jvm = "";
        for (JsonNode run : root) {
            benchmarks.put(name(run), samples(run));
            jvm = run.path("vmName").asText() + " " + run.path("jdkVersion").asText();
        }
        return new JmhFile(benchmarks, jvm);
    }

    /** Modes measure different things, so a benchmark in another mode is another benchmark. */
    private static String name(JsonNode run) {
        String method = run.path("benchmark").asText().replaceAll("^([a-z0-9_]+\\.)+(?=[A-Z])", "");
        Set<String> details = new TreeSet<>();
        run.path("params")
                .properties()
                .forEach(param ->
                        details.add(param.getKey() + "=" + param.getValue().asText()));
        StringJoiner name = new StringJoiner(" ").add(method);
        details.forEach(name::add);
        if (run.path("threads").asInt(1) > 1) {
            name.add("on " + run.path("threads").asInt() + " threads");
        }
        return (run.path("mode").asText().equals("avgt")
                        ? name
                        : name.add("(" + run.path("mode").asText() + ")"))
                .toString();
    }

    private static Samples samples(JsonNode run) throws IOException {
        JsonNode primary = run.path("primaryMetric");
        String[] unit = primary.path("scoreUnit").asText().split("/", -1);
        boolean isThroughput = unit[0].equals("ops");
        Double scale = unit.length == 2 ? SECONDS.get(unit[isThroughput ? 1 : 0]) : null;
        if (scale == null) {
            throw new IOException(name(run) + " has the unknown unit '" + String.join("/", unit) + "'");
        }
        List<Double> seconds = new ArrayList<>();
        for (JsonNode fork : primary.has("rawData") ? primary.path("rawData") : primary.path("rawDataHistogram")) {
            // Iterations of a fork share its compiled code and its heap, so they make one sample between them.
            DescriptiveStatistics iterations = new DescriptiveStatistics();
            fork.forEach(
                    iteration -> iterations.addValue(iteration.isArray() ? meanOf(iteration) : iteration.asDouble()));
            double median = iterations.getPercentile(50);
            seconds.add(isThroughput ? scale / median : scale * median);
        }
        List<Double> allocated = secondary(run, Samples.ALLOCATED);
        Set<Long> answers = new HashSet<>();
        secondary(run, Samples.ANSWER).forEach(answer -> answers.add(answer.longValue()));
        return new Samples(
                seconds, answers, allocated.stream().min(Double::compare).orElse(Double.NaN));
    }

    /** Sample mode stores an iteration as pairs of a time and its count. */
    private static double meanOf(JsonNode histogram) {
        double sum = 0;
        double count = 0;
        for (JsonNode bin : histogram) {
            sum += bin.path(0).asDouble() * bin.path(1).asDouble();
            count += bin.path(1).asDouble();
        }
        return sum / count;
    }

    private static List<Double> secondary(JsonNode run, String metric) {
        List<Double> values = new ArrayList<>();
        run.path("secondaryMetrics")
                .path(metric)
                .path("rawData")
                .forEach(fork -> fork.forEach(value -> values.add(value.asDouble())));
        return values;
    }
}
