package dev.perceptron.internal.vector;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides once whether this JVM runs the Vector API well, and keeps the reason if it does not. */
public final class VectorSupport {
    /** What the user must change for the Vector API to run well, or null if it already does. */
    public static final @Nullable String OBSTACLE = !hasModule()
            ? "start java with --add-modules jdk.incubator.vector"
            : obstacle(VmFlags::get, Runtime.version().feature(), System.getProperty("java.vm.info", ""));

    private VectorSupport() {}

    /**
     * Looks for one of the module's classes, because a module that was loaded after the JVM started is not in the boot
     * layer.
     */
    private static boolean hasModule() {
        try {
            Class.forName("jdk.incubator.vector.Vector", false, VectorSupport.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /**
     * Returns the value of {@link #OBSTACLE} for a JVM with these flags. Vectors need an optimizing compiler to keep
     * them in registers; without one they are far slower than scalars.
     */
    static @Nullable String obstacle(UnaryOperator<String> flag, int jdk, String vmInfo) {
        if (flag.apply("MaxVectorSize").isEmpty()) {
            return "use a HotSpot JVM with the C2 compiler and the module jdk.management";
        } else if (flag.apply("UseCompiler").equals("false")
                || (flag.apply("TieredCompilation").equals("true")
                        && flag.apply("TieredStopAtLevel").matches("[0-3]"))) {
            return "run without -Xint and -XX:TieredStopAtLevel, which turn the optimizing compiler off";
        } else if (flag.apply("CompilationMode").equals("quick-only") || vmInfo.contains("emulated-client")) {
            return "run without -XX:CompilationMode=quick-only and -XX:+NeverActAsServerClassMachine, which turn the optimizing compiler off";
        } else if (jdk < 25 && flag.apply("UseJVMCICompiler").equals("true")) {
            return "run with -XX:-UseJVMCICompiler, or on GraalVM 25 or later; Graal's earlier compilers box vectors";
        } else if (jdk == 17 && !List.of("", "0").contains(flag.apply("UseSVE"))) {
            return "run with -XX:UseSVE=0, or on a later JDK; 17 has no SVE code for vector casts";
        } else if (!flag.apply("UseFMA").equals("true") || Integer.parseInt(flag.apply("MaxVectorSize")) < 16) {
            // Without the instruction, fma is emulated with BigDecimal.
            return "use a CPU and JVM flags that give fused multiply-add and vectors of at least 128 bits";
        }
        return null;
    }
}
