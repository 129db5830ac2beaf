package dev.perceptron.learn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.perceptron.Fixtures;
import dev.perceptron.Fixtures.Points;
import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.files.DataFile;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However the same rows come in, they give the same model. The sizes are ones that use threads, windows and bands. */
class InputFormsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"", "shuffle=false multiclass=ovr", "rule=batch", "shards=3 scale=none", "kernel=rbf epochs=1"})
    void denseSparseCsvLibsvmStreamedAndReused(String settings) throws IOException {
        boolean hasKernel = settings.contains("kernel");
        int rows = hasKernel ? 1500 : 21_003;
        Points points = Fixtures.points(
                1, rows, hasKernel ? 700 : 120, 3, 0.1, r -> r.nextInt(7) == 0 ? r.nextInt(99) / 8f : 0);
        // A year that often equals its mean, so that centring leaves zeros.
        for (int i = 0; i < rows; i++) {
            points.x()[i][3] = 2019 + i % 3;
        }
        Options options = Given.options("epochs=2 " + settings);
        Dataset dense = points.dataset();
        String expected = learned(options.withThreads(1), dense);
        DataFile csv = Fixtures.file(points.csv());
        DataFile libsvm = Fixtures.file(points.libsvm());
        for (Dataset data : List.of(points.sparse(), csv.read(), libsvm.read(), dense)) {
            new Trainer(Given.options("scale=none epochs=1")).train(data); // caches another layout
            assertEquals(expected, learned(options.withThreads(3), data));
        }
        for (DataFile file : hasKernel ? List.<DataFile>of() : List.of(csv, libsvm)) {
            try (SpooledData disk = file.spool()) {
                assertEquals(expected, learned(options, disk));
            }
        }
    }

    /** Only a table has values to fill gaps with. */
    private static String learned(Options options, Data data) {
        return Fixtures.learned(new Trainer(options).train(data)).replaceFirst("\"fills\":.*", "");
    }
}
