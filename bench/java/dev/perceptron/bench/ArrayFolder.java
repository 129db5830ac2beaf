package dev.perceptron.bench;

import dev.perceptron.data.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A labelled data set read from a folder of raw arrays, as written by {@code save} in {@code bench/harness.py}. Dense
 * rows are stored row by row in {@code values}; sparse rows are in compressed sparse row (CSR) form.
 *
 * @param starts each sparse row's offset in {@code columns} and {@code values}, then the total length; empty for dense
 *     rows
 */
@SuppressWarnings("ArrayRecordComponent")
record ArrayFolder(int width, int[] labels, float[] values, int[] starts, int[] columns) {
    static ArrayFolder read(Path folder) throws IOException {
        FloatBuffer floats = map(folder.resolve("values")).asFloatBuffer();
        float[] values = new float[floats.remaining()];
        floats.get(values);
        boolean isSparse = Files.exists(folder.resolve("starts"));
        return new ArrayFolder(
                Integer.parseInt(Files.readString(folder.resolve("width")).strip()),
                ints(folder.resolve("labels")),
                values,
                isSparse ? ints(folder.resolve("starts")) : new int[0],
                isSparse ? ints(folder.resolve("columns")) : new int[0]);
    }

    /**
     * Returns a supplier that builds a new {@link Dataset} on each call, so that building it can be timed. Sparse rows
     * are split into one array per row beforehand, outside the timed code.
     */
    Supplier<Dataset> asDataset() {
        if (starts.length == 0) {
            return () -> Dataset.of(values, width).withLabels(labels);
        }
        int[][] indices = new int[labels.length][];
        float[][] entries = new float[labels.length][];
        Arrays.setAll(indices, row -> Arrays.copyOfRange(columns, starts[row], starts[row + 1]));
        Arrays.setAll(entries, row -> Arrays.copyOfRange(values, starts[row], starts[row + 1]));
        return () -> Dataset.sparse(width, indices, entries).withLabels(labels);
    }

    private static int[] ints(Path file) throws IOException {
        ByteBuffer bytes = map(file);
        int[] ints = new int[bytes.remaining() / Integer.BYTES];
        bytes.asIntBuffer().get(ints);
        return ints;
    }

    private static ByteBuffer map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()).order(ByteOrder.nativeOrder());
        }
    }
}
