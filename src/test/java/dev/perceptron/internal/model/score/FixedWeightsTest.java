package dev.perceptron.internal.model.score;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Trainer;
import dev.perceptron.simd.Backend;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class FixedWeightsTest {
    /** A copy for each call would exhaust the heap of a service with many concurrent callers. */
    @Test
    void laterCallsShareThePackedWeights() {
        int width = 4000, classes = 40;
        Dataset data = Fixtures.gaussian(1, 80, width, classes, 0).dataset();
        Options options = Options.defaults().withEpochs(1).withThreads(1).withBackend(Backend.SCALAR);
        Model model = new Trainer(options).train(data);
        Runnable calls =
                () -> assertArrayEquals(model.predict(data, options), model.classesOf(model.scores(data, options)));
        calls.run();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        calls.run();
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < 4L * width * model.planes(), allocated + " bytes");
    }
}
