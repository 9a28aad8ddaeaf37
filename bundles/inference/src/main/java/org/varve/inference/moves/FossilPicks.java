package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import org.varve.api.model.Model;
import org.varve.api.model.Tip;
import org.varve.api.model.Tips;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;

/** The fossils and subtrees that {@link FossilMoves} take: those of a chain's own tree or, if {@code hanging}, those without characters in its whole tree. */
final class FossilPicks {
    /** A pick by rejection gives up after so many tries. */
    static final int MOST_TRIES = 24;

    /** A subtree is a tip, or with this probability at each step its parent. */
    private static final double CLIMBING = 0.3;

    private static final double FEW = 8;

    final boolean hanging;

    /** The tips outside the backbone, all the fossils, and one of each site whose age is uncertain. */
    final int[] loose;

    final int[] fossils;

    final int[] uncertain;

    /** The fossils that {@link FossilMoves#flip} takes: those that {@link FossilMoves#sprout} does not, and in the core all. */
    final int[] flipping;

    final BitSet backbone;

    /** The loose tips, from the one that may be oldest down. */
    private final int[] byAge;

    /** The whole tree's backbone is the core, whose fossils and sites the core's moves serve. */
    FossilPicks(ChainState core, boolean hanging) {
        this.hanging = hanging;
        Model model = of(core).model;
        Tips tips = model.tipTable();
        backbone = tips.backbone();
        IntPredicate own = tip -> !(hanging && backbone.get(tip));
        loose = tips.rows().stream()
                .mapToInt(Tip::taxon)
                .filter(tip -> !backbone.get(tip))
                .toArray();
        byAge = tips.rows().stream()
                .filter(tip -> !backbone.get(tip.taxon()))
                .sorted(Comparator.comparingDouble(tip -> -tip.range().max()))
                .mapToInt(Tip::taxon)
                .toArray();
        fossils = tips.fossils().stream().mapToInt(Tip::taxon).toArray();
        uncertain = tips.sites().stream()
                .filter(site -> !site.get(0).range().isPoint()
                        && site.stream().mapToInt(Tip::taxon).allMatch(own))
                .mapToInt(site -> site.get(0).taxon())
                .toArray();
        flipping = Arrays.stream(fossils)
                .filter(tip -> !hanging || backbone.get(tip))
                .toArray();
    }

    ChainState of(ChainState core) {
        return hanging ? requireNonNull(core.whole).state : core;
    }

    static int any(int[] some, RandomGenerator random) {
        return some[random.nextInt(some.length)];
    }

    /**
     * The oldest fossils decide which node is the root, and how old the deep splits can be. So a share of the tries goes by
     * the inverse of a fossil's rank in age: half, or among many without characters as much as a few of them get.
     */
    int anyLoose(RandomGenerator random) {
        return random.nextDouble() >= Math.min(0.5, hanging ? FEW / loose.length : 1)
                ? any(loose, random)
                : byAge[Math.min(byAge.length, (int) Math.pow(byAge.length + 1, random.nextDouble())) - 1];
    }

    /** A {@link #subtree} from a tip that is no ancestor, for the moves that keep which are. Most fossils may be, and would waste the try. */
    int sideBranch(ChainState core, RandomGenerator random) {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            int tip = anyLoose(random);
            if (!of(core).tips.isAncestor(tip)) {
                return around(core, tip, random);
            }
        }
        return -1;
    }

    /** A mobile subtree without a taxon of the backbone, or -1. Its probability depends on nothing outside it. */
    int subtree(ChainState core, RandomGenerator random) {
        return around(core, anyLoose(random), random);
    }

    private int around(ChainState core, int tip, RandomGenerator random) {
        ChainState state = of(core);
        int node = tip;
        while (random.nextDouble() < CLIMBING) {
            if (node == state.tree.root() || !isLoose(core, state.tree.sibling(node))) {
                return -1;
            }
            node = state.tree.parent[node];
        }
        return Reattachment.isMobile(state, node) ? node : -1;
    }

    boolean isLoose(ChainState core, int node) {
        if (hanging) {
            return requireNonNull(core.whole).hangs(node);
        }
        MutableTree tree = core.tree;
        return backbone.isEmpty()
                || (tree.isTip(node)
                        ? !backbone.get(node)
                        : isLoose(core, tree.left[node]) && isLoose(core, tree.right[node]));
    }
}
