package dev.perceptron.internal.train.cluster;

import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.Shard;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Redistributes the rows of each non-empty shard evenly over all the non-empty shards, round-robin. */
final class Repartition {
    /**
     * The most pieces that a shard is cut into in one round. More shards than this take several rounds, which avoids
     * sending shards² pieces.
     */
    private static final int MAX_PIECES = 64;

    private Repartition() {}

    /**
     * Redistributes the rows of the shards listed in {@code filled}. In round r, the shard at position i sends its
     * piece p to position {@code i + p * pieces^r}, wrapping around.
     */
    static void redistribute(Cluster cluster, int[] filled) {
        int rounds = 1;
        while (StrictMath.pow(MAX_PIECES, rounds) < filled.length) {
            rounds++;
        }
        int pieces = 1;
        while (StrictMath.pow(pieces, rounds) < filled.length) {
            pieces++;
        }
        for (int round = 0, stride = 1; round < rounds; round++, stride *= pieces) {
            cluster.exchange(splitJob(filled, pieces, stride), PackedShard::join);
        }
    }

    private static Cluster.Job<Map<Integer, Shard>> splitJob(int[] filled, int pieces, int stride) {
        return (index, shard) -> {
            int position = Arrays.binarySearch(filled, index);
            int count = position < 0 ? 0 : Math.min(pieces, (filled.length - 1) / stride + 1);
            Map<Integer, Shard> byDestination = new TreeMap<>();
            for (int piece = 0; piece < count; piece++) {
                byDestination.put(
                        filled[(position + piece * stride) % filled.length], ((PackedShard) shard).piece(piece, count));
            }
            return byDestination;
        };
    }
}
