package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.RowScan;
import dev.perceptron.learn.Cluster;
import java.io.Serializable;

/** Rows that can be gone through any number of times, whether they are here or in parts on many machines. */
public interface RowPasses {
    /** Finds something out about one part of the rows. */
    interface Pass<R> extends Serializable {
        R over(RowScan part, int threads);
    }

    /** Runs a pass on each part, and merges the findings. */
    <R extends Serializable> R run(Pass<R> pass, Cluster.Merge<R> merge);

    /** Returns rows that are one part. */
    static RowPasses over(RowScan rows, int threads) {
        return new RowPasses() {
            @Override
            public <R extends Serializable> R run(Pass<R> pass, Cluster.Merge<R> merge) {
                return pass.over(rows, threads);
            }
        };
    }
}
