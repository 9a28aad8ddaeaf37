package org.varve.checkpoints;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.domain.CladeNames;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.text.Spelling;

/** Finds the checkpoints in the trees of one candidate, whose topologies may differ. */
final class CheckpointNodes {
    private final List<Checkpoint> checkpoints;
    private final String candidate;
    private final Map<String, List<String>> namedClades;
    private final List<String> fossils;
    private final int[] notMonophyletic;
    private List<List<String>> members = List.of();
    private int trees;

    /** {@code namedClades} gives the taxa below the nodes that the candidate names, by label. */
    CheckpointNodes(List<Checkpoint> checkpoints, String candidate, Map<String, List<String>> namedClades) {
        this(checkpoints, candidate, namedClades, List.of());
    }

    /** The same with fossil tips, which may attach anywhere. So they neither break a clade nor end its stem. */
    CheckpointNodes(
            List<Checkpoint> checkpoints,
            String candidate,
            Map<String, List<String>> namedClades,
            List<String> fossils) {
        this.fossils = fossils;
        this.checkpoints = checkpoints;
        this.candidate = candidate;
        this.namedClades = new HashMap<>(namedClades);
        notMonophyletic = new int[checkpoints.size()];
    }

    /** Each checkpoint's node in the tree's resolution. */
    int[] find(Tree tree, Tree.Resolution resolution) {
        Topology topology = resolution.topology();
        if (trees++ == 0) {
            IntStream.range(0, tree.nodes().size())
                    .filter(i -> !tree.nodes().get(i).label().isEmpty())
                    .forEach(i -> namedClades.putIfAbsent(
                            tree.nodes().get(i).label(),
                            topology.taxa().names(topology.clade(resolution.nodeOf()[i]))));
            members = checkpoints.stream()
                    .map(checkpoint -> checkpoint.location().blame(() -> members(checkpoint, topology.taxa())))
                    .toList();
        }
        BitSet floating = topology.taxa().among(fossils);
        int[] nodes = new int[checkpoints.size()];
        for (int k = 0; k < nodes.length; k++) {
            Checkpoint checkpoint = checkpoints.get(k);
            BitSet tips = new BitSet();
            for (String name : members.get(k)) {
                if (topology.taxa().indexOf(name) < 0) {
                    throw new Location(candidate, tree.nodes().get(0).line())
                            .error(
                                    "This tree lacks " + Spelling.quote(name) + ", which the first one has.",
                                    "Give trees on one set of taxa.");
                }
                tips.set(topology.taxa().indexOf(name));
            }
            int crown = topology.commonAncestor(tips);
            BitSet others = topology.clade(crown);
            others.andNot(tips);
            others.andNot(floating);
            notMonophyletic[k] += checkpoint.wholeClade() && !others.isEmpty() ? 1 : 0;
            boolean climbs = checkpoint.stem() && !isNamedItself(checkpoint);
            while (climbs && crown != topology.root() && isAmong(topology, sibling(topology, crown), floating)) {
                crown = topology.parent(crown);
            }
            if (climbs ? crown == topology.root() : topology.isTip(crown)) {
                throw checkpoint
                        .location()
                        .error(
                                "In " + candidate + ", the checkpoint " + Spelling.quote(checkpoint.label()) + " is on "
                                        + (climbs ? "the stem of the whole tree" : "the crown of one taxon")
                                        + ", which has no age.",
                                "Write '" + (climbs ? "crown" : "stem") + "' under node, or leave it out.");
            }
            nodes[k] = climbs ? topology.parent(crown) : crown;
        }
        return nodes;
    }

    private static int sibling(Topology topology, int node) {
        int parent = topology.parent(node);
        return topology.left(parent) + topology.right(parent) - node;
    }

    private static boolean isAmong(Topology topology, int node, BitSet taxa) {
        return topology.clade(node).stream().allMatch(taxa::get);
    }

    /** A run names a stem's node after the clade below it. */
    private boolean isNamedItself(Checkpoint checkpoint) {
        return checkpoint.taxa().isEmpty() && namedClades.containsKey(checkpoint.label());
    }

    private List<String> members(Checkpoint checkpoint, Taxa taxa) {
        String owner = "The checkpoint " + Spelling.quote(checkpoint.clade());
        if (!checkpoint.taxa().isEmpty()) {
            return taxa.names(new CladeNames(taxa, candidate).resolve(checkpoint.taxa(), owner));
        }
        List<String> named = namedClades.get(isNamedItself(checkpoint) ? checkpoint.label() : checkpoint.clade());
        if (named == null && !checkpoint.clade().equalsIgnoreCase("root")) {
            throw new InputException(
                    owner + " names no taxa, and " + candidate + " has no node of that name.",
                    "Fill its taxa or mrca column.");
        }
        return named == null ? taxa.names() : named;
    }

    void reportPolyphyly(Job job) {
        for (int k = 0; k < notMonophyletic.length; k++) {
            if (notMonophyletic[k] > 0) {
                job.notice("The taxa of " + Spelling.quote(checkpoints.get(k).clade()) + " are no clade in "
                        + notMonophyletic[k] + " of the " + trees + " trees of " + candidate
                        + ", where their common ancestor is scored.");
            }
        }
    }
}
