package dev.perceptron.internal.vector;

/** The one polynomial {@code exp} of both backends; {@code Math.exp} and vector {@code EXP} differ between CPUs. */
final class Exp {
    /** Arguments stop here, which keeps results out of the slow subnormal range. */
    static final float FLOOR = -80f;

    static final float LOG2_E = 1.442695f;

    /** Adding 1.5 · 2²³ rounds a float to a whole number, and leaves that number in the low bits. */
    static final float ROUNDER = 0x1.8p23f;

    // ln 2 in two parts; the first has few bits, so its multiples are exact.
    static final float LN2_HIGH = 0x1.63p-1f;
    static final float LN2_LOW = (float) (0.6931471805599453 - LN2_HIGH);

    // Taylor's series to the sixth power is good to 2e-7 within ln 2 / 2 of zero.
    static final float C2 = 1f / 2;
    static final float C3 = 1f / 6;
    static final float C4 = 1f / 24;
    static final float C5 = 1f / 120;
    static final float C6 = 1f / 720;

    private Exp() {}

    /** Returns {@code e} to the power of {@code x}, taking {@code x} to be within {@link #FLOOR} and 0. */
    static float of(float x) {
        float clamped = Math.max(Math.min(x, 0f), FLOOR);
        float shifted = clamped * LOG2_E + ROUNDER;
        float n = shifted - ROUNDER;
        float r = clamped - n * LN2_HIGH - n * LN2_LOW;
        float series = (((((r * C6 + C5) * r + C4) * r + C3) * r + C2) * r + 1f) * r + 1f;
        return series * Float.intBitsToFloat((Float.floatToRawIntBits(shifted) + 127) << 23);
    }
}
