package dev.perceptron.internal.vector;

/** The weights and biases that a tile reads. The biases end with {@link Routines#PADDING}. */
@SuppressWarnings("ArrayRecordComponent")
public record Table(Panels layout, float[] values, float[] bias) {
    /** Copies a plane's weights from {@code weights}, where they are consecutive. */
    public void setPlane(int plane, float[] weights, int offset) {
        for (int i = 0, pos = layout.start(plane), step = layout.stride(); i < layout.width(); i++, pos += step) {
            values[pos] = weights[offset + i];
        }
    }
}
