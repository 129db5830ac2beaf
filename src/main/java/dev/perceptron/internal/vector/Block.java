package dev.perceptron.internal.vector;

/** Up to {@link #ROWS} dense rows in one array, to be scored together. */
public final class Block {
    public static final int ROWS = 16;

    /** This many rows share each load of a plane, and so must have the same length. */
    public static final int SHARING = 4;

    /** This many planes share each load of a row. More would spill the registers that hold their addresses. */
    public static final int PLANES = 5;

    public float[] values = {};

    /** Where each row starts. Up to a multiple of {@link #SHARING}, there must be rows after the last. */
    public final int[] offsets = new int[ROWS];

    /** Each row's length, in whole vectors. */
    public final int[] lengths = new int[ROWS];

    public int count;

    /** Where dot products go, and how far apart those of neighbouring planes and of neighbouring rows lie. */
    public float[] dots = {};

    public int planeStep;
    public int rowStep;

    /** For each plane and row, the lanes whose sum is its dot product. */
    final float[] partials = new float[PLANES * ROWS * Routines.LINE];
}
