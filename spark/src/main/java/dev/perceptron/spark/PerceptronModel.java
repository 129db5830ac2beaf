package dev.perceptron.spark;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.apache.spark.ml.classification.ClassificationModel;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.json4s.JInt;
import org.json4s.JObject;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;
import scala.math.BigInt;

/**
 * A Spark ML model that scores a DataFrame with a linear perceptron.
 *
 * <p>If all classes are numbers, the prediction column holds the class itself. Otherwise it holds the class's index in
 * {@code model().classes()}. The raw prediction has the score of label i at index i. If the classes are text, negative
 * or far apart, it has their scores in the order of {@code model().classes()} instead.
 */
public final class PerceptronModel extends ClassificationModel<Vector, PerceptronModel>
        implements PerceptronParams, MLWritable {
    private static final long serialVersionUID = 1;

    /** The name of the library's model file within a saved stage's folder. */
    private static final String FILE = "model.json";

    /** The key, in a saved stage's metadata, of the number of classes that the label's metadata declared. */
    private static final String DECLARED_CLASSES = "declaredClasses";

    private final String uid;
    private @Nullable VectorScorer scorer;

    /** Creates a stage without a model. Spark calls this by reflection when it loads a saved stage. */
    public PerceptronModel(String uid) {
        this(new PendingUid(uid));
    }

    PerceptronModel(String uid, Model model, int declaredClasses) {
        this(uid);
        scorer = new VectorScorer(model, declaredClasses);
    }

    private PerceptronModel(PendingUid pending) {
        uid = pending.uid;
    }

    /**
     * Wraps a model that was trained with the library, on Spark or not.
     *
     * @throws IllegalArgumentException if it has a non-linear kernel, or columns that are not numeric
     */
    public static PerceptronModel of(Model model) {
        return new PerceptronModel(Identifiable.randomUID("perceptron"), model, 0);
    }

    /** Loads a model file from any Hadoop file system, and wraps it as {@link #of} does. */
    public static PerceptronModel loadFile(SparkSession spark, String path) throws IOException {
        return of(ModelFiles.load(spark, path));
    }

    /**
     * Writes the library's model file, which can be used without Spark, to any Hadoop file system. An existing file is
     * replaced only if it is a model or is empty.
     */
    public void saveFile(SparkSession spark, String path) throws IOException {
        ModelFiles.save(model(), spark, path);
    }

    /** Returns the library's model. */
    public Model model() {
        return scorer().model();
    }

    private VectorScorer scorer() {
        return Objects.requireNonNull(scorer, "the stage has no model; use fit, of, loadFile or load");
    }

    /** Sets {@link #oneBased}. */
    public PerceptronModel setOneBased(boolean value) {
        set(oneBased(), value);
        return this;
    }

    private boolean isOneBased() {
        return isSet(oneBased()) && (Boolean) getOrDefault(oneBased());
    }

    @Override
    public String uid() {
        return PendingUid.orPending(uid);
    }

    @Override
    public int numClasses() {
        return scorer().places().size();
    }

    @Override
    public int numFeatures() {
        return model().columns().width() - (isOneBased() ? 1 : 0);
    }

    @Override
    public StructType transformSchema(StructType schema) {
        StructType output = super.transformSchema(schema);
        scorer().requireSameOrder(Features.names(ColumnNames.field(schema, getFeaturesCol())));
        // Spark marks the prediction column as nominal, with values from 0 to numClasses - 1. That is wrong for
        // classes such as -1, so the column is then marked as numeric.
        return scorer().places().predictsPlaces() || getPredictionCol().isEmpty()
                ? output
                : SchemaUtils.updateNumeric(output, getPredictionCol());
    }

    @Override
    public Dataset<Row> transform(Dataset<?> data) {
        boolean needsOneBased = !isSet(oneBased())
                && model().columns() instanceof Columns.Indexed
                && Features.areFromLibsvm(ColumnNames.field(data.schema(), getFeaturesCol()));
        return needsOneBased ? copy(new ParamMap()).setOneBased(true).transform(data) : super.transform(data);
    }

    @Override
    public Vector predictRaw(Vector features) {
        return scorer().scores(features, isOneBased());
    }

    @Override
    public double raw2prediction(Vector scores) {
        return scorer().prediction(scores);
    }

    @Override
    public PerceptronModel copy(ParamMap extra) {
        PerceptronModel copy = new PerceptronModel(uid);
        copy.scorer = scorer;
        return copyValues(copy, extra).setParent(parent());
    }

    @Override
    public MLWriter write() {
        return new MLWriter() {
            @Override
            public void saveImpl(String path) {
                JValue declared = new JInt(BigInt.apply(scorer().declaredClasses()));
                JObject extra =
                        new JObject(CollectionConverters.asScala(List.of(new Tuple2<>(DECLARED_CLASSES, declared)))
                                .toList());
                DefaultParamsWriter.saveMetadata(PerceptronModel.this, path, sparkSession(), Option.apply(extra));
                try {
                    saveFile(sparkSession(), path + "/" + FILE);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    /** Returns the reader of saved stages. */
    public static MLReader<PerceptronModel> read() {
        return new DefaultParamsReader<>() {
            @Override
            public PerceptronModel load(String path) {
                PerceptronModel stage = super.load(path);
                JObject metadata = (JObject) DefaultParamsReader.loadMetadata(path, sparkSession(), "")
                        .metadata();
                Number declared = metadata.values().getOrElse(DECLARED_CLASSES, () -> 0);
                try {
                    stage.scorer =
                            new VectorScorer(ModelFiles.load(sparkSession(), path + "/" + FILE), declared.intValue());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return stage;
            }
        };
    }

    /** Loads a stage that {@code save} wrote. */
    public static PerceptronModel load(String path) {
        return read().load(path);
    }
}
