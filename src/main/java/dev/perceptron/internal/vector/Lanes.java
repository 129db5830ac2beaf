package dev.perceptron.internal.vector;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector species for this CPU, from 128 to 512 bits wide. To keep vectors in registers, and not boxed on the heap,
 * the vector routines follow these rules:
 *
 * <ul>
 *   <li>No method takes or returns a vector, because it is boxed unless the call is inlined.
 *   <li>The receiver of an addition or a product, and any sum that a loop carries, is cast to its exact class, such as
 *       {@link #FLOAT_VECTOR}. Otherwise C2 guesses the class from other calls, which boxes vectors unpredictably once
 *       two species are in use.
 *   <li>Tails are scalar, or rows are padded, because masked loads are slow on JDK 17.
 *   <li>No sum is carried by two nested loops, which also boxes it.
 *   <li>A call with nothing to do creates no vector, which keeps the warm-up cheap.
 * </ul>
 */
final class Lanes {
    static final int BITS = Math.min(512, FloatVector.SPECIES_PREFERRED.vectorBitSize());
    static final VectorSpecies<Float> FLOATS = VectorSpecies.of(float.class, VectorShape.forBitSize(BITS));
    static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    static final VectorSpecies<Double> DOUBLES = FLOATS.withLanes(double.class);

    /** As many floats as {@link #DOUBLES} has lanes. */
    static final VectorSpecies<Float> HALF = FLOATS.withShape(VectorShape.forBitSize(BITS / 2));

    static final Class<? extends FloatVector> FLOAT_VECTOR =
            FloatVector.zero(FLOATS).getClass();
    static final Class<? extends DoubleVector> DOUBLE_VECTOR =
            DoubleVector.zero(DOUBLES).getClass();

    static final Class<? extends IntVector> INT_VECTOR = IntVector.zero(INTS).getClass();
    static final int LANES = FLOATS.length();
    static final int DOUBLE_LANES = DOUBLES.length();

    /** AVX-512 and NEON have 32 vector registers, and AVX2 has 16. */
    static final boolean MANY_REGISTERS =
            BITS == 512 || System.getProperty("os.arch").equals("aarch64");

    static final VectorSpecies<Float> FOUR = FloatVector.SPECIES_128;

    static final Class<? extends FloatVector> FOUR_VECTOR =
            FloatVector.zero(FOUR).getClass();
    static final Class<? extends FloatVector> HALF_VECTOR =
            FloatVector.zero(HALF).getClass();

    private Lanes() {}

    /**
     * Returns the sum of the lanes of a vector stored at {@code stored[pos]}. It first adds the stored parts of four
     * floats each. That is faster on JDK 17, where {@code reduceLanes} adds floats one by one and each shuffle checks
     * its indices.
     */
    static float sum(float[] stored, int pos) {
        FloatVector four = FOUR_VECTOR.cast(FloatVector.fromArray(FOUR, stored, pos));
        four = LANES > 4 ? four.add(FloatVector.fromArray(FOUR, stored, pos + 4)) : four;
        four = LANES > 8
                ? four.add(FOUR_VECTOR
                        .cast(FloatVector.fromArray(FOUR, stored, pos + 8))
                        .add(FloatVector.fromArray(FOUR, stored, pos + 12)))
                : four;
        return four.reduceLanes(VectorOperators.ADD);
    }
}
