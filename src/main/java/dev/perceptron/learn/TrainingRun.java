package dev.perceptron.learn;

import dev.perceptron.data.Data;
import dev.perceptron.data.Dataset;
import dev.perceptron.data.SpooledData;
import dev.perceptron.rows.RowScan;
import dev.perceptron.rows.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One call of a {@link Trainer}: sets up an engine, runs its epochs and decides when to stop. */
final class TrainingRun {
    /** Early stopping waits this many epochs for a gain on the hold-out. */
    private static final int PATIENCE = 5;

    private final Trainer trainer;
    private final Options options;
    private final @Nullable LinearModel start;
    private final Classes classes;
    private final int earlierEpochs;
    private final List<Long> mistakes = new ArrayList<>();
    private @Nullable Engine running;

    /** An epoch's model, and how it does on the hold-out. */
    private record Candidate(int epoch, Function<History, Model> model, Evaluation heldOut) {}

    TrainingRun(Trainer trainer, Data data) {
        this.trainer = trainer;
        options = trainer.options;
        start = trainer.start;
        if (start == null) {
            classes = Classes.forTraining(data, options);
        } else {
            Setup.requireSameColumns(start.columns(), data.columns());
            classes = start.setup.classes().plus(data.labelNames(), options);
        }
        earlierEpochs = start == null ? 0 : start.history().epochs();
    }

    /** Trains on some rows of a data set; {@code known} is their scaling, if it has been learned already. */
    Training inMemory(Dataset data, int[] rows, @Nullable Scaling known) {
        Splits.Split split = options.isOn(Option.VALIDATION)
                ? Splits.holdOut(data, rows, classes, options.number(Option.VALIDATION), options.seed())
                : new Splits.Split(rows, new int[0]);
        int[] members = split.training();
        Setup setup = known == null
                ? setup(data, data.rows().select(members))
                : new Setup(data.columns(), classes, known, options);
        try (Workers workers = new Workers(options.threads())) {
            Engine engine;
            if (options.kernel() == KernelType.NONE) {
                boolean copies = !setup.scaling().leavesAlone(data.rows());
                IntConsumer trace = trace(copies ? members : null);
                engine = new LinearEngine(setup, new MemoryFeed(data, members, setup), state(setup), workers, trace);
            } else {
                engine = new DualEngine(setup, data, members, workers, trace(members));
            }
            if (split.heldOut().length > 0) {
                return validated(engine, data, split);
            }
            return plain(engine);
        }
    }

    Training streamed(SpooledData data) {
        Setup setup = setup(data, data.spool());
        try (Workers workers = new Workers(options.threads())) {
            return plain(new LinearEngine(setup, new SpoolFeed(data, setup), state(setup), workers, null));
        }
    }

    private Setup setup(Data data, RowScan rows) {
        return start == null
                ? new Setup(data.columns(), classes, Scaling.learn(rows, data.columns(), options), options)
                : new Setup(start.columns(), classes, start.setup.scaling().extendedBy(rows), options);
    }

    private LinearState state(Setup setup) {
        return start == null
                ? LinearState.start(setup)
                : LinearState.of(start)
                        .forClasses(start.setup.classes(), classes)
                        .forColumns(start.setup.scaling(), setup.scaling());
    }

    /** Reports updates; {@code members} are the data's rows if the engine works on a copy of them. */
    private @Nullable IntConsumer trace(int @Nullable [] members) {
        Consumer<Update> tracer = trainer.tracer;
        if (tracer == null) {
            return null;
        }
        return row -> {
            Engine engine = Objects.requireNonNull(running);
            Model model = engine.snapshot(true).apply(history(engine, mistakes.size(), StopReason.UNFINISHED));
            tracer.accept(new Update(mistakes.size() + 1, members == null ? row : members[row], model));
        };
    }

    private Training plain(Engine engine) {
        // A model that converged on these rows must not drift: more epochs at once would not have been run either.
        boolean fitsAlready = start != null
                && start.history().stopReason() == StopReason.CONVERGED
                && start.classes().size() == classes.size()
                && engine.wrong(1) == 0;
        StopReason reason = StopReason.EPOCH_LIMIT;
        while (reason == StopReason.EPOCH_LIMIT && mistakes.size() < options.epochs(engine.rows())) {
            boolean clean = runEpoch(engine);
            announce(engine, OptionalDouble.empty());
            if (clean && fitsAlready && mistakes.size() == 1 && start != null) {
                Model same = new LinearModel(
                        new Setup(start.columns(), classes, start.setup.scaling(), options),
                        start.history(),
                        start.learned());
                return report(engine, same, 0, null);
            }
            reason = clean && engine.wrong(1) == 0 ? StopReason.CONVERGED : reason;
        }
        Model model = engine.snapshot(false).apply(history(engine, mistakes.size(), reason));
        return report(engine, model, reason == StopReason.CONVERGED ? 0 : engine.wrong(Integer.MAX_VALUE), null);
    }

    /** Keeps the epoch that is best on the hold-out, the later one on a tie. */
    private Training validated(Engine engine, Dataset data, Splits.Split split) {
        Candidate best = null;
        int lastGain = 0;
        StopReason reason = StopReason.EPOCH_LIMIT;
        do {
            boolean clean = runEpoch(engine);
            int epoch = mistakes.size();
            Function<History, Model> snapshot = engine.snapshot(false);
            Model model = snapshot.apply(history(engine, epoch, StopReason.UNFINISHED));
            Evaluation heldOut = Evaluation.of(model, data, split.heldOut(), options);
            long gain = best == null ? 1 : heldOut.correct() - best.heldOut().correct();
            lastGain = gain > 0 ? epoch : lastGain;
            if (best == null || gain >= 0) {
                best = new Candidate(epoch, snapshot, heldOut);
            }
            announce(engine, OptionalDouble.of(heldOut.accuracy()));
            if (clean && engine.wrong(1) == 0) {
                reason = best.epoch() == epoch ? StopReason.CONVERGED : StopReason.EARLY_STOPPING;
            } else if (epoch - lastGain >= PATIENCE) {
                reason = StopReason.EARLY_STOPPING;
            }
        } while (reason == StopReason.EPOCH_LIMIT && mistakes.size() < options.epochs(engine.rows()));
        Model model = best.model().apply(history(engine, best.epoch(), reason));
        long wrong = best.epoch() == mistakes.size()
                ? engine.wrong(Integer.MAX_VALUE)
                : engine.rows()
                        - Evaluation.of(model, data, split.training(), options).correct();
        return report(engine, model, (int) wrong, best.heldOut());
    }

    /** Returns whether the epoch made no mistake. After such an epoch, no later one can make any. */
    private boolean runEpoch(Engine engine) {
        Workers.checkInterrupt();
        running = engine;
        if (!mistakes.isEmpty() && lastMistakes() == 0) {
            engine.idle();
            mistakes.add(0L);
        } else {
            mistakes.add(engine.epoch(earlierEpochs + mistakes.size()));
        }
        return lastMistakes() == 0;
    }

    private long lastMistakes() {
        return mistakes.get(mistakes.size() - 1);
    }

    private void announce(Engine engine, OptionalDouble heldOut) {
        History history = history(engine, mistakes.size(), StopReason.UNFINISHED);
        trainer.listener.accept(new Epoch(
                mistakes.size(),
                options.epochs(engine.rows()),
                lastMistakes(),
                heldOut,
                () -> 1 - (double) engine.wrong(Integer.MAX_VALUE) / engine.rows(),
                () -> engine.snapshot(false).apply(history)));
    }

    private History history(Engine engine, int epochs, StopReason reason) {
        return new History(earlierEpochs + epochs, engine.rows(), reason);
    }

    private Training report(Engine engine, Model model, int wrong, @Nullable Evaluation heldOut) {
        return new Training(
                model,
                List.copyOf(mistakes),
                engine.rows(),
                engine.rows() - wrong,
                Optional.ofNullable(heldOut),
                engine.path());
    }
}
