package dev.perceptron.internal.train.cluster;

import dev.perceptron.learn.Cluster;
import dev.perceptron.learn.Shard;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Spreads the rows of each shard that has any evenly over all such shards, as cards are dealt. */
final class Repartition {
    /** Past this many shards there are several rounds, so that the pieces do not grow with the square of their number. */
    private static final int MOST_PIECES = 64;

    private Repartition() {}

    /** In the first round a shard deals to its next few neighbours; each later round takes longer strides. */
    static void deal(Cluster cluster, int[] filled) {
        int rounds = 1;
        while (StrictMath.pow(MOST_PIECES, rounds) < filled.length) {
            rounds++;
        }
        int pieces = 1;
        while (StrictMath.pow(pieces, rounds) < filled.length) {
            pieces++;
        }
        for (int round = 0, stride = 1; round < rounds; round++, stride *= pieces) {
            cluster.exchange(cutting(filled, pieces, stride), PackedShard::join);
        }
    }

    private static Cluster.Job<Map<Integer, Shard>> cutting(int[] filled, int pieces, int stride) {
        return (index, shard) -> {
            int place = Arrays.binarySearch(filled, index);
            int count = place < 0 ? 0 : Math.min(pieces, (filled.length - 1) / stride + 1);
            Map<Integer, Shard> dealt = new TreeMap<>();
            for (int piece = 0; piece < count; piece++) {
                dealt.put(filled[(place + piece * stride) % filled.length], ((PackedShard) shard).piece(piece, count));
            }
            return dealt;
        };
    }
}
