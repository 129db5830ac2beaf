/** A fast, reproducible perceptron. Start the JVM with {@code --add-modules jdk.incubator.vector} for speed. */
module dev.perceptron {
    requires ch.randelshofer.fastdoubleparser;
    requires com.fasterxml.jackson.core;
    requires de.siegmar.fastcsv;
    requires jdk.management;
    requires org.apache.commons.compress;
    requires static jdk.incubator.vector;
    requires static org.jspecify;

    exports dev.perceptron.data;
    exports dev.perceptron.files;
    exports dev.perceptron.learn;
    exports dev.perceptron.simd;
}
