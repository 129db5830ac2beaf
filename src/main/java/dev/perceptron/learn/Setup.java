package dev.perceptron.learn;

import dev.perceptron.data.Columns;
import dev.perceptron.data.Dataset;
import dev.perceptron.rows.Layout;
import dev.perceptron.rows.RowSource;
import dev.perceptron.rows.Rows;

/** What is settled before the first epoch, and stays with the model. */
record Setup(Columns columns, Classes classes, Scaling scaling, Options options) {
    /** Refuses data whose features do not mean what they meant in training. */
    static void requireSameColumns(Columns trained, Columns given) {
        if (trained instanceof Columns.Table && given instanceof Columns.Table) {
            if (!trained.equals(given)) {
                throw new IllegalArgumentException(
                        "the data has other columns or text values than the model; read it with read(model.columns())");
            }
        } else if (given.width() != trained.width() && !(given instanceof Columns.Indexed)) {
            throw new IllegalArgumentException(
                    "the data has " + given.width() + " features, and the model " + trained.width());
        }
    }

    /** Rows as the weights meet them; member {@code i} is row {@code places[i]}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Prepared(Rows rows, int[] places) {}

    /** Uses {@code raw} as it is if scaling allows, else copies the members. */
    Prepared prepare(Rows raw, int[] members, Layout layout) {
        if (scaling.leavesAlone(raw)) {
            return new Prepared(raw, members);
        }
        RowSource scaled = raw.select(members).map(scaling.width(), scaling::apply);
        return new Prepared(layout.arrange(scaled), RowOrder.identity(members.length));
    }

    /** Returns the members as a kernel meets them. */
    RowSource forKernel(Dataset data, int[] members) {
        return data.rows().select(members).map(scaling.width(), scaling::applyAndDivide);
    }
}
