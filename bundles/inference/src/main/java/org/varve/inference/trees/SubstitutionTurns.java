package org.varve.inference.trees;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.SiteModel;
import org.varve.inference.state.ParameterSpace;

/** The moves of one partition's substitution parameters and rate: each alone, and along the ridges that sequences leave. */
final class SubstitutionTurns {
    private static final int NUCLEOTIDE_PAIRS = 6;
    private static final int AG = 1;
    private static final int CT = 4;

    private final List<Turn> turns = new ArrayList<>();
    private final Map<String, ModelParameter> free = new HashMap<>();
    private final ParameterMoves moves;
    private final int partition;

    private SubstitutionTurns(Posterior posterior, int partition) {
        moves = new ParameterMoves(posterior);
        this.partition = partition;
    }

    /** Where partitions have rates, they can change one at a time if {@code allLengths} can make up for the others. */
    static List<Turn> of(
            Posterior posterior, int partition, @Nullable ModelParameter shares, Turn.@Nullable Move allLengths) {
        SubstitutionTurns builder = new SubstitutionTurns(posterior, partition);
        builder.addSingles(posterior.model.partitions().get(partition).model(), posterior.space);
        builder.addRidges();
        if (shares != null) {
            builder.addRate(shares, allLengths);
        }
        return builder.turns;
    }

    private void add(String name, double times, Turn.Move move) {
        turns.add(new Turn(name, move, partition, times));
    }

    private void addSingles(SiteModel model, ParameterSpace space) {
        int label = model.jump()
                .map(jump -> space.firstValue(space.indexOf(model.parameters().get(0))) + jump.label())
                .orElse(-1);
        for (ModelParameter parameter : model.parameters()) {
            if (parameter.isFree() && space.firstValue(space.indexOf(parameter)) != label) {
                String name = parameter.name().replaceFirst("\\(.*", "");
                free.put(name, parameter);
                for (int component = 0; component < parameter.size(); component++) {
                    add(name, parameter.size() == 1 ? 1 : 0.5, moves.raising(parameter, component));
                }
            }
        }
        if (label >= 0) {
            add("model jump", 10, moves.jump(model));
        }
    }

    private void addRidges() {
        ModelParameter invariant = free.get("invariant");
        ModelParameter alpha = free.get("alpha");
        if (invariant != null && alpha != null) {
            add("invariant and alpha", 1.5, moves.keepingVariance(invariant, alpha));
        }
        ModelParameter frequencies = free.get("frequencies");
        ModelParameter rates = nucleotideRates();
        if (frequencies != null && rates != null) {
            for (int base = 0; base < frequencies.size(); base++) {
                add("a frequency and its exchange rates", 0.4, moves.keepingFlows(frequencies, rates, base));
            }
        }
    }

    private @Nullable ModelParameter nucleotideRates() {
        ModelParameter rates = free.get("exchange_rates");
        return rates != null && rates.size() == NUCLEOTIDE_PAIRS ? rates : null;
    }

    private void addRate(ModelParameter shares, Turn.@Nullable Move allLengths) {
        if (allLengths == null) {
            turns.add(new Turn("partition rate", moves.raising(shares, partition), Turn.ALL, 1));
            return;
        }
        Turn.Move rate = moves.partitionRate(shares, partition, allLengths);
        add("partition rate", 2, rate);
        ModelParameter rates = nucleotideRates();
        if (rates != null) {
            // Saturated sites fix the number of transversions, and leave that of transitions open.
            Turn.Move purines = moves.raising(rates, AG);
            Turn.Move pyrimidines = moves.raising(rates, CT);
            add(
                    "partition rate, by transitions",
                    1,
                    proposal -> purines.apply(proposal) + pyrimidines.apply(proposal) + rate.apply(proposal));
        }
    }
}
