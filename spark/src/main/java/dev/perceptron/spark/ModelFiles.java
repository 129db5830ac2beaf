package dev.perceptron.spark;

import dev.perceptron.files.BadFileException;
import dev.perceptron.files.ModelFile;
import dev.perceptron.learn.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Loading and saving of model files on any Hadoop file system. */
final class ModelFiles {
    private ModelFiles() {}

    static Model load(SparkSession spark, String name) throws IOException {
        Path path = new Path(name);
        FileSystem files = path.getFileSystem(spark.sparkContext().hadoopConfiguration());
        return ModelFile.load(name, () -> files.open(path));
    }

    /** Throws if the path exists and is neither a model nor an empty file, so that saving never overwrites data. */
    static void checkReplaceable(SparkSession spark, String name) throws IOException {
        Path path = new Path(name);
        FileSystem files = path.getFileSystem(spark.sparkContext().hadoopConfiguration());
        if (files.exists(path) && !isEmptyFile(files.getFileStatus(path))) {
            try {
                load(spark, name);
            } catch (BadFileException notAModel) {
                throw new IOException(
                        name + " exists and is not a model; delete it, or choose another name", notAModel);
            }
        }
    }

    private static boolean isEmptyFile(FileStatus status) {
        return status.isFile() && status.getLen() == 0;
    }

    /**
     * Saves a model. A local file is written atomically by the library, bypassing Hadoop. Hadoop's checksum file for
     * the old content is therefore deleted, or the next read would fail.
     */
    static void save(Model model, SparkSession spark, String name) throws IOException {
        checkReplaceable(spark, name);
        Path path = new Path(name);
        FileSystem files = path.getFileSystem(spark.sparkContext().hadoopConfiguration());
        if (files instanceof LocalFileSystem local) {
            ModelFile.save(model, local.pathToFile(path).toPath());
            Files.deleteIfExists(local.pathToFile(local.getChecksumFile(path)).toPath());
            return;
        }
        try (OutputStream raw = files.create(path);
                OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(raw) : raw) {
            ModelFile.write(model, out);
        }
    }
}
