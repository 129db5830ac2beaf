package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import dev.perceptron.data.Dataset;
import dev.perceptron.internal.model.ModelSpec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster in a list, through which every job, shard and result passes in serialized form. */
class ClusterTest {
    private static final class InList implements Cluster {
        final List<Shard> list = new ArrayList<>();
        int exchanges;

        InList(Fixtures.Points points, int shards) {
            for (int shard = 0; shard < shards; shard++) {
                ShardBuilder builder = new ShardBuilder();
                for (int row = points.y().length * shard / shards;
                        row < points.y().length * (shard + 1) / shards;
                        row++) {
                    builder.add(points.x()[row], Integer.toString(points.y()[row]), 1);
                }
                list.add(sent(builder.build()));
            }
        }

        @Override
        public int shards() {
            return list.size();
        }

        @Override
        public <R extends Serializable> R run(Job<R> job, Merge<R> merge) {
            return Cluster.mergeInTree(shards(), i -> sent(sent(job).run(i, list.get(i))), sent(merge));
        }

        @Override
        public void replace(Job<Shard> job) {
            IntStream.range(0, shards()).forEach(i -> list.set(i, sent(job).run(i, list.get(i))));
        }

        @Override
        public void exchange(Job<Map<Integer, Shard>> cut, Join join) {
            exchanges++;
            List<Map<Integer, Shard>> pieces = IntStream.range(0, shards())
                    .mapToObj(i -> cut.run(i, list.get(i)))
                    .toList();
            List<Shard> joined = IntStream.range(0, shards())
                    .mapToObj(i -> join.join(pieces.stream()
                            .map(from -> from.get(i))
                            .filter(Objects::nonNull)
                            .toList()))
                    .toList();
            list.clear();
            list.addAll(joined);
        }
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"})
    private static <T extends Serializable> T sent(T value) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(value);
            }
            return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2, 2, scale=none",
        "7, 4, scale=255 rule=classic",
        "70, 3, scale=none multiclass=ovr l2=0.0001",
        "5, 3, scale=none layout=sparse class-weight=balanced"
    })
    void givesTheModelOfShardsOnOneMachine(int shards, int classes, String settings) {
        Fixtures.Points points = Fixtures.whole(shards, 3001, 40, classes, 256);
        Options options = Given.options("shuffle=false epochs=4 margin=3 " + settings);
        assertEquals(
                Fixtures.json(new Trainer(options.withShards(shards)).train(points.dataset())),
                Fixtures.json(new Trainer(options).train(new InList(points, shards))));
    }

    @Test
    void mergedStatisticsGiveTheScalingOfAllRows() {
        Fixtures.Points points = Fixtures.gaussian(1, 2000, 6, 2, 0.1);
        for (int row = 0; row < 2000; row++) {
            points.x()[row][0] += 1000;
            points.x()[row][1] = row < 1500 ? 0 : 50 * points.x()[row][1] + 7;
        }
        Options options = Given.options("shuffle=false epochs=1");
        ModelSpec whole = Fixtures.inside(new Trainer(options.withShards(5)).train(points.dataset()))
                .spec();
        ModelSpec merged = Fixtures.inside(new Trainer(options).train(new InList(points, 5)))
                .spec();
        assertEquals(1000, merged.scaling().centre(0), 5);
        assertArrayEquals(whole.scaling().centres, merged.scaling().centres, 1e-4f);
        assertArrayEquals(whole.scaling().inverses, merged.scaling().inverses, 1e-6f);
        assertEquals(whole.margin(), merged.margin(), 1e-6);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 100})
    void onlySortedShardsAreDealtAnewAndNoRowIsLost(int shards) {
        Fixtures.Points points = Fixtures.gaussian(2, 20_000, 10, 4, 0.1);
        InList mixed = new InList(points, shards);
        InList sorted = new InList(points.sortedByClass(), shards);
        double accuracy = new Trainer().train(mixed).evaluate(points.dataset()).accuracy();
        assertEquals(
                accuracy, new Trainer().train(sorted).evaluate(points.dataset()).accuracy(), 0.01);
        assertEquals(List.of(0, shards > 64 ? 2 : 1), List.of(mixed.exchanges, sorted.exchanges));
        assertEquals(20_000, sorted.list.stream().mapToInt(Shard::size).sum());
    }

    @Test
    void aFewSortedShardsAmongManyEmptyOnesAreDealtAmongThemselves() {
        Fixtures.Points points = Fixtures.gaussian(3, 20_000, 10, 4, 0.1);
        InList cluster = new InList(points.sortedByClass(), 4);
        cluster.list.addAll(Collections.nCopies(196, new ShardBuilder().build()));
        Model model = new Trainer().train(cluster);
        assertEquals(
                new Trainer().train(points.dataset()).evaluate(points.dataset()).accuracy(),
                model.evaluate(points.dataset()).accuracy(),
                0.01);
        assertEquals(4, cluster.list.stream().filter(shard -> shard.size() > 0).count());
    }

    @Test
    void aRareClassInOneShardIsDealtToo() {
        Fixtures.Points points = Fixtures.gaussian(4, 40_000, 10, 2, 0.1);
        Arrays.setAll(points.y(), row -> row >= 39_800 ? 1 : 0);
        InList cluster = new InList(points, 8);
        new Trainer(Given.options("epochs=1")).train(cluster);
        assertEquals(1, cluster.exchanges);
    }

    @Test
    void shardsThatTrainingHasScaledAreRefused() {
        InList cluster = new InList(Fixtures.points(5, 2000, 4, 2, 0.1, random -> 100 + random.nextGaussian()), 2);
        new Trainer().train(cluster);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> new Trainer().train(cluster))
                .getMessage()
                .contains("new cluster"));
    }

    @Test
    void goingOnWithoutShardsRestoresTheMargin() {
        Dataset data = Fixtures.gaussian(6, 2000, 4, 2, 0.5).dataset();
        Model sharded = new Trainer(Given.options("shards=8")).train(data);
        assertEquals(
                Fixtures.inside(new Trainer().train(data)).spec().margin(),
                Fixtures.inside(new Trainer().from(sharded).train(data)).spec().margin());
    }

    @Test
    void aBuilderStartsAnewAfterEachShard() {
        ShardBuilder builder = new ShardBuilder();
        builder.add(new float[2], "a", 1);
        builder.build();
        builder.add(new float[3], "b", 1);
        assertEquals(1, builder.build().size());
    }

    @Test
    void runsOfAPowerOfTwoCanBeMergedByThemselves() {
        Cluster.Merge<String> pair = (a, b) -> "(" + a + " " + b + ")";
        assertEquals("(((0 1) (2 3)) 4)", Cluster.mergeInTree(5, Integer::toString, pair));
        for (int count = 1; count < 40; count++) {
            int all = count;
            assertEquals(
                    Cluster.mergeInTree(all, Integer::toString, pair),
                    Cluster.mergeInTree(
                            (all + 7) / 8,
                            run -> Cluster.mergeInTree(
                                    Math.min(8, all - 8 * run), i -> Integer.toString(8 * run + i), pair),
                            pair));
        }
    }
}
