package dev.perceptron.rows;

import dev.perceptron.simd.Routines;

/** Planes given by {@link Weights}, arranged to suit the rows' layout. */
public abstract sealed class LinearPlanes extends MovablePlanes permits DensePlanes, EntryPlanes {
    /** Under this width a float estimate saves nothing over the defined sum. */
    private static final int NARROW = 16;

    /** Under this width, many planes go faster across the lanes than one after the other. */
    private static final int NARROW_FOR_MANY = 48;

    final Weights weights;
    final Step step;
    final Routines routines;

    LinearPlanes(Weights weights, Step step, Routines routines) {
        super(weights.planes);
        this.weights = weights;
        this.step = step;
        this.routines = routines;
    }

    /**
     * Binds weights to rows of the same width, of which about {@code visits} will be looked at. Changes reach {@code
     * weights} by {@link #flush} at the latest.
     */
    public static LinearPlanes bind(Rows rows, Weights weights, Step step, Routines routines, int visits) {
        int narrow = weights.planes < 4 ? NARROW : NARROW_FOR_MANY;
        if (rows instanceof DenseRows dense && !(rows instanceof FloatRows && rows.width() < narrow)) {
            return new DensePlanes(dense, weights, step, routines, visits);
        }
        double entries = (double) rows.stored() / rows.count();
        // Estimates start with a pass over the weights.
        if (rows instanceof SparseRows sparse
                && weights.planes == 1
                && entries >= NARROW
                && entries * visits > rows.width()) {
            return new SparsePlane(sparse, weights, step, routines);
        }
        return new EntryPlanes((EntryRows) rows, weights, step, routines);
    }

    /** Binds weights, in place, to a buffer that is row 0 and is in sparse form whenever the planes look at it. */
    public static LinearPlanes bind(Row buffer, Weights weights, Step step, Routines routines) {
        return new EntryPlanes(buffer.new Entries(), weights, step, routines);
    }

    /** Moves a plane's late sums alone, by {@code amount} times a row. */
    public abstract void tally(int row, int plane, double amount);

    /** Brings the bound weights up to date. */
    public abstract void flush();
}
