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

    /** Returns a copy in which the weights and biases are multiplied by {@code factor}. */
    public Table scaledBy(float factor) {
        return new Table(layout, scaled(values, factor), scaled(bias, factor));
    }

    private static float[] scaled(float[] array, float factor) {
        float[] copy = array.clone();
        for (int i = 0; i < copy.length; i++) {
            copy[i] *= factor;
        }
        return copy;
    }
}
