package dev.perceptron.internal.score;

import dev.perceptron.internal.vector.Block;
import dev.perceptron.internal.vector.Routines;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A scorer of dense rows, which estimates in float on {@link PlaneMajorWeights}. */
abstract sealed class PlaneMajorScorer extends LinearScorer permits OnePlaneScorer, BlockScorer {
    final PlaneMajorWeights weights;
    final Routines routines;
    final BlockLoader loader;
    final Block block;

    /** Null if the weights never move. */
    final @Nullable RoundingBound bound;

    PlaneMajorScorer(PlaneMajorWeights weights, @Nullable RoundingBound bound, Routines routines, BlockLoader loader) {
        super(weights.planes);
        this.weights = weights;
        this.bound = bound;
        this.routines = routines;
        this.loader = loader;
        block = loader.block;
        errorBound = bound == null ? 0 : bound.get();
    }

    /** Returns the current row's place in the block, and loads it if need be. */
    abstract int place();

    @Override
    protected final void tighten() {
        if (bound != null) {
            bound.tighten();
            errorBound = bound.get();
        }
    }

    @Override
    public final double definedScore(int plane) {
        int r = place();
        return weights.definedScore(block.values, block.offsets[r], block.lengths[r], plane);
    }

    /** Moves a plane's weights alone. */
    void move(int plane, float amount) {
        int r = place();
        routines.dense()
                .addScaled(
                        amount,
                        block.values,
                        block.offsets[r],
                        weights.values,
                        weights.inverses(),
                        weights.values,
                        weights.start(plane),
                        block.lengths[r]);
    }

    @Override
    public void add(int plane, float amount, long visits) {
        move(plane, amount);
        weights.bias[plane] += amount * weights.source.scale().bias();
        if (weights.source.sums().areKept()) {
            addToSums(plane, (double) amount * visits);
        }
        Objects.requireNonNull(bound).moved(plane, amount);
        errorBound = bound.get();
    }

    @Override
    public final void addToSums(int plane, double amount) {
        int r = place();
        weights.addToSums(routines, block.values, block.offsets[r], block.lengths[r], plane, amount);
    }

    @Override
    public final void flush() {
        weights.flush();
    }
}
