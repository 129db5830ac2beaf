package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.simd.Backend;

/** Looks into the vector backend on a second thread while the data loads, and tells the user if it is missing. */
final class FastPath {
    private final boolean isWanted;

    FastPath(Options options) {
        isWanted = !options.isOn(Option.BACKEND);
        if (isWanted) {
            Thread probe = new Thread(Backend::vectorObstacle, "perceptron-probe");
            probe.setDaemon(true);
            probe.start();
        }
    }

    void report(Console console) {
        if (isWanted && Backend.vectorObstacle().isPresent()) {
            console.note("ran on the scalar path, with the same result; for the fast one, "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }
}
