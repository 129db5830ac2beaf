package dev.perceptron.internal.vector;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Decides once whether this JVM runs the Vector API well, and keeps the reason if it does not. */
public final class VectorSupport {
    public static final @Nullable String OBSTACLE = findObstacle();
    static final Routines FASTEST = OBSTACLE == null ? VectorRoutines.create() : ScalarRoutines.INSTANCE;

    private VectorSupport() {}

    private static @Nullable String findObstacle() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return "start java with --add-modules jdk.incubator.vector";
        }
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return "add the module jdk.management, which tells whether vectors are fast on this JVM";
        }
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            // Only an optimizing compiler turns vector objects into registers.
            if (!on(vm, "UseCompiler") || (on(vm, "TieredCompilation") && number(vm, "TieredStopAtLevel") < 4)) {
                return "run without -Xint and -XX:TieredStopAtLevel, which turn the optimizing compiler off";
            }
            // Without the instruction, fma is emulated with BigDecimal.
            if (!on(vm, "UseFMA") || number(vm, "MaxVectorSize") < 16) {
                return "use a CPU and JVM flags that give fused multiply-add and vectors of at least 128 bits";
            }
            return null;
        } catch (IllegalArgumentException notHotSpot) {
            return "use a HotSpot JVM with the C2 compiler";
        }
    }

    private static boolean on(HotSpotDiagnosticMXBean vm, String flag) {
        return Boolean.parseBoolean(vm.getVMOption(flag).getValue());
    }

    private static int number(HotSpotDiagnosticMXBean vm, String flag) {
        return Integer.parseInt(vm.getVMOption(flag).getValue());
    }
}
