package org.varve.api.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.density.Density;
import org.varve.api.density.Range;
import org.varve.phylo.PermittedTrees;
import org.varve.phylo.Topology;

/** The prior on a tree's branches, whatever its topology. */
public sealed interface Branches {
    /** Unrooted, with the same density on every length. */
    record Independent(Density density, String text) implements Branches {}

    /**
     * Unrooted, with a gamma density on the tree's length and a Dirichlet on the branches' shares (Rannala et al. 2012).
     *
     * @param ratio an internal branch's concentration over a tip's
     */
    record GammaDirichlet(double shape, double rate, double concentration, double ratio, String text)
            implements Branches {}

    /**
     * Rooted, with ages.
     *
     * @param example the prior on one permitted topology
     * @param calibrated the node of each of its calibrations
     * @param clocks null when there are no sequences
     */
    record Dated(
            Chronology example,
            List<Ancestor> calibrated,
            @Nullable Clocks clocks) implements Branches {
        /** The prior on another permitted topology. */
        public Chronology on(Topology topology) {
            List<Calibration> placed = new ArrayList<>();
            for (Calibration one : example.calibrations()) {
                Ancestor node = calibrated.get(placed.size());
                placed.add(new Calibration(
                        one.clade(),
                        topology.commonAncestor(node.taxa()),
                        node.in(topology),
                        one.density(),
                        one.expression(),
                        one.bounds(),
                        one.fossils()));
            }
            return new Chronology(
                    topology, example.owners(), placed, Map.of(), example.treePrior(), example.parameters());
        }

        /** What the calibrations ask of a topology. */
        public List<PermittedTrees.Bound> bounds() {
            return IntStream.range(0, calibrated.size())
                    .mapToObj(i -> {
                        Range stated = example.calibrations().get(i).density().statedBounds();
                        return new PermittedTrees.Bound(
                                calibrated.get(i).taxa(), calibrated.get(i).stem(), stated.min(), stated.max());
                    })
                    .toList();
        }
    }
}
