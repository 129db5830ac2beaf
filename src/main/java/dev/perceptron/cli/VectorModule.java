package dev.perceptron.cli;

/**
 * Loads the Vector API into a JVM that was started without {@code --add-modules}. It calls a JDK-internal method, to
 * which the executable jar's manifest grants access.
 */
final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    private VectorModule() {}

    /** Loads the module if possible. This must be called before the first use of the vector routines. */
    static void load() {
        try {
            if (ModuleLayer.boot().findModule(NAME).isEmpty()) {
                Class.forName("jdk.internal.module.Modules")
                        .getMethod("loadModule", String.class)
                        .invoke(null, NAME);
            }
        } catch (ReflectiveOperationException | RuntimeException notOnThisJvm) {
            // The scalar routines give the same results, and FastPath tells the user which JVM flag to add.
        }
    }
}
