package org.varve.inference.moves;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.varve.api.model.Model;
import org.varve.inference.likelihood.Reach;
import org.varve.inference.state.Embedding;
import org.varve.phylo.Constraint;

/** Lists the moves of the topology. Their weights are per taxon, and those of NNI count the tries that do not go ahead too. */
final class TopologyOperators {
    private static final double TRIES_AT_KNOWN_PLACE = 2;

    private final Operators list;
    private final Model model;
    private final boolean relaxed;
    private final boolean freeLengths;

    TopologyOperators(Operators list) {
        this.list = list;
        model = list.model;
        relaxed = list.state.isRelaxed();
        freeLengths = list.state.hasFreeLengths();
    }

    void addAll() {
        // On a given backbone the fossils' own moves do the work, but for the islands that constraints may leave.
        if (!model.tipTable().fixedBackbone()) {
            TopologyMoves moves = new TopologyMoves(model, list.guides.hasSequences() ? model.partitions() : List.of());
            Optional<BitSet> sequenced =
                    KeepingPaths.taxaWithPaths(list.state).filter(any -> list.guides.hasSequences());
            if (sequenced.isPresent()) {
                addBesideFossils(moves, sequenced.get());
            } else {
                addNeighbours(new ShortEdges(list.state.tree.nodes(), moves.parsimony), 1);
                if (list.guides.hasSequences()) {
                    addGuided(moves);
                }
            }
        }
        addWalks();
        if (model.isDated()) {
            list.add(
                    "new root",
                    (state, step, random) -> Rooting.cross(state, random),
                    relaxed ? Reach.NONE : Reach.ALL,
                    relaxed && !Embedding.hasTips(model) ? 16 : 3);
        }
    }

    private String named(Regraft.Lengths rule) {
        return freeLengths ? ", lengths " + rule.label : "";
    }

    /** At a short edge a kept age is accepted three times as often as a drawn one, but it cannot pass an older uncle. */
    private void addNeighbours(ShortEdges edges, double share) {
        for (int clock = 0; freeLengths && clock < model.clockCount(); clock++) {
            list.add(
                    "one length, at a short edge",
                    clock,
                    edges.length(clock),
                    Reach.ofClock(clock),
                    2.0 * model.tips(),
                    Operator.Role.NEIGHBOURS);
        }
        addNeighbours(edges, Regraft.Lengths.CARRIED, false, share * (relaxed ? 0.5 : model.isDated() ? 3 : 10));
        if (model.isDated()) {
            addNeighbours(edges, Regraft.Lengths.CARRIED, true, share * (relaxed ? 4.5 : 9));
        }
        if (relaxed) {
            addNeighbours(edges, Regraft.Lengths.RATES, false, share * 2.5);
            addNeighbours(edges, Regraft.Lengths.RATES, true, share * 4);
        }
    }

    private void addNeighbours(ShortEdges edges, Regraft.Lengths rule, boolean keepsAge, double weight) {
        list.add(
                "NNI" + named(rule) + (keepsAge ? ", age kept" : ""),
                "",
                edges.neighbours(rule, keepsAge),
                Reach.ALL,
                weight * model.tips(),
                Operator.Role.NEIGHBOURS);
    }

    private void addGuided(TopologyMoves moves) {
        List<Regraft.Lengths> rules = relaxed
                ? List.of(Regraft.Lengths.CARRIED, Regraft.Lengths.RATES, Regraft.Lengths.PATHS)
                : freeLengths
                        ? List.of(Regraft.Lengths.CARRIED, Regraft.Lengths.CUT)
                        : List.of(Regraft.Lengths.CARRIED);
        for (Regraft.Lengths rule : rules) {
            list.add(
                    "guided SPR" + named(rule),
                    (Move.AtStop) (state, step, random, subtree) -> moves.guided(state, subtree, rule, random),
                    Reach.ALL,
                    (relaxed
                                    ? rule == Regraft.Lengths.CARRIED ? 0.07 : 0.35
                                    : rule == Regraft.Lengths.CARRIED ? 1 : 0.4)
                            * model.tips());
        }
        addKnown(relaxed ? rules.subList(1, rules.size()) : rules);
        // The last rule is the one that keeps the paths between other taxa.
        list.add(
                "guided SPR of a patchy subtree",
                (Move.AtStop) (state, step, random, subtree) ->
                        moves.guidedIfPatchy(state, subtree, rules.get(rules.size() - 1), random),
                Reach.ALL,
                10.0 * model.tips());
    }

    /** Under a relaxed clock, lengths that are carried far seldom fit the ages. */
    private void addKnown(List<Regraft.Lengths> rules) {
        int nodes = list.state.tree.nodes();
        KnownPlaces places = new KnownPlaces(list.guides.efforts().known(), nodes);
        for (Regraft.Lengths rule : rules) {
            addCrossing(
                    "SPR to a known place" + named(rule),
                    (Move.AtStop) (state, step, random, subtree) -> places.regraft(state, subtree, rule, random),
                    TRIES_AT_KNOWN_PLACE * KnownPlaces.TRIES * nodes / rules.size());
        }
    }

    /** The fossils have moves of their own, which molecules cannot see. So the others' tree moves by its paths, past any fossils. */
    private void addBesideFossils(TopologyMoves moves, BitSet sequenced) {
        addNeighbours(new ShortEdges(list.state.tree.nodes(), moves.parsimony), 0.3);
        PathRegrafts paths = new PathRegrafts(list.state, sequenced);
        // Most of these tries do not go ahead, which costs little beside the likelihood of many patterns.
        int patterns = model.partitions().stream()
                .mapToInt(partition -> partition.patterns().count())
                .sum();
        double weight = Math.max(3, Math.min(30, patterns / 60.0)) * model.tips();
        double near = Math.max(12 * model.tips(), weight);
        addCrossing("NNI of paths", paths.crossing(1, false), near);
        addCrossing("NNI of paths, age kept", paths.crossing(1, true), near);
        addCrossing("SPR across two paths", paths.crossing(2, false), weight);
        addCrossing("SPR across two paths, age kept", paths.crossing(2, true), weight / 2);
        BitSet others = (BitSet) sequenced.clone();
        others.or(model.tipTable().backbone());
        list.add(
                "guided SPR of paths",
                (Move.AtStop) (state, step, random, subtree) -> state.tree.leadsTo(subtree, others)
                        ? moves.guided(state, subtree, paths::regraft, random)
                        : Move.SKIP,
                Reach.ALL,
                0.5 * model.tips());
        list.add(
                "guided SPR of a patchy subtree",
                (Move.AtStop) (state, step, random, subtree) -> state.tree.leadsTo(subtree, others)
                        ? moves.guidedIfPatchy(state, subtree, Regraft.Lengths.PATHS, random)
                        : Move.SKIP,
                Reach.ALL,
                4.0 * model.tips());
    }

    private void addCrossing(String kind, Move move, double weight) {
        list.add(kind, "", move, Reach.ALL, weight, Operator.Role.NEIGHBOURS);
    }

    private void addWalks() {
        boolean mayHaveIslands = model.trees().constraint().conjuncts().stream()
                .anyMatch(part -> !(part instanceof Constraint.Clade clade)
                        || (!clade.floating().isEmpty() && !isFloatingFossils(clade)));
        list.add(
                "several SPRs",
                (state, step, random) -> TopologyMoves.walk(state, random),
                Reach.ALL,
                mayHaveIslands || !list.guides.hasSequences() ? model.tips() : 0.25);
    }

    /** Constraints that let the same taxa float leave no islands, as those on a backbone do. */
    private boolean isFloatingFossils(Constraint.Clade clade) {
        BitSet backbone = model.tipTable().backbone();
        return !backbone.isEmpty()
                && !clade.floating().intersects(backbone)
                && clade.floating().cardinality() + backbone.cardinality() == model.tips();
    }
}
