package org.varve.domain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

/** The names by which outputs call the internal nodes of a fixed topology. */
public final class NodeNames {
    private final Map<Integer, List<String>> labels = new HashMap<>();
    private final Map<String, Integer> traceNames = new LinkedHashMap<>();

    private final BitSet named = new BitSet();

    public NodeNames(Chronology chronology) {
        Topology topology = chronology.topology();
        Map<String, Integer> names = new LinkedHashMap<>();
        // A crown keeps its bare name; a stem takes it only if no crown is calibrated under it.
        for (boolean stem : new boolean[] {false, true}) {
            for (Calibration calibration : chronology.calibrations()) {
                if (calibration.stem() == stem) {
                    label(chronology.node(calibration), calibration.label());
                    names.put(
                            names.containsKey(calibration.clade()) ? calibration.label() : calibration.clade(),
                            chronology.node(calibration));
                }
            }
        }
        chronology.clades().forEach((name, taxa) -> {
            Integer node = topology.commonAncestor(taxa);
            label(node, name);
            if (names.putIfAbsent(name, node) != null && !node.equals(names.get(name))) {
                names.put(name + " (crown)", node);
            }
        });
        names.putIfAbsent("root", topology.root());
        List<String> ofRoot = labels.computeIfAbsent(topology.root(), key -> new ArrayList<>());
        if (ofRoot.stream().allMatch(label -> label.endsWith(" (stem)"))) {
            ofRoot.add(0, "root");
        }
        Map<Integer, List<String>> namesOfNode =
                names.keySet().stream().collect(Collectors.groupingBy(name -> requireNonNull(names.get(name))));
        for (int node : topology.preorder(topology.root())) {
            if (!topology.isTip(node)) {
                for (String name : namesOfNode.getOrDefault(node, List.of(spanning(topology, node)))) {
                    traceNames.put(name, node);
                }
                named.set(node, labels.containsKey(node));
                labels.putIfAbsent(node, List.of(spanning(topology, node)));
            }
        }
    }

    private void label(int node, String label) {
        List<String> known = labels.computeIfAbsent(node, key -> new ArrayList<>());
        if (!known.contains(label)) {
            known.add(label);
        }
    }

    /** A name for a node that has none: two tips whose common ancestor it is. */
    public static String spanning(Topology topology, int node) {
        Taxa taxa = topology.taxa();
        return taxa.name(topology.firstTip(topology.left(node))) + "+"
                + taxa.name(topology.firstTip(topology.right(node)));
    }

    /** Whether a node is the root, or has a calibration or a name from the user. */
    public boolean isNamed(int node) {
        return named.get(node);
    }

    /** All of a node's names, with " (stem)" after a stem's. */
    public String label(int node) {
        return String.join("; ", requireNonNull(labels.get(node)));
    }

    /** The nodes that the user named, by each of their labels. */
    public Map<String, Integer> byLabel() {
        Map<String, Integer> nodes = new TreeMap<>();
        named.stream().forEach(node -> requireNonNull(labels.get(node)).forEach(label -> nodes.put(label, node)));
        return nodes;
    }

    /** Every name that a trace has a column for, with its node, from the root down. */
    public Map<String, Integer> traceNames() {
        return Collections.unmodifiableMap(traceNames);
    }
}
