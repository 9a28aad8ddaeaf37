package org.varve.domain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.varve.api.InputException;
import org.varve.api.Location;
import org.varve.api.density.Range;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.RelativeAge;
import org.varve.api.model.Tip;
import org.varve.api.model.TreePrior;
import org.varve.phylo.Topology;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** The bounds that calibrations, tips and an origin state, carried along the tree, across tied nodes and through relative ages. */
public final class AgeBounds {
    /** A calibration, a tip or the origin, and the owner of the age that it bounds. */
    private record Limit(String label, Location location, int owner) {}

    private final int[] owners;
    private final List<List<Integer>> younger = new ArrayList<>();
    private final RelativeOrder relative;
    private final int[] order;
    private final double[] minima;
    private final double[] maxima;

    /** Throws an {@code InputException} that names the calibrations and the relative ages that conflict, if any do. */
    public AgeBounds(Chronology chronology) {
        Topology topology = chronology.topology();

        owners = chronology.owners();
        for (int node = 0; node < topology.nodes(); node++) {
            younger.add(new ArrayList<>());
        }
        for (int node = topology.tips(); node < topology.root(); node++) {
            younger.get(owners[topology.parent(node)]).add(owners[node]);
        }
        relative = new RelativeOrder(chronology, younger);
        order = sortOldestFirst(topology);
        minima = new double[topology.nodes()];
        maxima = new double[topology.nodes()];
        Arrays.fill(maxima, Double.POSITIVE_INFINITY);
        Map<Integer, Limit> minimumFrom = new HashMap<>();
        Map<Integer, Limit> maximumFrom = new HashMap<>();
        for (Calibration calibration : chronology.calibrations()) {
            Range stated = calibration.density().statedBounds();
            int node = owners[chronology.node(calibration)];
            if (stated.max() <= 0) {
                throw calibration
                        .location()
                        .error(
                                "The calibration of " + Spelling.quote(calibration.label()) + " allows no age above 0.",
                                "Ages count back from the present, so give positive ones.");
            }
            if (stated.min() > minima[node]) {
                minima[node] = stated.min();
                minimumFrom.put(node, new Limit(calibration.label(), calibration.location(), node));
            }
            if (stated.max() < maxima[node]) {
                maxima[node] = stated.max();
                maximumFrom.put(node, new Limit(calibration.label(), calibration.location(), node));
            }
        }
        for (Tip tip : chronology.tips().fossils()) {
            int parent = owners[topology.parent(tip.taxon())];
            if (tip.range().min() > minima[parent]) {
                minima[parent] = tip.range().min();
                minimumFrom.put(parent, new Limit(topology.taxa().name(tip.taxon()), tip.location(), parent));
            }
        }
        chronology
                .origin()
                .filter(origin -> origin.max() < maxima[topology.root()])
                .ifPresent(origin -> {
                    maxima[topology.root()] = origin.max();
                    maximumFrom.put(
                            topology.root(), new Limit(TreePrior.ORIGIN, new Location("[priors]", 0), topology.root()));
                });
        for (int i = order.length - 1; i >= 0; i--) {
            int node = order[i];
            for (int child : younger.get(node)) {
                if (minima[child] > minima[node]) {
                    minima[node] = minima[child];
                    minimumFrom.put(node, minimumFrom.get(child));
                }
            }
            if (minima[node] >= maxima[node]) {
                throw conflict(requireNonNull(minimumFrom.get(node)), requireNonNull(maximumFrom.get(node)), node);
            }
        }
    }

    private int[] sortOldestFirst(Topology topology) {
        int[] waiting = new int[topology.nodes()];
        younger.forEach(children -> children.forEach(child -> waiting[child]++));
        List<Integer> sorted = new ArrayList<>();
        if (waiting[topology.root()] == 0) {
            sorted.add(topology.root());
        }
        for (int i = 0; i < sorted.size(); i++) {
            for (int child : younger.get(sorted.get(i))) {
                if (--waiting[child] == 0) {
                    sorted.add(child);
                }
            }
        }
        if (Arrays.stream(waiting).anyMatch(count -> count > 0)) {
            throw new InputException(
                    "The # labels tie a node to one that must be older than it.",
                    "Tie only nodes that can have one age.");
        }
        return sorted.stream().mapToInt(Integer::intValue).toArray();
    }

    private InputException conflict(Limit older, Limit bounding, int node) {
        List<RelativeAge> links = relative.between(node, older.owner()).orElse(List.of());
        if (!links.isEmpty()) {
            return links.get(0)
                    .location()
                    .error(
                            "Two calibrations conflict with " + RelativeOrder.named(links) + ": "
                                    + Spelling.quote(bounding.label()) + " (" + bounding.location()
                                    + ") has a maximum of " + Numbers.rounded(maxima[node], 5)
                                    + ", and would have to be older than " + Spelling.quote(older.label()) + " ("
                                    + older.location() + "), which has a minimum of "
                                    + Numbers.rounded(minima[node], 5) + ".",
                            "Check both fossils' ages, and that each pair has the older clade first.");
        }
        String relation = older.owner() == node ? "the same node's calibration " : "its ancestor ";
        return older.location()
                .error(
                        "Two calibrations conflict: " + Spelling.quote(older.label()) + " has a minimum of "
                                + Numbers.rounded(minima[node], 5) + ", but " + relation
                                + Spelling.quote(bounding.label()) + " ("
                                + bounding.location() + ") has a maximum of " + Numbers.rounded(maxima[node], 5) + ".",
                        "A clade cannot be older than one that contains it. Check both fossils' ages, taxa, and crown or stem.");
    }

    /** The internal nodes that own an age, each before all that must be younger. */
    public int[] oldestFirst() {
        return order.clone();
    }

    /** The owners of the ages directly below a node's. */
    public List<Integer> younger(int owner) {
        return Collections.unmodifiableList(younger.get(owner));
    }

    /** The owners of all the ages that must be below a node's. */
    public BitSet allYounger(int owner) {
        BitSet below = new BitSet();
        for (Deque<Integer> waiting = new ArrayDeque<>(List.of(owner)); !waiting.isEmpty(); ) {
            for (int child : younger.get(waiting.pop())) {
                if (!below.get(child)) {
                    below.set(child);
                    waiting.push(child);
                }
            }
        }
        return below;
    }

    /** From the largest stated minimum at or below a node to the node's own stated maximum. */
    public Range of(int owner) {
        return new Range(minima[owner], maxima[owner]);
    }
}
