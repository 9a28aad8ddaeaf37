package org.varve.inference;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.model.DatingModel;
import org.varve.inference.likelihood.ExactLikelihood;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Surrogate;
import org.varve.inference.moves.Moves;

/** Sorts a model's moves by what they cost, and shares an iteration's effort among them by fixed rules. */
final class Schedule {
    private static final int SURROGATE_SWEEPS = 4;
    private static final int MOST_FREE_SWEEPS = 100;

    /** With more partitions than this on a clock, each corrects its own substitution parameters. */
    private static final int MOST_JOINT_PARTITIONS = 3;

    final List<Step> steps;
    final List<CorrectedBlock> blocks = new ArrayList<>();

    private final Engine engine;
    private final Step[] free;
    private final Step[] costly;
    private int freeSweeps;

    Schedule(Engine engine, double[] typicalAges) {
        this.engine = engine;
        List<Expansion> expansions =
                engine.surrogates.stream().map(Surrogate::expansion).toList();
        steps = Moves.of(engine.state, typicalAges, expansions).stream()
                .map(move -> Step.of(move, engine.surrogates))
                .toList();
        free = steps.stream().filter(step -> !step.changesLikelihood()).toArray(Step[]::new);
        costly = steps.stream().filter(Step::changesLikelihood).toArray(Step[]::new);
    }

    /** Makes the blocks that {@link #exactIteration} runs. */
    void correctBy(ExactLikelihood exact, double[] logLikelihoods) {
        DatingModel model = engine.state.model;
        Map<Integer, Integer> partitionOfParameter = new HashMap<>();
        for (int partition = 0; partition < logLikelihoods.length; partition++) {
            for (int parameter : engine.state.space.indicesOf(
                    model.partitions().get(partition).model().parameters())) {
                partitionOfParameter.put(parameter, partition);
            }
        }
        Map<List<Integer>, List<Step>> byPartitions = new LinkedHashMap<>();
        for (Step step : costly) {
            List<Integer> affected = Arrays.stream(step.surrogates())
                    .flatMap(surrogate -> surrogate.axes().partitions().stream())
                    .toList();
            int[] parameters = step.move().footprint().parameters();
            boolean local = step.move().footprint().clocks().length == 0
                    && Arrays.stream(parameters).allMatch(partitionOfParameter::containsKey);
            int own = local
                    ? requireNonNull(partitionOfParameter.get(parameters[0]))
                    : step.move().partition();
            byPartitions
                    .computeIfAbsent(
                            own >= 0 && affected.size() > MOST_JOINT_PARTITIONS ? List.of(own) : affected,
                            key -> new ArrayList<>())
                    .add(step);
        }
        // Moves that miss a few clocks, for want of taxa there, join those that reach them all.
        List<Integer> all = IntStream.range(0, logLikelihoods.length).boxed().toList();
        for (List<Integer> some : List.copyOf(byPartitions.keySet())) {
            if (some.size() > 1 && !some.equals(all)) {
                List<Step> joining = requireNonNull(byPartitions.remove(some));
                byPartitions.computeIfAbsent(all, key -> new ArrayList<>()).addAll(joining);
            }
        }
        double exactCost = 0;
        for (Map.Entry<List<Integer>, List<Step>> entry : byPartitions.entrySet()) {
            int[] partitions =
                    entry.getKey().stream().mapToInt(Integer::intValue).toArray();
            blocks.add(new CorrectedBlock(
                    engine, exact, logLikelihoods, partitions, entry.getValue().toArray(Step[]::new)));
            exactCost += CorrectedBlock.exactCost(model, partitions);
        }
        double sweepCost = Arrays.stream(free).mapToDouble(Step::cost).sum();
        freeSweeps = (int) Math.max(SURROGATE_SWEEPS, Math.min(MOST_FREE_SWEEPS, exactCost / sweepCost));
    }

    /** An iteration on the prior times the surrogate, if there is one. */
    void surrogateIteration(RandomGenerator random, boolean tuning) {
        for (int sweep = 0; sweep < SURROGATE_SWEEPS; sweep++) {
            engine.sweep(free, random, tuning);
            engine.sweep(costly, random, tuning);
            if (costly.length > 0) {
                engine.sweep(free, random, tuning);
            }
        }
    }

    void exactIteration(RandomGenerator random, boolean tuning) {
        for (CorrectedBlock block : blocks) {
            block.run(random, tuning);
        }
        for (int sweep = 0; sweep < freeSweeps; sweep++) {
            engine.sweep(free, random, tuning);
        }
    }

    /** Takes one step of each kind with the audit on, so that a faulty move is named. */
    void auditOneOfEach(RandomGenerator random) {
        Map<String, List<Step>> kinds = steps.stream()
                .collect(Collectors.groupingBy(step -> step.move().name(), LinkedHashMap::new, Collectors.toList()));
        engine.auditing = true;
        for (List<Step> kind : kinds.values()) {
            Step step = kind.get(random.nextInt(kind.size()));
            Arrays.stream(step.surrogates()).forEach(Surrogate::save);
            // The steps are taken back, since they have had no exact correction.
            for (int tries = 0; tries < 4; tries++) {
                engine.step(step, true, random);
            }
            engine.state.journal.rollBack(0);
            engine.state.rebind(step.move().footprint());
            Arrays.stream(step.surrogates()).forEach(Surrogate::restore);
        }
        engine.auditing = false;
    }
}
