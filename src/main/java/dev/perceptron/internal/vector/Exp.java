package dev.perceptron.internal.vector;

/**
 * A polynomial {@code exp} that gives the same bits in both backends, whereas {@code Math.exp} and the vector
 * {@code EXP} differ between CPUs. It computes {@code 2ⁿ exp(r)}, where {@code n = round(x / ln 2)} and
 * {@code r = x - n ln 2}.
 */
final class Exp {
    /** Lower arguments are clamped to this, which keeps results out of the slow subnormal range. */
    static final float FLOOR = -80f;

    static final float LOG2_E = 1.442695f;

    /** Adding 1.5 · 2²³ rounds a float to a whole number, and leaves that number in the low bits. */
    static final float ROUNDER = 0x1.8p23f;

    // ln 2 in two parts; the first has few bits, so its multiples are exact.
    static final float LN2_HIGH = 0x1.63p-1f;
    static final float LN2_LOW = (float) (0.6931471805599453 - LN2_HIGH);

    // Taylor coefficients. Up to the sixth power, the error is about 2e-7 for |r| <= ln 2 / 2.
    static final float C2 = 1f / 2;
    static final float C3 = 1f / 6;
    static final float C4 = 1f / 24;
    static final float C5 = 1f / 120;
    static final float C6 = 1f / 720;

    private Exp() {}

    /** Returns {@code exp(x)}, with {@code x} clamped to the range from {@link #FLOOR} to 0. */
    static float of(float x) {
        float clamped = Math.max(Math.min(x, 0f), FLOOR);
        float shifted = clamped * LOG2_E + ROUNDER;
        float n = shifted - ROUNDER;
        float r = clamped - n * LN2_HIGH - n * LN2_LOW;
        float series = (((((r * C6 + C5) * r + C4) * r + C3) * r + C2) * r + 1f) * r + 1f;
        return series * Float.intBitsToFloat((Float.floatToRawIntBits(shifted) + 127) << 23);
    }
}
