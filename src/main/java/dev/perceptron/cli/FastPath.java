package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.simd.Backend;
import dev.perceptron.simd.WarmUp;
import java.io.File;
import java.util.concurrent.locks.LockSupport;

/** Readies the vector backend on a second thread while the data loads, and tells the user if it is missing. */
final class FastPath implements Runnable {
    /** A smaller file is done with before the compiler would be. */
    private static final long LARGE_FILE = 8 << 20;

    private static final long LONGEST_WAIT_NANOS = 120_000_000;

    private final Options options;
    private final boolean isAuto;
    private final long bytes;

    /** {@code options} are those of the model to be trained or used, and {@code how} names the backend. */
    FastPath(Options options, Options how, String data) {
        this.options = options;
        isAuto = !how.isOn(Option.BACKEND);
        bytes = data.equals("mnist:train") ? LARGE_FILE : new File(data).length();
        if (!how.get(Option.BACKEND).equals("scalar")) {
            Thread thread = new Thread(this, "perceptron-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void run() {
        if (Backend.vectorObstacle().isPresent() || bytes < LARGE_FILE) {
            return;
        } // A long read leaves time to spare, so the reader's own code goes to the compiler first: a nanosecond a byte.
        LockSupport.parkNanos(Math.min(bytes, LONGEST_WAIT_NANOS));
        (options.isOn(Option.KERNEL) ? WarmUp.DUAL : options.isOn(Option.POSITIVE) ? WarmUp.PACKED : WarmUp.DENSE)
                .run();
    }

    void report(Console console) {
        if (isAuto && Backend.vectorObstacle().isPresent()) {
            console.note("ran on the scalar path, with the same result; for the fast one, "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }
}
