package dev.perceptron.gate;

import dev.perceptron.simd.Backend;
import dev.perceptron.simd.Simd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The hardware and JDK on which results were measured.
 *
 * @param vectors a description of the SIMD backend
 */
public record Machine(String cpu, int cores, String vectors, String jdk) {
    /** Prints the path of this machine's results folder, for the Python scripts. */
    public static void main(String[] args) throws IOException {
        System.out.println(current().folder());
    }

    static Machine current() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        String cpu = System.getProperty("os.arch");
        if (Files.exists(info) && !field(info, "model name").isEmpty()) {
            // A virtual machine may report only a generic model name, so the family is added to tell CPU generations
            // apart.
            cpu = field(info, "model name") + " family " + field(info, "cpu family");
        }
        return new Machine(
                cpu,
                Runtime.getRuntime().availableProcessors(),
                Simd.of(Backend.AUTO).toString(),
                System.getProperty("java.version"));
    }

    private static String field(Path info, String name) throws IOException {
        return Files.readAllLines(info).stream()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse("");
    }

    Path folder() {
        String name =
                cpu + " " + cores + " cores jdk " + Runtime.Version.parse(jdk).feature();
        return Path.of(
                "results",
                name.toLowerCase(Locale.ROOT).replaceAll("\\((r|tm)\\)", "").replaceAll("[^a-z0-9]+", "-"));
    }

    String hardware() {
        return cpu + ", " + cores + " cores, " + vectors;
    }
}
