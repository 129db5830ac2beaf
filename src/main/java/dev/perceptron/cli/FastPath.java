package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.simd.Backend;

/** Tells the user if the vector backend is missing. Finding that out takes 40 ms, so it starts early, on another thread. */
final class FastPath {
    private final boolean isAuto;

    FastPath(Options speedOptions) {
        isAuto = !speedOptions.isOn(Option.BACKEND);
        Thread thread = new Thread(Backend::vectorObstacle);
        thread.setDaemon(true);
        thread.start();
    }

    void report(Console console) {
        if (isAuto && Backend.vectorObstacle().isPresent()) {
            console.note("ran on the scalar path, with the same result; for the fast one, "
                    + Backend.vectorObstacle().orElseThrow());
        }
    }
}
