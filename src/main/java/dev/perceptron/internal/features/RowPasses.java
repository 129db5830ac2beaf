package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.Execution;
import dev.perceptron.internal.rows.RowSource;
import dev.perceptron.internal.rows.Rows;
import dev.perceptron.internal.rows.Windows;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.Function;

/** Rows that can be scanned any number of times, either on this machine or in parts across a cluster. */
public interface RowPasses {
    /** Computes a result from one part of the rows. */
    interface Pass<R> extends Serializable {
        R over(Part part);
    }

    /** Runs a pass on each part, and merges the results. */
    <R extends Serializable> R run(Pass<R> pass, Cluster.Merge<R> merge);

    /** The rows on one machine. */
    record Part(Windows windows, Execution execution) implements RowPasses {
        @Override
        public <R extends Serializable> R run(Pass<R> pass, Cluster.Merge<R> merge) {
            return pass.over(this);
        }

        /** Passes the rows to {@code action} in order, one window at a time. */
        void forEach(Consumer<Rows> action) {
            windows.forEach(
                    null, execution, window -> action.accept(window.examples().rows()));
        }

        /** Returns the column statistics of the rows after {@code view} has transformed them. */
        ColumnStatistics statistics(int width, Function<Rows, RowSource> view) {
            ColumnStatistics.Builder statistics = new ColumnStatistics.Builder(width, execution);
            forEach(rows -> statistics.add(view.apply(rows)));
            return statistics.build();
        }
    }
}
