package org.varve.inference.chain;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.inference.likelihood.Histories;
import org.varve.inference.moves.Probes;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;

/**
 * Further histories for those among several clocks whose parameters mix slowly. The history of a saturated partition holds its rates, and those hold
 * their spread. See "Efforts" in docs/methods.md.
 */
final class SlowClocks {
    /** The passes over a clock's moves that exhaust one history. */
    private static final int PASSES = 2;

    private final Engine engine;
    private final Histories histories;

    /** By clock, the steps that change it alone. */
    private final List<Step[]> steps;

    /** By clock. They only keep the efforts, which count the usual history. */
    private final List<Tuner> tuners;

    /** The engine must run on the histories. */
    SlowClocks(Engine engine, Histories histories, List<Step> all) {
        this.engine = engine;
        this.histories = histories;
        int clocks = engine.state.model.clockCount();
        int[] ofSteps = all.stream()
                .mapToInt(step -> clocks > 1 ? onlyClock(step, engine.state) : -1)
                .toArray();
        steps = IntStream.range(0, clocks > 1 ? clocks : 0)
                .mapToObj(clock -> IntStream.range(0, ofSteps.length)
                        .filter(step -> ofSteps[step] == clock)
                        .mapToObj(all::get)
                        .toArray(Step[]::new))
                .toList();
        tuners = Stream.generate(Tuner::ofStep).limit(steps.size()).toList();
    }

    /** The clock whose rates or parameters are all that a step changes, or -1. */
    private static int onlyClock(Step step, ChainState state) {
        int[] clock = {-1};
        Changes changes = state.changes;
        Probes.of(step.operator().move(), state, 1, () -> {
            if (changes.nodes.size() == 0 && changes.firstClock == changes.lastClock) {
                clock[0] = changes.firstClock;
            }
        });
        return clock[0];
    }

    void pace(SlowParameters parameters) {
        parameters.ofClocks(tuners.stream().map(tuner -> tuner.effort).toList());
    }

    Stream<Tuned> tuned() {
        return IntStream.range(0, tuners.size())
                .mapToObj(clock -> new Tuned("histories of clock " + clock, "", tuners.get(clock)));
    }

    void run(RandomGenerator random, boolean tuning) {
        for (int clock = 0; clock < steps.size(); clock++) {
            double further = tuners.get(clock).effort.now() - 1;
            for (int left = further > 0 ? (int) (further + random.nextDouble()) : 0; left > 0; left--) {
                for (int pass = histories.draw(engine.state, clock, random) ? PASSES : 0; pass > 0; pass--) {
                    engine.sweep(steps.get(clock), false, random, tuning);
                }
            }
        }
    }
}
