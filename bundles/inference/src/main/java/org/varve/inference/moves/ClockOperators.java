package org.varve.inference.moves;

import org.varve.api.model.Clocks;
import org.varve.api.model.GammaRates;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.RateDensity;
import org.varve.inference.likelihood.Expansion;
import org.varve.inference.likelihood.Reach;
import org.varve.phylo.UnrootedEdges;

/** Lists the moves of one relaxed clock's parameters. */
record ClockOperators(Operators list, Clocks clocks, int clock) {
    /** Fossils cut branches into parts that the data hardly see, and whose rates then hold the spread in place. */
    private static final double SPREADS_BESIDE_FOSSILS = 3;

    /** Without an expansion, about this share of a branch's substitutions is taken to show. */
    private static final double SHOWN = 0.5;

    void addAll() {
        boolean byNode = list.guides.isByNode();
        int tips = list.model.tips();
        // Many branches hold their spread tightly, and make it the slowest quantity of a large tree.
        double weight = byNode ? Math.max(1, Math.min(3, tips / 50.0)) : 1;
        clocks.allParameters().stream()
                .filter(ModelParameter::isFree)
                .forEach(parameter -> list.add(
                        parameter.name() + AgeOperators.keeping(false),
                        clock,
                        list.raising(parameter, clock),
                        Reach.NONE,
                        weight,
                        Operator.Role.GLOBAL));
        clocks.parameters().stream()
                .filter(ModelParameter::isFree)
                .forEach(parameter -> list.add(
                        parameter.name() + ", scores fixed",
                        clock,
                        withRates(list.raising(parameter, clock)),
                        Reach.ofClock(clock),
                        byNode
                                ? weight
                                : list.state.tips.any ? SPREADS_BESIDE_FOSSILS : Math.max(1, Math.min(8, tips / 15.0)),
                        Operator.Role.SPREAD,
                        list.rivalOf(parameter.name(), clock)));
    }

    private Move withRates(Direction parameter) {
        RateDensity density = list.state.rateDensity(clock);
        if (density instanceof GammaRates) {
            return GammaMoves.keepingSpreads(clock, parameter);
        }
        return density.dependsOnBranchAbove() || list.state.tips.any || list.model.isPriorOnly()
                ? LengthMoves.keepingScores(clock, parameter, list.state.tree.nodes())
                : new SpreadMove(clock, parameter, information());
    }

    private SpreadMove.Information information() {
        return list.guides.expansions().stream()
                .filter(expansion -> expansion.axes().clock() == clock)
                .findFirst()
                .map(this::informationIn)
                .orElseGet(this::expectedInformation);
    }

    private SpreadMove.Information informationIn(Expansion expansion) {
        UnrootedEdges edges = expansion.axes().edges();
        double[] byBranch = new double[list.state.tree.nodes()];
        for (int edge = 0; edge < edges.count(); edge++) {
            for (int branch : edges.branches(edge)) {
                byBranch[branch] = expansion.information(edge);
            }
        }
        return (state, branch) -> byBranch[branch];
    }

    private SpreadMove.Information expectedInformation() {
        double sites = SHOWN
                * list.model.partitions().stream()
                        .filter(partition -> partition.clock() == clock)
                        .mapToDouble(partition -> partition.patterns().sites())
                        .sum();
        return (state, branch) ->
                sites * Math.exp(state.logRate(clock, state.tree.root()) + state.logDurations[branch]);
    }
}
