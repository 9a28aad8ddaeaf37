package org.varve.inference.state;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.api.model.RelativeAge;

/** The nodes of a chain's tree that the calibrations date, and those that share an age. */
public final class Placement {
    /** The node of each calibration, then each tied node, and then the older and the younger node of each relative age. */
    public final int[] nodes;

    /** Where the relative ages begin among the {@link #nodes}. */
    public final int firstRelative;

    /** For each node, the one whose age it has: itself unless it is tied. */
    public final int[] owners;

    /** The tied nodes form rings: each leads to the next with its age, and any other node to itself. */
    public final int[] nextTied;

    /** For each node its first calibration, and for each calibration the next on that node; or -1. */
    public final int[] firstCalibration;

    public final int[] nextCalibration;
    private final List<List<Ancestor>> ties;
    private final int[][] taxa;
    private final boolean[] stems;
    private final MutableTree tree;
    private final Journal journal;
    private final int[] ranks;

    /** Whether {@link #follow} needs the tree's order. It does not if every node is the root. */
    public final boolean needsOrder;

    /** The owners of the calibrated ages. */
    public BitSet calibratedOwners() {
        BitSet calibrated = new BitSet();
        Arrays.stream(nodes, 0, nextCalibration.length).forEach(node -> calibrated.set(owners[node]));
        return calibrated;
    }

    /** An owner and the nodes that have its age. */
    public int[] tiedTo(int owner) {
        return IntStream.concat(
                        IntStream.of(owner),
                        IntStream.iterate(nextTied[owner], node -> node != owner, node -> nextTied[node]))
                .toArray();
    }

    Placement(Model model, MutableTree tree, Journal journal) {
        this.tree = tree;
        this.journal = journal;
        ties = model.isDated() ? model.chronology().ties() : List.of();
        List<RelativeAge> relative = model.isDated() ? model.chronology().relativeAges() : List.of();
        List<Ancestor> all = Stream.of(
                        model.calibrations().stream().map(Calibration::ancestor),
                        ties.stream().flatMap(List::stream),
                        relative.stream()
                                .flatMap(pair -> Stream.of(
                                        pair.older().ancestor(), pair.younger().ancestor())))
                .flatMap(some -> some)
                .toList();
        firstRelative = all.size() - 2 * relative.size();
        taxa = all.stream().map(node -> node.taxa().stream().toArray()).toArray(int[][]::new);
        stems = new boolean[taxa.length];
        IntStream.range(0, stems.length).forEach(k -> stems[k] = all.get(k).stem());
        nodes = new int[taxa.length];
        nextCalibration = new int[model.calibrations().size()];
        owners = new int[tree.nodes()];
        nextTied = new int[owners.length];
        firstCalibration = new int[owners.length];
        ranks = new int[owners.length];
        needsOrder = all.stream().anyMatch(node -> node.stem() || !node.isAlwaysRoot(tree.tips));
    }

    /** Places everything anew. False if a calibration is on the stem of the root. */
    boolean reset() {
        rank();
        Arrays.setAll(nodes, this::find);
        Arrays.setAll(owners, node -> node);
        Arrays.setAll(nextTied, node -> node);
        int first = nextCalibration.length;
        for (List<Ancestor> tie : ties) {
            int[] tied =
                    Arrays.stream(nodes, first, first + tie.size()).sorted().toArray();
            for (int i = 0; i < tied.length; i++) {
                owners[tied[i]] = tied[tied.length - 1];
                nextTied[tied[i]] = tied[(i + 1) % tied.length];
            }
            first += tied.length;
        }
        return link() && Arrays.stream(nodes).allMatch(node -> node >= 0);
    }

    /** Follows a change of topology, and notes the nodes that gain or lose a calibration. False if it breaks a tie, or leaves a stem without a node. */
    public boolean follow(double[] ages, Changes changes) {
        if (nodes.length == 0) {
            return true;
        }
        rank();
        boolean moved = false;
        for (int k = 0; k < nodes.length; k++) {
            int node = find(k);
            if (node < 0
                    || (k >= nextCalibration.length
                            && k < firstRelative
                            && (node != nodes[k] || ages[node] != ages[owners[node]]))) {
                return false;
            }
            if (node != nodes[k]) {
                changes.nodes.add(node);
                changes.nodes.add(nodes[k]);
                journal.set(nodes, k, node);
                moved = true;
            }
        }
        return !moved || link();
    }

    private boolean link() {
        for (int node = 0; node < firstCalibration.length; node++) {
            journal.set(firstCalibration, node, -1);
        }
        for (int k = 0; k < nextCalibration.length; k++) {
            if (nodes[k] < 0) {
                return false;
            }
            journal.set(nextCalibration, k, firstCalibration[nodes[k]]);
            journal.set(firstCalibration, nodes[k], k);
        }
        return true;
    }

    private void rank() {
        for (int i = 0; needsOrder && i < ranks.length; i++) {
            ranks[tree.order[i]] = i;
        }
    }

    /** The common ancestor of some tips is that of the first and the last of them in depth-first order. */
    private int find(int k) {
        if (!needsOrder) {
            return tree.root();
        }
        int first = ranks.length;
        int last = 0;
        for (int taxon : taxa[k]) {
            first = Math.min(first, ranks[taxon]);
            last = Math.max(last, ranks[taxon]);
        }
        int crown = tree.order[first];
        while (ranks[crown] < last) {
            crown = tree.parent[crown];
        }
        return stems[k] ? tree.parent[crown] : crown;
    }
}
