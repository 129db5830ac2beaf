package dev.perceptron.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Submits the jar to executors in JVMs of their own, on the loopback address. */
class SubmitIT {
    @Test
    void trainsFromParquetAsInLocalMode(@TempDir Path folder) throws Exception {
        String table = folder.resolve("table").toString();
        Model local;
        try (SparkSession spark = Tables.session("local[2]").getOrCreate()) {
            Tables.clouds(1, 6000, 3, false, 0)
                    .frame(spark, 2)
                    .drop("weight")
                    .write()
                    .parquet(table);
            local = new PerceptronClassifier().fit(spark.read().parquet(table)).model();
        }
        // Spark's own jars alone, so that the executors must get ours from the submitted one.
        String sparkJars = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar -> jar.endsWith(".jar") && !jar.matches(".*(perceptron|fastcsv|fastdoubleparser)[^/]*"))
                .collect(Collectors.joining(File.pathSeparator));
        Path home = Files.createDirectories(folder.resolve("home/jars")).getParent();
        Files.createFile(home.resolve("RELEASE"));
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(
                "-cp", sparkJars, "org.apache.spark.deploy.SparkSubmit", "--master", "local-cluster[2,1,1024]"));
        for (String setting : List.of(
                "spark.ui.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.driver.bindAddress=127.0.0.1",
                "spark.default.parallelism=2",
                "spark.executor.extraClassPath=" + sparkJars,
                "spark.executor.extraJavaOptions=--add-modules=jdk.incubator.vector")) {
            command.addAll(List.of("--conf", setting));
        }
        command.addAll(List.of(
                "target/perceptron-spark.jar",
                table,
                "label",
                folder.resolve("model.json").toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment()
                .putAll(Map.of(
                        "SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13", "SPARK_LOCAL_IP", "127.0.0.1"));
        Process submit = builder.start();
        try {
            assertTrue(submit.waitFor(5, TimeUnit.MINUTES));
        } finally {
            submit.descendants().forEach(ProcessHandle::destroy);
            submit.destroy();
        }
        assertEquals(0, submit.exitValue(), Files.readString(folder.resolve("log")));
        try (Stream<Path> logs = Files.walk(home.resolve("work"))) {
            assertEquals(2, logs.filter(log -> log.endsWith("stderr")).count());
        }
        Tables.assertSameWeights(local, ModelFile.load(folder.resolve("model.json")));
    }
}
