package dev.perceptron.internal.parallel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.perceptron.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Latches fix the order of events, so that nothing here depends on time. */
class WorkersTest {
    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
    }

    @AfterAll
    static void everyThreadEnds() throws InterruptedException {
        Fixtures.awaitWorkers();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void eachTaskRunsOnceAlsoWhenNested(int threads) {
        AtomicIntegerArray runs = new AtomicIntegerArray(600);
        try (Workers workers = new Workers(threads)) {
            workers.forEach(0, threads, task -> runs.incrementAndGet(0));
            workers.forEach(
                    20,
                    threads,
                    outer -> workers.forEach(30, threads, inner -> runs.incrementAndGet(30 * outer + inner)));
        }
        assertTrue(IntStream.range(0, 600).allMatch(task -> runs.get(task) == 1));
    }

    @Test
    void asManyThreadsWorkAsAreAllowedEachWithItsOwnSpace() {
        CountDownLatch allStarted = new CountDownLatch(3);
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        try (Workers workers = new Workers(5)) {
            workers.forEach(100, 3, Thread::currentThread, (owner, task) -> {
                assertSame(owner, Thread.currentThread());
                seen.add(owner);
                allStarted.countDown();
                await(allStarted);
            });
        }
        assertEquals(3, seen.size());
    }

    @Test
    void theLowestFailureIsThrownThoughItComesLastAndTheWorkersStayUsable() {
        CountDownLatch laterHasFailed = new CountDownLatch(1);
        AtomicInteger runs = new AtomicInteger();
        try (Workers workers = new Workers(2)) {
            IllegalStateException thrown = assertThrows(
                    IllegalStateException.class,
                    () -> workers.forEach(100, 2, task -> {
                        runs.incrementAndGet();
                        if (task == 0) {
                            await(laterHasFailed);
                        }
                        laterHasFailed.countDown();
                        throw new IllegalStateException("task " + task);
                    }));
            assertEquals("task 0", thrown.getMessage());
            assertEquals(2, runs.getAndSet(0));
            workers.forEach(10, 2, task -> runs.incrementAndGet());
            assertEquals(10, runs.get());
        }
    }

    @Test
    void anErrorOnAHelperReachesTheCaller() {
        CountDownLatch started = new CountDownLatch(1);
        try (Workers workers = new Workers(2)) {
            FutureTask<Object> task = workers.submit(() -> {
                started.countDown();
                throw new OutOfMemoryError("on the helper");
            });
            await(started);
            assertEquals(
                    "on the helper",
                    assertThrows(OutOfMemoryError.class, () -> workers.join(task))
                            .getMessage());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void resultsComeInOrderAndFewAreAhead(int threads) {
        List<Integer> finished = new ArrayList<>();
        CountDownLatch secondIsDone = new CountDownLatch(threads > 1 ? 1 : 0);
        try (Workers workers = new Workers(threads)) {
            workers.<Integer>mapInOrder(
                    threads,
                    number -> {
                        assertTrue(number - finished.size() < threads + 2);
                        return number == 200
                                ? null
                                : () -> {
                                    if (number == 0) {
                                        await(secondIsDone);
                                    }
                                    secondIsDone.countDown();
                                    return number;
                                };
                    },
                    finished::add);
        }
        assertEquals(IntStream.range(0, 200).boxed().toList(), finished);
    }

    @Test
    void anOrderedMapEndsAtItsFirstFailure() {
        List<Integer> finished = new ArrayList<>();
        try (Workers workers = new Workers(3)) {
            IntFunction<Callable<Integer>> jobs = number -> () -> {
                if (number >= 5) {
                    throw new IllegalStateException("job " + number);
                }
                return number;
            };
            assertEquals(
                    "job 5",
                    assertThrows(IllegalStateException.class, () -> workers.mapInOrder(3, jobs, finished::add))
                            .getMessage());
        }
        assertEquals(List.of(0, 1, 2, 3, 4), finished);
    }

    @Test
    void anInterruptCancelsTheWaitEndsTheHelpersAndKeepsItsFlag() {
        CountDownLatch started = new CountDownLatch(1);
        try (Workers workers = new Workers(2)) {
            FutureTask<Object> endless = workers.submit(() -> {
                started.countDown();
                await(new CountDownLatch(1));
                return 0;
            });
            await(started);
            Thread.currentThread().interrupt();
            assertThrows(CancellationException.class, () -> workers.join(endless));
            assertThrows(CancellationException.class, () -> workers.forEach(1, 1, task -> {}));
        }
        assertTrue(Thread.interrupted());
    }
}
