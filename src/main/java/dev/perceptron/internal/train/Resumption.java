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
import java.util.stream.IntStream;

/**
 * A model that is ready for epochs on further rows. It gets there as an online learner would, which is how both come to share their rules: it takes on
 * the rows' classes and columns, counts their values for its scale, and watches some of them for drift.
 *
 * @param hasRestarted whether its mean starts anew
 */
public record Resumption(ModelSpec spec, LinearState state, boolean hasRestarted) {
    /** The drift watch gets up to so many rows, and about so many values. */
    private static final int MOST_ROWS = 16_384;

    private static final int MOST_VALUES = 2 << 20;

    private static final int ROWS_OF_A_CLASS = 30;
    private static final int ROWS_OF_OLD_CLASSES = 2000;

    /** Returns a model with the text values and terms of some data that it lacks, as far as its columns have room. */
    public static TrainedModel withColumnsOf(Contents data, TrainedModel model) {
        ModelSpec.requireRelated(model.spec().columns(), data.columns());
        if (model.spec().columns() instanceof Columns.Table own && data.columns() instanceof Columns.Table given) {
            VocabularyGrowth additions = new VocabularyGrowth(own, true);
            IntStream.range(0, given.width() + data.additions().size())
                    .forEach(additions.from(given, data.additions(), true)::applyAsInt);
            return additions.width() == own.width()
                    ? model
                    : OnlineFit.from(model, additions, new Row(), 1).model(model.history());
        }
        return model;
    }

    /** Rows that the model was last trained on are not counted again, so that five epochs and five more are ten. */
    static Resumption of(TrainedModel model, TrainingSet.Local set, Classes classes, Settings settings) {
        ModelSpec old = model.spec();
        int labels = set.counts().rowsByLabel().hashCode();
        if (old.seen().fingerprint() != 0
                && old.seen().fingerprint() == new ScalingFit(set.raw()).fingerprint(old.scaling(), labels)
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
        state.shortenMean((long) (earlierRows(old, set, classes)
                * settings.epochLimit(set.counts().rows(), ready.spec().seen().rows())));
        ModelSpec spec = ready.spec();
        TrainingStatistics seen = spec.seen()
                .with(
                        ModelSpec.keepsStatistics(spec.settings())
                                ? new ScalingFit(set.raw()).fingerprint(spec.scaling(), labels)
                                : 0);
        return new Resumption(
                new ModelSpec(spec.columns(), classes, spec.scaling(), spec.settings(), spec.margin(), seen),
                state,
                hasDrifted);
    }

    /**
     * Returns how many of the batch's rows the earlier ones count as, in the mean. That is their number, with two exceptions. On very sparse rows such as text,
     * the early weights lack most of what later rows teach, so they count less. And a new class has no part in the earlier mean, so the batch gets half if it has enough rows of each new class, and enough of the old ones to keep those right.
     */
    private static double earlierRows(ModelSpec old, TrainingSet.Local set, Classes classes) {
        double earlier = (double) old.seen().rows(), rows = set.counts().rows();
        boolean areSparse = old.scaling().words.exist()
                || set.raw().windows().rows().nonZerosPerRow()
                        < 0.01 * old.scaling().width();
        double ofNewClasses = set.counts().rowsByLabel().entrySet().stream()
                .filter(label -> old.classes().indexOf(label.getKey()) < 0)
                .mapToInt(Map.Entry::getValue)
                .sum();
        double ofOldClasses = Math.min(1, (rows - ofNewClasses) / Math.min(earlier, ROWS_OF_OLD_CLASSES));
        double enough = ofNewClasses > 0 && classes.size() > old.classes().size()
                ? ofOldClasses
                        * Math.min(
                                1,
                                ofNewClasses / (classes.size() - old.classes().size()) / ROWS_OF_A_CLASS)
                : 0;
        return Math.min(earlier * (areSparse ? StrictMath.pow(earlier / (earlier + rows), 8) : 1), rows / enough);
    }

    /** Shows the fit every row, and returns an even sample of them, labelled by class. */
    private static RowStore observe(OnlineFit fit, Row row, TrainingSet.Local set) {
        Windows windows = set.raw().windows();
        int step = 1
                + (int) (set.counts().rows()
                        * Math.max(1.0 / MOST_ROWS, windows.rows().nonZerosPerRow() / MOST_VALUES));
        int[] classOf = fit.classes().byCode(windows.labelNames());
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

    /** Has a copy of the model learn the rows once. In a second pass its last weights would win by knowing them. */
    private static boolean hasDrifted(TrainedModel model, RowStore rows) {
        Row row = new Row();
        OnlineFit trial = OnlineFit.from(model, null, row, 1);
        for (int number : RowOrder.shuffled(
                RowOrder.identity(rows.count()), model.spec().settings().get(Setting.SEED))) {
            rows.read(number, row);
            trial.announce(row.weight);
            trial.learn(row.label, row.weight, true);
            if (trial.restarts() > 0) {
                return true;
            }
        }
        return false;
    }
}
