package dev.perceptron.spark;

import static org.apache.spark.sql.functions.lit;

import dev.perceptron.data.Columns;
import dev.perceptron.learn.Model;
import dev.perceptron.learn.OnlineLearner;
import dev.perceptron.learn.Option;
import dev.perceptron.learn.Options;
import dev.perceptron.learn.Shard;
import dev.perceptron.learn.Trainer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.classification.Classifier;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MetadataUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.slf4j.LoggerFactory;

/**
 * A Spark ML estimator that trains a linear perceptron, with each partition as one shard. Labels must be whole numbers.
 */
public final class PerceptronClassifier extends Classifier<Vector, PerceptronClassifier, PerceptronModel>
        implements PerceptronParams, DefaultParamsWritable {
    private static final long serialVersionUID = 1;

    private final String uid;

    /** Creates a classifier with the library's default options. */
    public PerceptronClassifier() {
        this(Identifiable.randomUID("perceptron"));
    }

    /** Creates a classifier with the given uid. Spark calls this by reflection to copy and load stages. */
    public PerceptronClassifier(String uid) {
        this(new PendingUid(uid));
    }

    private PerceptronClassifier(PendingUid pending) {
        uid = pending.uid;
        optionParams().forEach((option, param) -> setDefault(param, defaultOf(option, param)));
    }

    /** Returns the reader of saved classifiers. */
    public static MLReader<PerceptronClassifier> read() {
        return new DefaultParamsReader<>();
    }

    /** Loads a classifier that {@code save} wrote. */
    public static PerceptronClassifier load(String path) {
        return read().load(path);
    }

    @Override
    public String uid() {
        return PendingUid.orPending(uid);
    }

    private <T> PerceptronClassifier with(Param<T> param, T value) {
        set(param, value);
        return this;
    }

    /** Sets {@link #rule}. */
    public PerceptronClassifier setRule(String value) {
        return with(rule(), value);
    }

    /** Sets {@link #multiclass}. */
    public PerceptronClassifier setMulticlass(String value) {
        return with(multiclass(), value);
    }

    /** Sets {@link #epochs}. */
    public PerceptronClassifier setEpochs(int value) {
        return with(epochs(), value);
    }

    /** Sets {@link #rate}. */
    public PerceptronClassifier setRate(double value) {
        return with(rate(), value);
    }

    /** Sets {@link #init}. */
    public PerceptronClassifier setInit(String value) {
        return with(init(), value);
    }

    /** Sets {@link #shuffle}. */
    public PerceptronClassifier setShuffle(boolean value) {
        return with(shuffle(), value);
    }

    /** Sets {@link #seed}. */
    public PerceptronClassifier setSeed(long value) {
        return with(seed(), value);
    }

    /** Sets {@link #scale}. */
    public PerceptronClassifier setScale(String value) {
        return with(scale(), value);
    }

    /** Sets {@link #margin}. */
    public PerceptronClassifier setMargin(double value) {
        return with(margin(), value);
    }

    /** Sets {@link #l1}. */
    public PerceptronClassifier setL1(double value) {
        return with(l1(), value);
    }

    /** Sets {@link #l2}. */
    public PerceptronClassifier setL2(double value) {
        return with(l2(), value);
    }

    /** Sets {@link #classWeight}. */
    public PerceptronClassifier setClassWeight(String value) {
        return with(classWeight(), value);
    }

    /** Sets {@link #weightCol}. */
    public PerceptronClassifier setWeightCol(String value) {
        return with(weightCol(), value);
    }

    /** Sets {@link #oneBased}. */
    public PerceptronClassifier setOneBased(boolean value) {
        return with(oneBased(), value);
    }

    /** Returns the parameter for each library option that has one. Its name is the option's key in camel case. */
    private Map<Option, Param<Object>> optionParams() {
        Map<Option, Param<Object>> found = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            for (Param<?> param : params()) {
                if (param.name().equalsIgnoreCase(option.key().replace("-", ""))) {
                    found.put(option, getParam(param.name()));
                }
            }
        }
        return found;
    }

    /** Returns the library's default, in the parameter's type. */
    private static Object defaultOf(Option option, Param<?> param) {
        String text = option.fallback();
        String number = text.equals("auto") ? Integer.toString(OptionValidator.AUTO) : text;
        if (param instanceof IntParam) {
            return Integer.valueOf(number);
        } else if (param instanceof LongParam) {
            return Long.valueOf(number);
        } else if (param instanceof DoubleParam) {
            return Double.valueOf(number);
        }
        return param instanceof BooleanParam ? Boolean.valueOf(text) : text;
    }

    private Options options() {
        Options options = Options.defaults();
        for (Map.Entry<Option, Param<Object>> entry : optionParams().entrySet()) {
            options =
                    options.with(entry.getKey(), OptionValidator.text(entry.getKey(), getOrDefault(entry.getValue())));
        }
        return options;
    }

    /** Checks the options as well as the columns. A pipeline calls this before it runs any stage. */
    @Override
    public StructType transformSchema(StructType schema) {
        options().check();
        return super.transformSchema(schema);
    }

    /**
     * Trains a model. Spark's implementation is overridden because it finds the label and weight columns only by their
     * exact names, and not inside structs.
     */
    @Override
    public PerceptronModel fit(Dataset<?> data) {
        transformSchema(data.schema(), true);
        return copyValues(train(data).setParent(this), new ParamMap());
    }

    @Override
    public PerceptronModel train(Dataset<?> data) {
        StructField features = ColumnNames.field(data.schema(), getFeaturesCol());
        StructField label = ColumnNames.field(data.schema(), getLabelCol());
        boolean oneBased = isSet(oneBased()) ? (Boolean) getOrDefault(oneBased()) : Features.areFromLibsvm(features);
        Column weight = isDefined(weightCol()) && !getWeightCol().isEmpty() ? data.col(getWeightCol()) : lit(1);
        int declared = MetadataUtils.getNumClasses(label).<Integer>getOrElse(() -> 0);
        CollectionAccumulator<Packing.Extent> extents =
                data.sparkSession().sparkContext().collectionAccumulator();
        JavaRDD<Serialized<Shard>> shards = data.select(
                        data.col(getFeaturesCol()), data.col(getLabelCol()).cast("double"), weight.cast("double"))
                .javaRDD()
                .mapPartitions(rows -> Packing.pack(rows, oneBased, extents));
        try (SparkCluster cluster =
                new SparkCluster(shards, width -> columns(features, label.name(), oneBased, width))) {
            Model model = declared > 0 && cluster.shards() > 0
                    ? trainDeclared(cluster, declared, extents)
                    : new Trainer(options()).train(cluster);
            return new PerceptronModel(uid(), model, declared).setOneBased(oneBased);
        } catch (Exception failure) {
            // Spark wraps a task's exception in a long report. For invalid input, throw the original instead.
            if (failure instanceof SparkException && failure.getCause() instanceof IllegalArgumentException refusal) {
                throw refusal;
            }
            throw failure;
        }
    }

    /**
     * Trains on labels whose metadata declares the number of classes, and checks them against that number. If all rows
     * have the same label, the result is a model that always predicts it. {@code OneVsRest} needs this for each class
     * that is absent from a fold.
     */
    private Model trainDeclared(SparkCluster cluster, int declared, CollectionAccumulator<Packing.Extent> extents) {
        cluster.<Integer>run((index, shard) -> 0, Integer::sum); // packs and caches the shards, which fills extents
        List<Packing.Extent> distinct =
                List.copyOf(extents.value()).stream().distinct().toList();
        for (Packing.Extent extent : distinct) {
            if (extent.lowest() < 0 || extent.highest() >= declared) {
                throw new IllegalArgumentException("a row's label is "
                        + (extent.lowest() < 0 ? extent.lowest() : extent.highest())
                        + ", and the column's metadata allows 0 to " + (declared - 1));
            }
        }
        if (distinct.size() != 1 || distinct.get(0).lowest() != distinct.get(0).highest()) {
            return new Trainer(options()).train(cluster);
        }
        String onlyLabel = Integer.toString(distinct.get(0).lowest());
        LoggerFactory.getLogger(PerceptronClassifier.class)
                .warn("Every row has the label {}, so the model always predicts it.", onlyLabel);
        OnlineLearner learner =
                new OnlineLearner(cluster.columns(distinct.get(0).width()), Options.defaults());
        learner.learn(new int[0], new float[0], onlyLabel);
        return learner.model();
    }

    /** Returns the description of the features to store in the model, with their names if the metadata has them. */
    private static Columns columns(StructField features, String label, boolean oneBased, int width) {
        List<String> names = Features.names(features);
        if (oneBased) {
            return new Columns.Indexed(width);
        } else if (names.size() != width || names.contains(label)) {
            return new Columns.Dense(width, 0);
        }
        List<Columns.Column> columns = new ArrayList<>();
        names.forEach(name -> columns.add(new Columns.Column(name, Columns.Role.NUMBER, List.of())));
        columns.add(new Columns.Column(label, Columns.Role.LABEL, List.of()));
        return new Columns.Table(columns, true);
    }

    @Override
    public PerceptronClassifier copy(ParamMap extra) {
        return defaultCopy(extra);
    }
}
