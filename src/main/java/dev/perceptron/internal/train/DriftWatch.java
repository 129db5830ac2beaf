package dev.perceptron.internal.train;

import java.util.BitSet;

/**
 * Notices that the last weights have become better than their mean, as they do once the classes have moved. It is a cumulative sum test (Page, 1954) on
 * rows that have not been learned yet.
 */
final class DriftWatch {
    // What a row adds that only the last weights get right, and one that only the mean does. A sum that reaches the
    // proof is drift.
    private static final double WIN = 0.7;
    private static final double LOSS = -1.3;
    private static final double PROOF = 20;

    /** Below this sum only some rows are looked at, since scoring the mean takes as long as learning a row. */
    private static final double SUSPICION = 3;

    private final int period;
    private double evidence;
    private int previous = -1;
    private long turns;

    /** The classes that have had a row since the sum was last 0. */
    private final BitSet met = new BitSet();

    /** Looks at one row in {@code period} for as long as there is no suspicion. */
    DriftWatch(int period) {
        this.period = period;
    }

    /** A row counts only if the one before it had another class. In a run of one class the last weights win by their bias alone, which is no drift. */
    boolean wants(int label) {
        boolean isTurn = label != previous;
        previous = label;
        met.set(label);
        return isTurn && (evidence >= SUSPICION || turns++ % period == 0);
    }

    /** Takes a wanted row's scores, and returns whether the mean is to start anew. That waits until most classes have had a row, since the last weights forget those that have not. */
    boolean hears(int label, double[] last, double[] mean) {
        boolean lastIsRight = classOf(last) == label, meanIsRight = classOf(mean) == label;
        evidence = Math.max(0, Math.min(PROOF, evidence + (lastIsRight == meanIsRight ? 0 : lastIsRight ? WIN : LOSS)));
        if (evidence == 0) {
            met.clear();
        }
        boolean isDrift = evidence == PROOF && met.cardinality() >= 0.75 * last.length;
        evidence = isDrift ? SUSPICION : evidence;
        return isDrift;
    }

    private static int classOf(double[] scores) {
        int best = scores.length == 1 && scores[0] >= 0 ? 1 : 0;
        for (int plane = 1; plane < scores.length; plane++) {
            best = scores[plane] > scores[best] ? plane : best;
        }
        return best;
    }
}
