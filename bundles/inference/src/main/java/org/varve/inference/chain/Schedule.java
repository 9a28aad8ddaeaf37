package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.Model;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Operator;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Changes;
import org.varve.inference.state.Embedding;

/** One chain's steps, sorted by whether the likelihood sees them, and their shares of an iteration, which follow fixed rules. */
final class Schedule {
    /** The passes in an iteration, where no move needs an exact likelihood. */
    private static final int CHEAP_PASSES = 4;

    private static final int FEWEST_FREE_SWEEPS = 2;
    private static final int MOST_FREE_SWEEPS = 100;

    /** Beside kept partials, sweeps of the moves that need none: one more for each 100 patterns. */
    private static final int FEWEST_SWEEPS_BESIDE_PARTIALS = 10;

    private static final int MOST_SWEEPS_BESIDE_PARTIALS = 40;

    /** With more partitions than this on a clock, each corrects its own substitution parameters. */
    private static final int MOST_JOINT_PARTITIONS = 3;

    final List<Step> steps;
    final List<CorrectedBlock> blocks = new ArrayList<>();
    private final Step[] free;
    private final Step[] seen;
    private final Step[] offTour;
    private final Step[] amongFree;
    private final Tour tour;
    private final boolean heated;
    private final int passes;
    private final int freeSweeps;
    private int sweepsBesideBlocks;
    private double historyChance;
    private @Nullable HistorySweeps histories;

    Schedule(List<Operator> operators, Engine engine, Recipe recipe, boolean heated) {
        boolean cheap = recipe.isCheap();
        this.heated = heated;
        steps = Step.of(operators);
        free = steps.stream().filter(step -> !step.operator().reach().isSeen()).toArray(Step[]::new);
        seen = steps.stream().filter(step -> step.operator().reach().isSeen()).toArray(Step[]::new);
        Predicate<Step> toured =
                step -> engine.likelihood.isCostly() && step.operator().move().followsTour();
        tour = new Tour(
                Arrays.stream(seen).filter(toured).toArray(Step[]::new),
                engine.state.tree.nodes(),
                heated ? Efforts.EVEN : recipe.efforts());
        Predicate<Step> spread =
                toured.negate().and(step -> step.operator().reach().equals(Reach.MORPHOLOGY));
        amongFree = Arrays.stream(seen).filter(spread).toArray(Step[]::new);
        offTour = Arrays.stream(seen).filter(toured.or(spread).negate()).toArray(Step[]::new);
        passes = cheap ? CHEAP_PASSES : 1;
        int patterns = engine.state.model.partitions().stream()
                .mapToInt(partition -> partition.patterns().count())
                .sum();
        freeSweeps = amongFree.length > 0
                ? FEWEST_SWEEPS_BESIDE_PARTIALS
                : engine.likelihood.isCostly()
                        ? Math.min(MOST_SWEEPS_BESIDE_PARTIALS, FEWEST_SWEEPS_BESIDE_PARTIALS + patterns / 100)
                        : cheap && !engine.state.model.isPriorOnly() ? 2 : 1;
    }

    /** Makes the blocks that {@link #iterateCorrected} runs. */
    void correctBy(Engine engine, Surrogates surrogates, ExactLikelihood exact, double roughness) {
        ChainState state = engine.state;
        Model model = state.model;
        List<Step> local = Arrays.stream(seen)
                .filter(step -> HistorySweeps.takes(step.operator()))
                .toList();
        double localCost = cost(local, state, surrogates);
        double freeCost = cost(List.of(free), state, surrogates);
        historyChance = exact.drawsSubstitutions(state.values)
                ? HistorySweeps.chance(model, roughness, localCost + freeCost)
                : 0;
        boolean rough = historyChance == 1;
        Map<Reach, List<Step>> byReach = Arrays.stream(seen)
                .filter(step -> !rough || !HistorySweeps.takes(step.operator()))
                .collect(Collectors.groupingBy(
                        step -> joined(step.operator().reach(), model), LinkedHashMap::new, Collectors.toList()));
        byReach.forEach((reach, own) -> blocks.add(new CorrectedBlock(
                reach.clock() + " " + reach.partition(),
                engine,
                surrogates,
                exact,
                reach,
                own,
                step -> 1,
                cost(own, state, surrogates))));
        double exactCost = blocks.stream().mapToDouble(block -> block.exactCost).sum();
        sweepsBesideBlocks = (int) Math.max(CHEAP_PASSES, Math.min(MOST_FREE_SWEEPS, exactCost / freeCost));
        if (historyChance > 0) {
            histories = new HistorySweeps(engine, surrogates, exact, local, free, localCost + freeCost);
        }
        if (rough) {
            blocks.add(new CorrectedBlock(
                    "beside histories",
                    engine,
                    surrogates,
                    exact,
                    Reach.ALL,
                    local,
                    requireNonNull(histories)::need,
                    localCost));
        }
    }

    /** The reach of the block that takes a move. */
    private static Reach joined(Reach own, Model model) {
        long sharing = model.partitions().stream()
                .filter(partition -> own.coversClock(partition.clock()))
                .count();
        return own.partition() >= 0 && sharing > MOST_JOINT_PARTITIONS
                ? own
                : sharing == model.partitions().size() ? Reach.ALL : Reach.ofClock(own.clock());
    }

    /**
     * Roughly the nanoseconds of a sweep, from what a step of 0 writes. It is no timing, and depends on no state, so that a
     * seed always gives the same chain.
     */
    private static double cost(List<Step> some, ChainState state, Surrogates surrogates) {
        double cost = 0;
        Changes changes = state.changes;
        for (Step step : some) {
            Operator operator = step.operator();
            if (Embedding.hasTips(state.model)) {
                // What a move writes depends on which fossils are ancestors.
                cost += operator.weight()
                        * (operator.role() == Operator.Role.GLOBAL
                                ? 40 * Embedding.wholeOf(state.model).topology().nodes()
                                : 300);
            } else if (operator.role() != Operator.Role.LEAP && operator.role() != Operator.Role.JUMP) {
                changes.clear();
                operator.move().apply(state, 0, new SplittableRandom(0));
                cost += operator.weight()
                        * (40
                                + 50.0 * changes.nodes.size()
                                + 100.0 * changes.parameters.size()
                                + 12.0 * Math.max(0, changes.lastClock + 1L - changes.firstClock) * changes.forks.size()
                                + surrogates.cost(state, operator.reach()));
                state.journal.rollBack(0);
            }
        }
        return cost;
    }

    /** One sweep of the moves that are not local. */
    void passOffTour(Engine engine, RandomGenerator random) {
        engine.sweep(offTour, heated, random, true);
        engine.sweep(amongFree, heated, random, true);
        engine.sweep(free, heated, random, true);
    }

    /** One sweep of every move, on the engine's own likelihood. */
    void pass(Engine engine, RandomGenerator random, boolean tuning) {
        engine.state.likelihoodPower = engine.power;
        tour.run(engine, heated, random, tuning);
        engine.sweep(offTour, heated, random, tuning);
        for (int sweep = 0; sweep < freeSweeps; sweep++) {
            engine.sweep(amongFree, 1.0 / freeSweeps, heated, random, tuning);
            engine.sweep(free, heated, random, tuning);
        }
    }

    void iterate(Engine engine, RandomGenerator random, boolean tuning) {
        for (int pass = 0; pass < passes; pass++) {
            pass(engine, random, tuning);
        }
    }

    void iterateCorrected(Engine engine, RandomGenerator random, boolean tuning) {
        if (histories != null && random.nextDouble() < historyChance) {
            histories.run(random, tuning);
        }
        double share = historyChance == 1 ? 0 : 1;
        for (CorrectedBlock block : blocks) {
            block.run(random, tuning);
            share = block.movesAges ? Math.min(share, block.share.size()) : share;
        }
        boolean moved = false;
        for (CorrectedBlock block : blocks) {
            moved |= block.runExactly(random, tuning);
        }
        if (moved) {
            engine.likelihood.refresh(engine.state);
        }
        // The free moves soon exhaust what a small change of the lengths allows.
        for (int sweep = 0; sweep < Math.max(FEWEST_FREE_SWEEPS, share * sweepsBesideBlocks); sweep++) {
            engine.sweep(free, false, random, tuning);
        }
    }

    /** Takes a few steps of each kind with the audit on, so that a faulty move is named. They are then taken back. */
    void auditOneOfEach(Engine engine, RandomGenerator random) {
        Map<String, List<Step>> kinds = steps.stream()
                .collect(
                        Collectors.groupingBy(step -> step.operator().kind(), LinkedHashMap::new, Collectors.toList()));
        engine.auditing = true;
        for (List<Step> kind : kinds.values()) {
            Step step = kind.get(random.nextInt(kind.size()));
            if (engine.likelihood instanceof Surrogates surrogates) {
                surrogates.keep(engine.state.journal, step.operator().reach());
            }
            step.operator().move().begin(engine.state, random);
            for (int tries = 0; tries < 3; tries++) {
                engine.step(step, false, random, false);
            }
            engine.state.journal.rollBack(0);
        }
        engine.auditing = false;
    }

    /** Every tuned size, by its name in a snapshot. */
    Map<String, Tuner> tuners() {
        Map<String, Tuner> tuners = new LinkedHashMap<>();
        steps.forEach(step -> tuners.put("step of " + step.operator().id(), step.tuner()));
        blocks.forEach(block -> tuners.put("share of block " + block.name, block.share));
        List<Step> twins = histories == null ? List.of() : histories.steps();
        twins.forEach(
                step -> tuners.put("step on histories of " + step.operator().id(), step.tuner()));
        if (tuners.size() < steps.size() + blocks.size() + twins.size()) {
            throw new IllegalStateException("Two moves have one name, so a snapshot could not tell them apart.");
        }
        return tuners;
    }

    Map<String, Double> acceptance() {
        Map<String, List<Tuner>> kinds = new LinkedHashMap<>();
        steps.forEach(step -> kinds.computeIfAbsent(step.operator().kind(), key -> new ArrayList<>())
                .add(step.tuner()));
        if (histories != null) {
            histories
                    .steps()
                    .forEach(step -> kinds.computeIfAbsent(
                                    step.operator().kind() + ", on histories", key -> new ArrayList<>())
                            .add(step.tuner()));
        }
        blocks.forEach(block -> kinds.computeIfAbsent("exact correction", key -> new ArrayList<>())
                .add(block.share));
        Map<String, Double> rates = new LinkedHashMap<>();
        kinds.forEach((name, tuners) -> rates.put(name, Tuner.acceptance(tuners)));
        blocks.stream()
                .mapToDouble(block -> block.share.size())
                .min()
                .ifPresent(share -> rates.put("share of moves per correction", share));
        return rates;
    }
}
