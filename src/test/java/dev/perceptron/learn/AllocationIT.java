package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import dev.perceptron.Fixtures;
import dev.perceptron.Jvm;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.Layout;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once compiled, no vector loop allocates, at any width, even after all the others have run in the same JVM. */
class AllocationIT {
    private static final int ROWS = 20_000;
    private static final int MOST_ATTEMPTS = 600;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @ParameterizedTest
    @ValueSource(ints = {16, 32, 64})
    void atEveryWidth(int bytes) throws Exception {
        Jvm.Result result = Jvm.runClass(
                List.of(Jvm.VECTORS, Jvm.AWAIT_COMPILER, "-XX:MaxVectorSize=" + bytes), AllocationIT.class);
        assertEquals(0, result.code(), result.err());
    }

    public static void main(String[] args) {
        Options base = Given.options("backend=vector threads=1 epochs=3");
        Dataset data = Fixtures.whole(1, ROWS, 150, 6, 256).dataset();
        for (String layout : List.of("bytes", "floats", "sparse")) {
            for (Options options : List.of(
                    base.withPositive("1").withRule(Rule.CLASSIC).withScale(255).withShuffle(false), base)) {
                // One boxed vector takes over 40 bytes; drawing an order takes about one byte a row.
                settle(options + " " + layout, 2L * ROWS, mark -> new Trainer(options.with(Option.LAYOUT, layout))
                        .onEpoch(epoch -> mark.run())
                        .train(data));
            }
        }
        Dataset narrow = Fixtures.whole(1, ROWS, 20, 6, 256).dataset();
        for (Options options : List.of(base, base.withPositive("1"))) {
            settle("narrow " + options, 8L * ROWS, mark -> new Trainer(options.withLayout(Layout.FLOATS))
                    .onEpoch(epoch -> mark.run())
                    .train(narrow));
        }
        // Each class is a reference in the result, and each score a double.
        for (Options options : List.of(base, base.withPositive("1"))) {
            Model linear = new Trainer(options).train(data);
            Options speedOptions = base.withLayout(Layout.FLOATS);
            double[] out = new double[6];
            float[] row = data.row(0);
            settle("prediction", 75L * ROWS + (5 << 20), mark -> {
                mark.run();
                linear.predict(data, speedOptions);
                linear.scores(data, speedOptions);
                mark.run();
            });
            settle("single rows", 1000, mark -> {
                mark.run();
                for (int i = 0; i < 1000; i++) {
                    linear.scores(row, out);
                }
                mark.run();
            });
        }
        Dataset few = Fixtures.whole(1, 4096, 20, 3, 256).dataset();
        OnlineLearner learner =
                OnlineLearner.from(new Trainer(base).calibrating().train(few));
        float[][] rows = IntStream.range(0, few.size()).mapToObj(few::row).toArray(float[][]::new);
        settle("online", 1000, mark -> {
            mark.run();
            for (int i = 0; i < rows.length; i++) {
                learner.learn(rows[i], few.labelNames().get(few.labelCode(i)));
            }
            mark.run();
        });
        Model model = new Trainer(base.withKernel(KernelType.RBF).withEpochs(1)).train(few);
        // The buffers take a fraction of this; one boxed vector per support vector and tile would exceed it.
        settle("rbf", 32L * 20 * ((KernelModel) model).supportVectors(), mark -> {
            mark.run();
            model.predict(few, base);
            mark.run();
        });
    }

    /** Repeats some work until the stretch between its last two marks allocates less than {@code limit} bytes. */
    private static void settle(String name, long limit, Consumer<Runnable> work) {
        long[] marks = new long[2];
        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            work.accept(() -> {
                marks[0] = marks[1];
                marks[1] = THREADS.getCurrentThreadAllocatedBytes();
            });
            if (marks[1] - marks[0] < limit) {
                return;
            }
        }
        throw new AssertionError(name + " still allocates " + (marks[1] - marks[0]) + " bytes, over " + limit);
    }
}
