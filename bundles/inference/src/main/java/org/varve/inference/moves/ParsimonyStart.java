package org.varve.inference.moves;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntBinaryOperator;
import java.util.random.RandomGenerator;
import org.varve.api.model.Model;
import org.varve.api.sampling.Draw;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.MutableTree;
import org.varve.phylo.ConstraintMatcher;

/**
 * Climbs from a random tree to a parsimonious one for a random part of the sites, at a small share of what that costs on the
 * likelihood. Different parts give different trees wherever the sequences leave doubt.
 */
public final class ParsimonyStart {
    /** The share of the sites that a jackknife usually keeps (Farris et al. 1996). */
    private static final double KEPT = 1 - 1 / Math.E;

    private static final int MOST_ROUNDS = 12;
    private static final int MOST_PLACES_TRIED = 20;

    private final ChainState state;
    private final MutableTree tree;
    private final Parsimony parsimony;
    private final ConstraintMatcher constraint;
    private final int[] branches;

    private ParsimonyStart(ChainState state, RandomGenerator random) {
        this.state = state;
        tree = state.tree;
        Model model = state.model;
        parsimony = new Parsimony(model.partitions(), tree.tips, () -> random.nextDouble() < KEPT);
        constraint = new ConstraintMatcher(model.trees().constraint(), tree.tips, model.isDated());
        branches = new int[tree.nodes()];
    }

    /** A permitted topology with rough lengths, rooted near its midpoint. The state is used up, and its ages mean nothing. */
    public static Draw climb(ChainState state, RandomGenerator random, Runnable proceed) {
        ParsimonyStart start = new ParsimonyStart(state, random);
        boolean improved = true;
        for (int round = 0; improved && round < MOST_ROUNDS; round++) {
            improved = false;
            int first = random.nextInt(state.tree.nodes());
            for (int i = 0; i < state.tree.nodes(); i++) {
                proceed.run();
                improved |= start.improve((first + i) % state.tree.nodes());
            }
        }
        start.measure();
        start.root();
        return state.draw(0, 0, 0);
    }

    private boolean improve(int subtree) {
        if (subtree == tree.root()) {
            return false;
        }
        Insertions insertions = parsimony.of(tree, subtree);
        int node = tree.parent[subtree];
        int sibling = tree.sibling(subtree);
        return Arrays.stream(branches, 0, insertions.around(sibling, tree.nodes(), branches))
                .filter(target -> insertions.cost(target) < insertions.cost(sibling))
                .boxed()
                .sorted(Comparator.comparingInt(insertions::cost).thenComparing(Comparator.naturalOrder()))
                .limit(MOST_PLACES_TRIED)
                .anyMatch(target -> isPermitted(() -> {
                    tree.replace(node, sibling);
                    tree.replace(target, node);
                    tree.adopt(node, subtree, target);
                }));
    }

    /** Makes an edit, and takes it back unless the constraints allow it. */
    private boolean isPermitted(Runnable edit) {
        state.journal.commit();
        edit.run();
        tree.reorder();
        boolean permitted =
                constraint.matches(tree.parent, tree.order) && state.placement.follow(state.ages, state.changes);
        if (!permitted) {
            state.journal.rollBack(0);
        }
        return permitted;
    }

    private void measure() {
        double sites = KEPT
                * state.model.partitions().stream()
                        .mapToLong(partition -> partition.patterns().sites())
                        .sum();
        for (int branch = 0; branch < branches.length; branch++) {
            if (branch != tree.root()) {

                double changes = (parsimony.of(tree, branch).cost(tree.sibling(branch)) + 0.5)
                        / (tree.parent[branch] == tree.root() ? 2 : 1);
                for (double[] logLengths : state.logLengths) {
                    logLengths[branch] = Math.log(changes / sites);
                }
            }
        }
    }

    /** The root goes toward the farthest tip while the midpoint lies beyond its child. */
    private void root() {
        double[] depths = new double[branches.length];
        IntBinaryOperator deeper = (first, second) -> depths[first] > depths[second] ? first : second;
        for (int shifts = 0; shifts < tree.tips; shifts++) {
            for (int node : tree.order) {
                depths[node] = state.length(0, node)
                        + (tree.isTip(node) ? 0 : Math.max(depths[tree.left[node]], depths[tree.right[node]]));
            }
            int child = deeper.applyAsInt(tree.left[tree.root()], tree.right[tree.root()]);
            if (tree.isTip(child)
                    || depths[child] - depths[tree.sibling(child)] < 2 * state.length(0, child)
                    || !isPermitted(() -> Rooting.shift(
                            state,
                            deeper.applyAsInt(tree.left[child], tree.right[child]),
                            state.logLengths.length,
                            () -> 0.5))) {
                return;
            }
        }
    }
}
