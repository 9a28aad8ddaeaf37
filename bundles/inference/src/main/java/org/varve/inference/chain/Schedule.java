package org.varve.inference.chain;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.sampling.Chain;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.likelihood.Surrogates;
import org.varve.inference.moves.Efforts;
import org.varve.inference.moves.Operator;
import org.varve.inference.moves.Typical;
import org.varve.inference.state.ChainState;
import org.varve.inference.trajectories.Prospects;
import org.varve.inference.trajectories.Trajectory;

/** One chain's steps, sorted by whether the likelihood sees them, and their shares of an iteration, which follow fixed rules. */
final class Schedule {
    /** The passes in an iteration, where no move needs an exact likelihood. */
    private static final int CHEAP_PASSES = 4;

    /** Beside kept partials, sweeps of the moves that need none: one more for each 100 patterns. */
    private static final int FEWEST_SWEEPS_BESIDE_PARTIALS = 10;

    private static final int MOST_SWEEPS_BESIDE_PARTIALS = 40;

    /** A history has had those sweeps too, but for the root's moves. */
    private static final double FREE_AFTER_HISTORY = 0.25;

    /** Ages that the likelihood cannot see make room for the next regraft, so they move on the tour too, at so many times their weight. */
    private static final int FREE_TRIES_ON_TOUR = 3;

    final List<Step> steps;
    private final Step[] free;
    private final Step[] seen;
    private final Step[] offTour;
    private final Step[] amongFree;
    private final Tour tour;
    private final boolean heated;
    private final int passes;
    private final int freeSweeps;
    private @Nullable Corrections corrections;
    private @Nullable Trajectories trajectories;
    private @Nullable PassingHistories histories;

    Schedule(List<Operator> operators, Engine engine, Recipe recipe, boolean heated, Supplier<Efforts> efforts) {
        boolean cheap = recipe.isCheap();
        this.heated = heated;
        steps = Step.of(operators);
        free = steps.stream().filter(step -> !step.operator().reach().isSeen()).toArray(Step[]::new);
        seen = steps.stream()
                .filter(step -> step.operator().reach().isSeen() && !(cheap && Redraws.takes(step)))
                .toArray(Step[]::new);
        Predicate<Step> toured =
                step -> engine.likelihood.isCostly() && step.operator().move().followsTour();
        tour = new Tour(
                Stream.concat(
                                Arrays.stream(seen),
                                Collections.nCopies(FREE_TRIES_ON_TOUR, free).stream()
                                        .flatMap(Arrays::stream))
                        .filter(toured)
                        .toArray(Step[]::new),
                engine.state.tree.nodes(),
                heated ? () -> Efforts.EVEN : efforts);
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

    /** From now on, trajectories around a typical state take the place of local moves. The engine must run on a recipe's expansions. */
    void addTrajectories(Engine engine, Recipe recipe, Typical typical) {
        if (engine.likelihood instanceof Surrogates surrogates) {
            List<Step> pass = Stream.concat(
                            Arrays.stream(seen),
                            Collections.nCopies(freeSweeps, free).stream().flatMap(Arrays::stream))
                    .toList();
            trajectories = trajectory(engine, recipe, typical)
                    .map(move -> new Trajectories(move, pass, Step.cost(pass, engine.state, surrogates)))
                    .orElse(null);
        }
    }

    private static Optional<Trajectory> trajectory(Engine engine, Recipe recipe, Typical typical) {
        return Optional.of(typical)
                .filter(known -> known.isWhole() && recipe.allowsTrajectories(engine))
                .map(known -> known.stateLike(engine.state))
                .filter(centre -> Prospects.areGood(centre, recipe.expansions()))
                .flatMap(centre -> Trajectory.around(centre, typical.spreads(), recipe.expansions()));
    }

    /** From now on, passes also move the ages and lengths on histories, if the kernels draw any. The engine must be on the posterior. */
    void addHistories(Engine engine, Recipe recipe, ExactLikelihood exact) {
        if (exact.drawsSubstitutions(engine.state.values)) {
            histories = new PassingHistories(recipe, engine.state, exact, freeSweeps);
        }
    }

    /** Beside kept partials. */
    void attendTo(SlowParameters parameters) {
        parameters.share(steps);
        if (histories != null) {
            histories.pace(parameters);
        }
    }

    /** Sets up what {@link #iterateCorrected} runs. */
    void correctBy(Engine engine, Surrogates surrogates, ExactLikelihood exact, Recipe recipe) {
        corrections = new Corrections(
                engine,
                List.of(seen),
                free,
                new Redraws(engine, exact, steps),
                surrogates,
                exact,
                recipe.roughness(),
                trajectories,
                () -> trajectory(engine, recipe, recipe.typical()));
    }

    /** On a given tree. The further laps may cost as much as all else does. */
    void attendTo(
            Chain.Paces paces,
            SlowAges ages,
            double slowestOther,
            double latest,
            ChainState state,
            Surrogates surrogates) {
        ToDoubleFunction<Step> cost = step -> step.cost(state, surrogates);
        double budget =
                Step.cost(steps, state, surrogates) + (corrections == null ? 0 : corrections.exactCostPerSweep());
        if (trajectories != null) {
            budget *= trajectories.work(passes) + trajectories.share(passes);
        }
        double ofAges = ages.share(steps, slowestOther, latest, cost, budget);
        if (corrections != null) {
            corrections.pace(new SlowParameters(state, paces.columns(), ofAges, latest));
        }
    }

    /** Whether every corrected iteration draws a history. */
    boolean isOnHistories() {
        return corrections != null && corrections.isOnHistories();
    }

    void iterateCorrected(RandomGenerator random, boolean tuning) {
        requireNonNull(corrections).iterate(random, tuning);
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
        if (trajectories != null) {
            trajectories.renew(engine, random);
            return;
        }
        tour.run(engine, heated, random, tuning);
        engine.sweep(offTour, heated, random, tuning);
        boolean drew = histories != null && histories.run(engine, random, tuning) > 0;
        for (int sweep = 0; sweep < (drew ? FREE_AFTER_HISTORY : 1) * freeSweeps; sweep++) {
            engine.sweep(amongFree, 1.0 / freeSweeps, heated, random, tuning);
            engine.sweep(free, heated, random, tuning);
        }
    }

    void iterate(Engine engine, RandomGenerator random, boolean tuning) {
        if (trajectories != null) {
            trajectories.run(passes, engine, random, tuning);
            return;
        }
        for (int pass = 0; pass < passes; pass++) {
            pass(engine, random, tuning);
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

    private Stream<Tuned> tuned() {
        return Stream.concat(
                Stream.concat(steps.stream(), Stream.ofNullable(trajectories).map(own -> own.step))
                        .map(step -> new Tuned(
                                "step of " + step.operator().id(),
                                step.operator().kind(),
                                step.tuner())),
                Stream.concat(
                        Stream.ofNullable(corrections).flatMap(Corrections::tuned),
                        Stream.ofNullable(histories).flatMap(PassingHistories::tuned)));
    }

    /** Every tuned size, by its name in a snapshot. */
    Map<String, Tuner> tuners() {
        return tuned().collect(Collectors.toMap(
                Tuned::name,
                Tuned::tuner,
                (first, second) -> {
                    throw new IllegalStateException(
                            "Two moves have one name, so a snapshot could not tell them apart.");
                },
                LinkedHashMap::new));
    }

    Map<String, Double> acceptance() {
        Map<String, Double> rates = tuned().filter(one -> !one.kind().isEmpty())
                .collect(Collectors.groupingBy(
                        Tuned::kind,
                        LinkedHashMap::new,
                        Collectors.mapping(
                                Tuned::tuner, Collectors.collectingAndThen(Collectors.toList(), Tuner::acceptance))));
        if (corrections != null) {
            corrections.leastShare().ifPresent(share -> rates.put("share of moves per correction", share));
        }
        return rates;
    }
}
