package dev.perceptron.bench;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import dev.perceptron.simd.Backend;
import dev.perceptron.simd.Simd;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Benchmarks the vector dot and axpy against the scalar versions and netlib's VectorBLAS. The array sizes range from
 * fitting in the L1 cache to exceeding L2.
 */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 1, time = 1000, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
public class DotAndAxpy extends Timing {
    @Param({"16", "784", "1000000"})
    int size;

    private final Simd scalar = Simd.of(Backend.SCALAR);
    private final Simd vector = Simd.of(Backend.VECTOR);
    private final BLAS netlib = JavaBLAS.getInstance();
    private float[] x;
    private float[] y;

    @Setup
    public void fill() {
        if (!netlib.getClass().getSimpleName().equals("VectorBLAS")) {
            throw new IllegalStateException("netlib chose " + netlib.getClass());
        }
        Random random = new Random(1);
        x = new float[size];
        y = new float[size];
        for (int i = 0; i < size; i++) {
            x[i] = random.nextFloat() - 0.5f;
            y[i] = random.nextFloat() - 0.5f;
        }
    }

    @Benchmark
    public float scalarDot() {
        return scalar.dot(x, 0, y, 0, size);
    }

    @Benchmark
    public float vectorDot() {
        return vector.dot(x, 0, y, 0, size);
    }

    @Benchmark
    public float netlibDot() {
        return netlib.sdot(size, x, 0, 1, y, 0, 1);
    }

    @Benchmark
    public void scalarAxpy() {
        scalar.axpy(0.001f, x, 0, y, 0, size);
    }

    @Benchmark
    public void vectorAxpy() {
        vector.axpy(0.001f, x, 0, y, 0, size);
    }

    @Benchmark
    public void netlibAxpy() {
        netlib.saxpy(size, 0.001f, x, 0, 1, y, 0, 1);
    }
}
