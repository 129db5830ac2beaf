package dev.perceptron.cli;

/** Loads the Vector API into a JVM that was started without it. The jar's manifest opens the way. */
final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    private VectorModule() {}

    /** Call this before anything asks for the vector loops. */
    static void load() {
        try {
            if (ModuleLayer.boot().findModule(NAME).isEmpty()) {
                Class.forName("jdk.internal.module.Modules")
                        .getMethod("loadModule", String.class)
                        .invoke(null, NAME);
            }
        } catch (ReflectiveOperationException | RuntimeException notOnThisJvm) {
            // The scalar loops give the same results, and a note names the flag.
        }
    }
}
