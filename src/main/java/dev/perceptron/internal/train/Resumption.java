package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.internal.features.ScalingFit;
import dev.perceptron.internal.features.TrainingStatistics;
import dev.perceptron.internal.features.VocabularyGrowth;
import dev.perceptron.internal.model.Classes;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.Settings;
import dev.perceptron.internal.model.TrainedModel;
import dev.perceptron.internal.model.score.Learned;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.parallel.Workers;
import dev.perceptron.internal.rows.Contents;
import dev.perceptron.internal.rows.Examples;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowOrder;
import dev.perceptron.internal.rows.RowStore;
import dev.perceptron.internal.rows.Windows;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * A trained model, prepared for more epochs on new rows. The preparation uses {@link OnlineFit}, so that resumed and
 * online training follow the same rules: it adds the new classes and columns, updates the scaling from the new rows,
 * and tests a sample of them for drift.
 *
 * @param hasRestarted whether drift was found, so that averaging restarts
 */
public record Resumption(ModelSpec spec, LinearState state, boolean hasRestarted) {
    /** The drift test's sample is limited to about this many rows, and about {@link #MAX_SAMPLE_VALUES} values. */
    private static final int MAX_SAMPLE_ROWS = 16_384;

    private static final int MAX_SAMPLE_VALUES = 2 << 20;

    // What a batch needs to get half of the mean when it brings new classes; see earlierRows.
    private static final int ROWS_PER_NEW_CLASS = 30;
    private static final int ROWS_OF_OLD_CLASSES = 2000;

    /** Returns the model with the data's new text values and terms added, up to each column's limit. */
    public static TrainedModel withColumnsOf(Contents data, TrainedModel model) {
        ModelSpec.requireRelated(model.spec().columns(), data.columns());
        if (model.spec().columns() instanceof Columns.Table modelTable
                && data.columns() instanceof Columns.Table dataTable) {
            VocabularyGrowth additions = new VocabularyGrowth(modelTable, true);
            IntUnaryOperator addIfNew = additions.from(dataTable, data.additions(), true);
            for (int feature = 0; feature < dataTable.width() + data.additions().size(); feature++) {
                int unused = addIfNew.applyAsInt(feature);
            }
            return additions.width() == modelTable.width()
                    ? model
                    : OnlineFit.from(model, additions, new Row(), 1).model(model.history());
        }
        return model;
    }

    /**
     * Prepares a model for training on {@code set}. If the fingerprint shows that these are the rows it was last
     * trained on, the model is left as it is, so that five epochs and five more give the same result as ten.
     */
    static Resumption of(TrainedModel model, TrainingSet.Local set, Classes classes, Settings settings) {
        ModelSpec old = model.spec();
        int labelHash = set.counts().rowsByLabel().hashCode();
        if (old.seen().fingerprint() != 0
                && old.seen().fingerprint() == new ScalingFit(set.raw()).fingerprint(old.scaling(), labelHash)
                && old.classes().labels.equals(classes.labels)) {
            return new Resumption(old, ((Learned.Linear) model.learned()).last().copy(), false);
        }
        Row row = new Row();
        OnlineFit fit = OnlineFit.from(model, null, row, 1);
        fit.extend(classes);
        RowStore sample = observe(fit, row, set);
        fit.refreshScale();
        TrainedModel ready = fit.model(model.history()).with(null);
        LinearState state = ((Learned.Linear) ready.learned()).last();
        boolean hasDrifted = state.keepsMean() && hasDrifted(ready, sample);
        if (hasDrifted) {
            state.restart();
        }
        state.capMeanVisits((long) (earlierRows(old, set, classes)
                * settings.epochLimit(set.counts().rows(), ready.spec().seen().rows())));
        ModelSpec spec = ready.spec();
        int fingerprint = ModelSpec.keepsStatistics(spec.settings())
                ? new ScalingFit(set.raw()).fingerprint(spec.scaling(), labelHash)
                : 0;
        TrainingStatistics seen = spec.seen().with(fingerprint);
        return new Resumption(
                new ModelSpec(spec.columns(), classes, spec.scaling(), spec.settings(), spec.margin(), seen),
                state,
                hasDrifted);
    }

    /**
     * Returns the weight of the earlier training in the averaged weights, as a number of rows. Normally that is the
     * number of earlier rows, with two exceptions.
     *
     * <p>On very sparse rows such as text, the early weights lack most of what later rows teach, so the number is
     * multiplied by {@code (earlier / (earlier + rows))^8}.
     *
     * <p>A new class has no part in the earlier mean, so the number is capped at {@code rows / coverage}. The coverage
     * reaches 1, which gives the batch at least half of the mean, when the batch has enough rows of the new classes to
     * learn them and enough of the old ones to keep them right.
     */
    private static double earlierRows(ModelSpec old, TrainingSet.Local set, Classes classes) {
        double earlier = (double) old.seen().rows(), rows = set.counts().rows();
        boolean areSparse = old.scaling().words.exist()
                || set.raw().windows().rows().nonZerosPerRow()
                        < 0.01 * old.scaling().width();
        double newClassRows = set.counts().rowsByLabel().entrySet().stream()
                .filter(label -> old.classes().indexOf(label.getKey()) < 0)
                .mapToInt(Map.Entry::getValue)
                .sum();
        double oldCoverage = Math.min(1, (rows - newClassRows) / Math.min(earlier, ROWS_OF_OLD_CLASSES));
        int newClasses = classes.size() - old.classes().size();
        double coverage = newClassRows > 0 && newClasses > 0
                ? oldCoverage * Math.min(1, newClassRows / newClasses / ROWS_PER_NEW_CLASS)
                : 0;
        return Math.min(earlier * (areSparse ? StrictMath.pow(earlier / (earlier + rows), 8) : 1), rows / coverage);
    }

    /**
     * Adds every row to the fit's scaling statistics, and returns a uniform sample of them, labelled by class index.
     */
    private static RowStore observe(OnlineFit fit, Row row, TrainingSet.Local set) {
        Windows windows = set.raw().windows();
        int step = 1
                + (int) (set.counts().rows()
                        * Math.max(1.0 / MAX_SAMPLE_ROWS, windows.rows().nonZerosPerRow() / MAX_SAMPLE_VALUES));
        int[] classOf = fit.classes().indicesOf(windows.labelNames());
        RowStore sample = RowStore.inMemory();
        windows.forEach(null, set.raw().execution(), window -> {
            Examples examples = window.examples();
            for (int i = 0; i < examples.count(); i++) {
                Workers.checkInterrupt();
                if (Math.floorMod(RowOrder.random(0, window.first() + i), step) == 0) {
                    examples.rows().read(i, row);
                    row.toSparse();
                    row.label = classOf[examples.label(i)];
                    row.weight = examples.weight(i);
                    sample.add(row);
                }
                examples.rows().read(i, row);
                fit.observe();
            }
        });
        return sample;
    }

    /**
     * Trains a copy of the model on the rows once, and returns whether it detects drift. A second pass would be biased,
     * since the last weights would have seen the rows already.
     */
    private static boolean hasDrifted(TrainedModel model, RowStore rows) {
        Row row = new Row();
        OnlineFit trial = OnlineFit.from(model, null, row, 1);
        for (int number : RowOrder.shuffled(
                RowOrder.identity(rows.count()), model.spec().settings().get(Setting.SEED))) {
            rows.read(number, row);
            trial.recordWeight(row.weight);
            trial.learn(row.label, row.weight, true);
            if (trial.restarts() > 0) {
                return true;
            }
        }
        return false;
    }
}
