package dev.perceptron.internal.vector;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Reads HotSpot's {@code -XX} flags. The first call takes about 40 ms. */
final class VmFlags {
    private VmFlags() {}

    /** Returns a flag's value; empty if this JVM has no such flag, or cannot be asked. */
    static String get(String flag) {
        if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
            return "";
        }
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return vm == null ? "" : vm.getVMOption(flag).getValue();
        } catch (IllegalArgumentException unknown) {
            return "";
        }
    }
}
