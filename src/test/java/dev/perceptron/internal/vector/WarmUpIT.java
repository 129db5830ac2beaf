package dev.perceptron.internal.vector;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.perceptron.Jvm;
import dev.perceptron.simd.Backend;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Routines change over to their vector form in the background, in fresh JVMs. */
class WarmUpIT {
    private static void assertSucceeds(String... flags) throws Exception {
        Jvm.Result result = Jvm.runClass(
                Stream.concat(Stream.of(Jvm.VECTORS, Jvm.AWAIT_COMPILER), Stream.of(flags))
                        .toList(),
                WarmUpIT.class);
        assertEquals(0, result.code(), List.of(flags) + result.err());
    }

    /** A warm-up with too few full calls would leave a routine boxed, and so scalar for good. */
    @ParameterizedTest
    @EnumSource
    void eachRoutineIsCompiledByItself(Routine routine) throws Exception {
        assertSucceeds("-Droutines=" + routine);
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 32, 64})
    void allAreCompiledAtEveryWidth(int bytes) throws Exception {
        assertSucceeds("-XX:MaxVectorSize=" + bytes, "-Droutines=.*");
    }

    @Test
    void itWorksWhereAllocationIsNotCounted() throws Exception {
        assertSucceeds("-Droutines=DOT", "-Duncounted=true");
    }

    @Test
    void onlyALongJobAsksForItsRoutineInAdvance() throws Exception {
        assertSucceeds("-Droutines=TILE", "-Dprepared=true");
    }

    /**
     * If the warm-up's own call were compiled first, with the routine inlined, only that call would stop allocating.
     */
    @Test
    void aRoutineThatIsCompiledLateIsNotUsedEarly() throws Exception {
        assertSucceeds(
                "-Droutines=TOP_TWO",
                "-XX:CompileCommand=CompileThresholdScaling,*.VectorBlockRoutines::topTwo,3.0",
                "-XX:CompileCommand=inline,*.VectorBlockRoutines::topTwo");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void itWorksFromAVirtualThread() throws Exception {
        assertSucceeds("-Droutines=DOT", "-Dvirtual=true");
    }

    public static void main(String[] args) throws Exception {
        assertEquals(Optional.empty(), Backend.vectorObstacle());
        ((ThreadMXBean) ManagementFactory.getThreadMXBean())
                .setThreadAllocatedMemoryEnabled(!Boolean.getBoolean("uncounted"));
        Routines routines = new Routines(Backend.AUTO);
        List<Routine> wanted = Stream.of(Routine.values())
                .filter(routine -> routine.name().matches(System.getProperty("routines")))
                .toList();
        assertFalse(wanted.isEmpty());
        wanted.forEach(routine -> assertFalse(routines.isVector(routine, 1000)));
        wanted.forEach(routine -> routines.prepare(routine, 5e8));
        assertEquals(List.of(), warmUpThreads(), "little work starts no warm-up");

        Runnable work = () -> wanted.forEach(routine -> routines.isVector(routine, 1_000_000_000));
        if (Boolean.getBoolean("virtual")) {
            ((Thread) Thread.class
                            .getMethod("startVirtualThread", Runnable.class)
                            .invoke(null, work))
                    .join();
        } else if (Boolean.getBoolean("prepared")) {
            Thread.currentThread().interrupt();
            wanted.forEach(routine -> routines.prepare(routine, 1e10));
            assertTrue(Thread.interrupted(), "the wait keeps an interrupt");
        } else {
            work.run();
        }
        for (Thread thread : warmUpThreads()) {
            thread.join();
        }
        assertEquals(
                wanted,
                wanted.stream().filter(routine -> routines.isVector(routine, 0)).toList());
        if (wanted.contains(Routine.TOP_TWO)) {
            assertEquals(0, bytesAllocatedByTopTwo(routines));
        }
    }

    private static long bytesAllocatedByTopTwo(Routines routines) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        float[] x = new float[100];
        routines.topTwo(x, 0, 64, 127); // links the class names
        long before = threads.getCurrentThreadAllocatedBytes();
        routines.topTwo(x, 0, 64, 127);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static List<Thread> warmUpThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("perceptron-warm-up"))
                .toList();
    }
}
