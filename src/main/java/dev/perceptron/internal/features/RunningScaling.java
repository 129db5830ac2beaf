package dev.perceptron.internal.features;

import dev.perceptron.internal.rows.Capacity;
import dev.perceptron.internal.rows.ColumnStatistics;
import dev.perceptron.internal.rows.Row;
import dev.perceptron.internal.rows.RowView;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The scaling of a learner that sees one row at a time: it takes on new columns, and revises scales as rows come. */
public final class RunningScaling {
    /** A scaled value this large has its column's scale checked at once. */
    private static final float FAR = 3;

    /** With this many values, and some spread, a column that is not centred keeps its scale for good. */
    private static final int SETTLED = 1024;

    private final Scaling first;
    private final BitSet settled = new BitSet();

    /** A row's values in the columns that are not settled. */
    private final Row watched = new Row();

    private final RowView watchedView = RowView.of(watched);
    private final ScalingFit.Listener listener;
    private final ColumnStatistics statistics;
    private final BitSet rescaled = new BitSet();

    /** The numbers of the raw columns that {@link #first} does not keep; they follow its own, as they appear. */
    private final Map<Integer, Integer> added = new HashMap<>();

    /** Over the numbered columns, and with room for more. */
    private Scaling current;

    private float[] centres;

    public RunningScaling(Scaling first, ScalingFit.Listener listener) {
        this.first = first;
        this.listener = listener;
        current = first.moved(first.width(), null, first.width(), column -> column);
        centres = Arrays.copyOf(first.centres, first.inverses.length);
        statistics = new ColumnStatistics(first.inverses.length);
    }

    /** Returns the scaling that {@link #apply} used last. It is another object whenever it has grown. */
    public Scaling current() {
        return current;
    }

    /** Learns from a raw row, revising scales if it {@code isNew}, and turns it into what the weights meet. */
    public void apply(Row row, boolean isNew) {
        if (first.kept != null) {
            renumber(row, first.kept);
        }
        if (current.inverses.length > 0) {
            watched.startSparse(0);
            if (row.isSparse()) {
                for (int i = 0; i < row.size(); i++) {
                    watch(row.columns()[i], row.values()[i]);
                }
            } else {
                for (int column = settled.nextClearBit(0);
                        column < row.size();
                        column = settled.nextClearBit(column + 1)) {
                    watch(column, row.get(column));
                }
            }
            watchedView.moveTo(0);
            statistics.add(watchedView);
            for (int i = 0; i < watched.size() && isNew; i++) {
                check(watched.columns()[i], watched.values()[i]);
            }
        }
        current.apply(row);
    }

    private void watch(int column, float value) {
        if (value != 0 && !settled.get(column) && !first.words.covers(column)) {
            watched.add(column, value);
        }
    }

    private void renumber(Row row, ColumnSet kept) {
        row.toSparse();
        int[] columns = row.columns();
        for (int i = 0; i < row.size(); i++) {
            columns[i] = kept.contains(columns[i])
                    ? kept.number(columns[i])
                    : added.computeIfAbsent(columns[i], raw -> kept.size() + added.size());
        }
        row.tidy();
        if (used() > current.width()) {
            current = current.moved(Capacity.grown(used()), null, current.width(), column -> column);
            centres = Arrays.copyOf(centres, current.inverses.length);
            statistics.widen(current.inverses.length);
        }
    }

    private void check(int column, float value) {
        float inverse = current.inverses[column];
        long count = (long) statistics.nonZero(column);
        boolean isDue = inverse == 0 || Long.bitCount(count) == 1 || Math.abs(value - centres[column]) * inverse > FAR;
        if (!isDue || Float.isNaN(value)) {
            return;
        }
        float old = centres[column];
        boolean hasSpread = count >= ScalingFit.ENOUGH && statistics.variance(column) > 0;
        float centre = hasSpread ? ScalingFit.centre(statistics, column) : old;
        float proposed = ScalingFit.inverseAround(statistics, column, centre);
        if (ScalingFit.revise(centres, current.inverses, column, centre, proposed, statistics, listener)) {
            rescaled.set(column);
            current = centre == old ? current : current.with(centres, current.inverses);
        }
        if (rescaled.get(column) && ScalingFit.isCommon(statistics, column)) {
            listener.outdated();
        }
        settled.set(column, count >= SETTLED && hasSpread && centres[column] == 0);
    }

    /** Returns how many of the numbered columns are in use. */
    public int used() {
        return first.width() + added.size();
    }

    /** Returns a copy for a model, and writes to {@code targets} where each column in use has gone in it. */
    public Scaling frozen(int[] targets) {
        Arrays.setAll(targets, column -> column < first.width() ? first.rawColumn(column) : 0);
        added.forEach((raw, column) -> targets[column] = raw);
        ColumnSet all = first.kept == null ? null : ColumnSet.of(targets, first.rawWidth);
        if (all != null) {
            Arrays.setAll(targets, column -> all.number(targets[column]));
        }
        return current.moved(first.rawWidth, all, used(), column -> targets[column]);
    }
}
