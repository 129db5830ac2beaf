package dev.perceptron.gate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/** The contents of a JMH result file in JSON: the samples of each benchmark, and the JVM's name and version. */
record JmhFile(Map<String, Samples> benchmarks, String jvm) {
    private static final Map<String, Double> SECONDS_PER_UNIT =
            Map.of("ns", 1e-9, "us", 1e-6, "ms", 1e-3, "s", 1.0, "min", 60.0);

    static JmhFile read(Path file) throws IOException {
        return parse(Files.readString(file));
    }

    static JmhFile parse(String json) throws IOException {
        JsonNode root = new ObjectMapper().readTree(json);
        if (!root.isArray()) {
            throw new IOException("this is not a JMH result file");
        }
        Map<String, Samples> benchmarks = new LinkedHashMap<>();
        String jvm = "";
        for (JsonNode result : root) {
            benchmarks.put(name(result), samples(result));
            jvm = result.path("vmName").asText() + " "
                    + result.path("jdkVersion").asText();
        }
        return new JmhFile(benchmarks, jvm);
    }

    /**
     * Returns the name by which results are matched: class and method, parameters, thread count if above 1, and mode
     * unless it is average time. The mode is included because times from different modes are not comparable.
     */
    private static String name(JsonNode result) {
        String method = result.path("benchmark").asText().replaceAll("^([a-z0-9_]+\\.)+(?=[A-Z])", "");
        Set<String> parameters = new TreeSet<>();
        result.path("params")
                .properties()
                .forEach(param ->
                        parameters.add(param.getKey() + "=" + param.getValue().asText()));
        StringJoiner name = new StringJoiner(" ").add(method);
        parameters.forEach(name::add);
        if (result.path("threads").asInt(1) > 1) {
            name.add("on " + result.path("threads").asInt() + " threads");
        }
        String mode = result.path("mode").asText();
        if (!mode.equals("avgt")) {
            name.add("(" + mode + ")");
        }
        return name.toString();
    }

    private static Samples samples(JsonNode result) throws IOException {
        JsonNode primary = result.path("primaryMetric");
        String[] unit = primary.path("scoreUnit").asText().split("/", -1);
        boolean isThroughput = unit[0].equals("ops");
        Double scale = unit.length == 2 ? SECONDS_PER_UNIT.get(unit[isThroughput ? 1 : 0]) : null;
        if (scale == null) {
            throw new IOException(name(result) + " has the unknown unit '" + String.join("/", unit) + "'");
        }
        List<Double> seconds = new ArrayList<>();
        for (JsonNode fork : primary.has("rawData") ? primary.path("rawData") : primary.path("rawDataHistogram")) {
            // Each fork gives one sample, the median of its iterations. Iterations are not independent, because they
            // share the fork's compiled code and heap.
            DescriptiveStatistics iterations = new DescriptiveStatistics();
            fork.forEach(
                    iteration -> iterations.addValue(iteration.isArray() ? meanOf(iteration) : iteration.asDouble()));
            double median = iterations.getPercentile(50);
            seconds.add(isThroughput ? scale / median : scale * median);
        }
        List<Double> allocated = secondary(result, Samples.ALLOCATED);
        Set<Long> answers = new HashSet<>();
        secondary(result, Samples.ANSWER).forEach(answer -> answers.add(answer.longValue()));
        return new Samples(
                seconds, answers, allocated.stream().min(Double::compare).orElse(Double.NaN));
    }

    /** Returns the mean of a histogram of [time, count] pairs, which is how JMH's sample mode stores an iteration. */
    private static double meanOf(JsonNode histogram) {
        double sum = 0;
        double count = 0;
        for (JsonNode bin : histogram) {
            sum += bin.path(0).asDouble() * bin.path(1).asDouble();
            count += bin.path(1).asDouble();
        }
        return sum / count;
    }

    private static List<Double> secondary(JsonNode result, String metric) {
        List<Double> values = new ArrayList<>();
        result.path("secondaryMetrics")
                .path(metric)
                .path("rawData")
                .forEach(fork -> fork.forEach(value -> values.add(value.asDouble())));
        return values;
    }
}
