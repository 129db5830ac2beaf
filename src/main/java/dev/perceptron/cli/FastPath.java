package dev.perceptron.cli;

import dev.perceptron.learn.Model;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.simd.Backend;
import dev.perceptron.simd.WarmUp;
import java.io.File;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Readies the vector backend on a second thread while the data loads, and tells the user if it is missing. */
final class FastPath implements Runnable {
    /** A smaller file is done with before the compiler would be. */
    private static final long LARGE_FILE = 8 << 20;

    private static final long LONGEST_WAIT_NANOS = 120_000_000;

    private final Set<WarmUp> loops;
    private final boolean isAuto;
    private final long bytes;

    private FastPath(Set<WarmUp> loops, Options how, String data) {
        this.loops = loops;
        isAuto = !how.isOn(Option.BACKEND);
        bytes = data.equals("mnist:train") ? LARGE_FILE : new File(data).length();
        if (!how.get(Option.BACKEND).equals("scalar")) {
            Thread thread = new Thread(this, "perceptron-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** The data is not known yet, so this readies the loops that the options leave likely. Each takes about 30 ms. */
    static FastPath toTrain(Options options, String data) {
        if (options.isOn(Option.KERNEL)) {
            return new FastPath(EnumSet.of(WarmUp.DUAL), options, data);
        }
        Set<WarmUp> loops = EnumSet.of(WarmUp.PACKED_SCORES);
        if (options.isOn(Option.SCALE)) {
            loops.add(WarmUp.PACKED_UPDATES);
        }
        // One divisor for all columns speaks of pixels or counts.
        if (!options.isOn(Option.SCALE) || options.get(Option.SCALE).equals("none")) {
            loops.addAll(EnumSet.of(WarmUp.FLOAT_SCORES, WarmUp.FLOAT_UPDATES));
        }
        if (!options.isOn(Option.POSITIVE)) {
            loops.add(WarmUp.MANY_SCORES);
        }
        if (!options.get(Option.RULE).equals("classic")) {
            loops.add(WarmUp.MEAN);
        }
        return new FastPath(loops, options, data);
    }

    static FastPath toPredict(Model model, Options how, String data) {
        Set<WarmUp> linear = model.planes() > 1
                ? EnumSet.of(WarmUp.MANY_SCORES)
                : EnumSet.of(WarmUp.PACKED_SCORES, WarmUp.FLOAT_SCORES);
        return new FastPath(model.options().isOn(Option.KERNEL) ? EnumSet.of(WarmUp.DUAL) : linear, how, data);
    }

    @Override
    public void run() {
        if (Backend.vectorObstacle().isPresent() || bytes < LARGE_FILE) {
            return;
        }
        // A long read leaves time to spare, so the reader's own code goes to the compiler first: a nanosecond a byte.
        LockSupport.parkNanos(Math.min(bytes, LONGEST_WAIT_NANOS));
        WarmUp.run(loops);
    }

    void report(Console console) {
        if (isAuto && Backend.vectorObstacle().isPresent()) {
            console.note("ran on the scalar path, with the same result; for the fast one, "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }
}
