package dev.perceptron.internal.train;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Layout;
import dev.perceptron.internal.features.RowPasses;
import dev.perceptron.internal.features.Scaling;
import dev.perceptron.internal.model.ModelSpec;
import dev.perceptron.internal.model.Setting;
import dev.perceptron.internal.model.score.LinearState;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.DenseRows;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.Shuffle;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.internal.train.cluster.ClusterEpochs;
import dev.perceptron.internal.train.cluster.PackedShard;
import dev.perceptron.internal.train.epochs.DualEpochs;
import dev.perceptron.internal.train.epochs.Epochs;
import dev.perceptron.internal.train.epochs.LabelCounts;
import dev.perceptron.internal.train.epochs.LocalEpochs;
import dev.perceptron.internal.train.epochs.Targets;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Labelled rows to train on, on this machine or on a cluster. Each has a weight above 0. */
public sealed interface TrainingSet {
    Columns columns();

    LabelCounts counts();

    /** Returns the raw rows, to learn their scaling from. */
    RowPasses raw();

    /**
     * Scales the rows for a model, and returns a factory of {@link Epochs} on them, so that several attempts can share
     * the scaled rows. The factory takes the attempt's spec and its initial weights, which the dual form ignores.
     */
    BiFunction<ModelSpec, Supplier<LinearState>, Epochs> prepare(ModelSpec spec, Targets targets);

    /** Rows on this machine, in memory or on disk. */
    record Local(Columns columns, LabelCounts counts, RowPasses.Part raw) implements TrainingSet {
        public static Local of(Columns columns, Windows windows, Execution execution) {
            return new Local(columns, LabelCounts.of(windows, execution), new RowPasses.Part(windows, execution));
        }

        @Override
        public BiFunction<ModelSpec, Supplier<LinearState>, Epochs> prepare(ModelSpec spec, Targets targets) {
            Windows windows = raw.windows();
            Execution execution = raw.execution();
            Shuffle.Plan plan = spec.settings().get(Setting.SHUFFLE)
                    ? Shuffle.Plan.of(windows.rows(), spec.classes().size())
                    : null;
            if (spec.settings().isOn(Setting.KERNEL)) {
                return (attempt, state) -> new DualEpochs(
                        attempt, targets.apply(((Windows.InMemory) windows).examples()), plan, execution);
            }
            Windows scaled = windows.map(examples -> {
                Rows rows = ModelSpec.scaled(spec.scaling(), examples.rows(), execution);
                if (rows instanceof DenseRows dense) {
                    // Computed and cached now, so that the training thread does not have to do it.
                    ColumnStatistics.maxAbs(dense, execution);
                }
                return targets.apply(examples.with(rows));
            });
            double valuesPerRow =
                    scaled.rows() instanceof Rows rows ? (double) rows.stored() / rows.count() : columns.width();
            return (attempt, state) -> new LocalEpochs(attempt, state.get(), scaled, valuesPerRow, plan, execution);
        }
    }

    /** The shards of a cluster. */
    record OnCluster(Columns columns, LabelCounts counts, Cluster cluster) implements TrainingSet, RowPasses {
        @Override
        public RowPasses raw() {
            return this;
        }

        @Override
        public <R extends Serializable> R run(Pass<R> pass, Cluster.Merge<R> merge) {
            return cluster.run(
                    (index, shard) -> pass.over(
                            new Part(new Windows.InMemory(((PackedShard) shard).examples()), Execution.on(1))),
                    merge);
        }

        @Override
        public BiFunction<ModelSpec, Supplier<LinearState>, Epochs> prepare(ModelSpec spec, Targets targets) {
            Scaling scaling = spec.scaling();
            Layout layout = spec.settings().get(Setting.LAYOUT);
            if (scaling.changesValues() || layout != Layout.AUTO) {
                cluster.replace((index, shard) -> ((PackedShard) shard).scaled(scaling, layout));
            }
            return (attempt, state) -> new ClusterEpochs(attempt, state.get(), cluster, counts.rows(), targets);
        }
    }
}
