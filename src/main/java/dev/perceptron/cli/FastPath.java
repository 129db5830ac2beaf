package dev.perceptron.cli;

import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.simd.Backend;

/**
 * Tells the user when the scalar backend was used because the vector backend is unavailable. The check takes 40 ms, so
 * the constructor starts it on a background thread.
 */
final class FastPath {
    private final boolean isAuto;

    FastPath(Options speedOptions) {
        isAuto = !speedOptions.isOn(Option.BACKEND);
        Thread thread = new Thread(Backend::vectorObstacle);
        thread.setDaemon(true);
        thread.start();
    }

    void report(Console console) {
        if (isAuto) {
            Backend.vectorObstacle()
                    .ifPresent(remedy ->
                            console.note("ran on the scalar path, with the same result; for the fast one, " + remedy));
        }
    }
}
