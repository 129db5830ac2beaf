package dev.perceptron.internal.vector;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.perceptron.Jvm;
import dev.perceptron.simd.Backend;
import java.lang.management.ManagementFactory;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A warm-up with too few full calls would leave the loops boxed, and a whole run many times slower. */
class WarmUpIT {
    @ParameterizedTest
    @EnumSource
    void leavesTheLoopsUnboxedInAFreshJvm(WarmUp kind) throws Exception {
        for (int bytes : new int[] {16, 32, 64}) {
            List<String> flags =
                    List.of(Jvm.VECTORS, Jvm.AWAIT_COMPILER, "-XX:MaxVectorSize=" + bytes, "-Dkind=" + kind);
            assertEquals(0, Jvm.runClass(flags, WarmUpIT.class).code(), flags.toString());
        }
    }

    public static void main(String[] args) {
        WarmUp kind = WarmUp.valueOf(System.getProperty("kind"));
        // A warm-up also ends at once if it has no vectors to warm, or no allocation to count.
        assertEquals(Optional.empty(), Backend.vectorObstacle());
        assertTrue(((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes() > 0);
        System.exit(WarmUp.run(EnumSet.of(kind)) ? 0 : 1);
    }
}
