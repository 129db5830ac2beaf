package dev.perceptron.cli;

import dev.perceptron.learn.Epoch;

/** Shows the progress of training, with an estimate of the time left. */
final class Progress {
    private final Console console;
    private long epochStartNanos;
    private int epochsDone;

    Progress(Console console) {
        this.console = console;
    }

    void start() {
        epochStartNanos = System.nanoTime();
    }

    void withinEpoch(double fractionDone) {
        if (fractionDone > 0.001 && console.wantsProgress()) {
            console.progress("epoch " + (epochsDone + 1) + ": " + Math.round(100 * fractionDone) + "%, about "
                    + secondsFor((1 - fractionDone) / fractionDone) + " s left in it");
        }
    }

    void afterEpoch(Epoch epoch) {
        if (console.wantsProgress()) {
            console.progress("epoch " + epoch.number() + " of " + epoch.limit() + ": " + epoch.mistakes()
                    + " mistakes, up to about " + secondsFor(epoch.limit() - epoch.number()) + " s left");
        }
        epochsDone = epoch.number();
        start();
    }

    /** Returns {@code factor} times the time since the current epoch started, in seconds. */
    private long secondsFor(double factor) {
        return Math.round(factor * (double) (System.nanoTime() - epochStartNanos) / 1e9);
    }
}
