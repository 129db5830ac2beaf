package dev.perceptron.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.file.ModelReader;
import dev.perceptron.internal.model.file.ModelWriter;
import dev.perceptron.internal.read.FileFailure;
import dev.perceptron.internal.read.Input;
import dev.perceptron.internal.rows.Limits;
import dev.perceptron.learn.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

/** The model file: a model saved as versioned JSON. A model is written as the same bytes on every backend and JDK. */
public final class ModelFile {
    /**
     * Uses Jackson's number writer, which prints the shortest round-trip digits on every JDK. The output of
     * {@code Float.toString} differs between JDKs.
     */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.MODEL_TEXT)
                    .build())
            .build();

    private ModelFile() {}

    /** Writes a model atomically, gzipped if the name ends in {@code .gz}. */
    public static void save(Model model, Path path) throws IOException {
        AtomicFile.write(path, out -> {
            if (path.toString().endsWith(".gz")) {
                GZIPOutputStream zipped = new GZIPOutputStream(out, 1 << 16);
                write(model, zipped);
                zipped.finish();
            } else {
                write(model, out);
            }
        });
    }

    /** Writes a model to a stream, and leaves it open. */
    public static void write(Model model, OutputStream out) throws IOException {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            new ModelWriter(json).write(TrainedModel.FRONT.unwrap(model));
        }
    }

    /**
     * Reads a model, gzipped or not.
     *
     * @throws BadFileException if the file is missing, damaged, or from a later release
     */
    public static Model load(Path path) throws IOException {
        return load(path.toString(), () -> Input.stream(path));
    }

    /** Reads a model from a stream, called {@code name} in messages. */
    public static Model load(String name, DataFile.Opener opener) throws IOException {
        try (Input input = Input.open(name, null, opener::open, false);
                JsonParser json = JSON.createParser(input.bytes())) {
            return TrainedModel.FRONT.wrap(ModelReader.read(name, json), Model.class);
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            throw new BadFileException(
                    name,
                    "not a model (which comes before the data), or a damaged one: broken JSON"
                            + (location == null
                                    ? ""
                                    : " at line " + location.getLineNr() + ", column " + location.getColumnNr()));
        } catch (IllegalArgumentException e) {
            throw new BadFileException(name, "the model is damaged: " + e.getMessage());
        } catch (IOException e) {
            throw FileFailure.of(name, "", e);
        }
    }
}
