package dev.perceptron.cli;

import dev.perceptron.learn.Epoch;

/** Shows how far training has come, and how long it has to go. */
final class Progress {
    private final Console console;
    private long epochBegan;
    private int epochsDone;

    Progress(Console console) {
        this.console = console;
    }

    void start() {
        epochBegan = System.nanoTime();
    }

    void withinEpoch(double share) {
        if (share > 0.001 && console.wantsProgress()) {
            console.progress("epoch " + (epochsDone + 1) + ": " + Math.round(100 * share) + "%, about "
                    + secondsFor((1 - share) / share) + " s left in it");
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

    /** Returns so many times what this epoch has taken. */
    private long secondsFor(double times) {
        return Math.round(times * (double) (System.nanoTime() - epochBegan) / 1e9);
    }
}
