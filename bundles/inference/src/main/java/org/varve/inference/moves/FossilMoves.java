package org.varve.inference.moves;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.random.RandomGenerator;
import org.varve.api.model.Model;
import org.varve.api.model.Tip;
import org.varve.api.model.TreePrior;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Derived;
import org.varve.inference.state.MutableTree;

/**
 * Moves of fossils. Each costs a few steps, however large the tree. See "Moving fossils" in docs/methods.md.
 */
final class FossilMoves {
    private static final double LOG_2 = Math.log(2);

    /** A hop's mean height, in waiting times between the process's events. */
    private static final double HOP = 3;

    final FossilPicks picks;

    /** By tip, the range of its age. */
    private final double[] widths;

    private final double[] youngest;

    private final Derived<List<TreePrior.Epoch>> epochs;

    FossilMoves(ChainState core, FossilPicks picks) {
        this.picks = picks;
        Model model = picks.of(core).model;
        epochs = new Derived<>(
                core.space.valuesOf(model.chronology().parameters(), 0),
                model.chronology().treePrior()::epochs);
        widths = new double[model.tips()];
        youngest = new double[model.tips()];
        for (Tip tip : model.tipTable().fossils()) {
            widths[tip.taxon()] = tip.range().width();
            youngest[tip.taxon()] = tip.range().min();
        }
    }

    private double put(ChainState core, int subtree, int target, double age, boolean ancestor, RandomGenerator random) {
        return put(core, subtree, ancestor ? age : picks.of(core).ages[subtree], target, age, ancestor, random);
    }

    private double put(
            ChainState core,
            int subtree,
            double ownAge,
            int target,
            double age,
            boolean ancestor,
            RandomGenerator random) {
        double logRatio = Reattachment.apply(picks.of(core), subtree, ownAge, target, age, ancestor, random);
        if (picks.hanging && logRatio > Move.REJECT && picks.isLoose(core, subtree)) {
            requireNonNull(core.whole).rehang(subtree);
        }
        return logRatio;
    }

    /** A step in the age of a fossil or a site, in units of its range. */
    double age(ChainState core, double step, RandomGenerator random) {
        ChainState state = picks.of(core);
        int tip = FossilPicks.any(picks.uncertain, random);
        double age = state.ages[tip] + step * widths[tip];
        state.setTipAge(tip, age);
        return age > 0 && state.deriveDurations(false) ? 0 : Move.REJECT;
    }

    /** A tip becomes an ancestor of its sibling, or an ancestor a tip that parts from its lineage higher up. */
    double flip(ChainState core, RandomGenerator random) {
        ChainState state = picks.of(core);
        int tip = FossilPicks.any(picks.flipping, random);
        int sibling = state.tree.sibling(tip);
        // In the whole tree, a fossil of the core may be the ancestor of hanging ones alone.
        if (!Reattachment.isMobile(state, tip)
                || !Reattachment.mayPrecede(state, tip, sibling)
                || (picks.hanging && !picks.isLoose(core, sibling))) {
            return Move.SKIP;
        }
        if (state.tips.isAncestor(tip)) {
            double age = Reattachment.drawAge(state, tip, sibling, random);
            return -Reattachment.logAgeDensity(state, tip, sibling, age) + put(core, tip, sibling, age, false, random);
        }
        return Reattachment.logAgeDensity(state, tip, sibling, state.ages[state.tree.parent[tip]])
                + put(core, tip, sibling, state.ages[tip], true, random);
    }

    /**
     * The same past any nodes, at a height that is exponential with the rate λ + μ + ψ. Half of the tries are of ancestors and half
     * of tips, however few those are.
     */
    double sprout(ChainState core, RandomGenerator random) {
        ChainState state = picks.of(core);
        boolean ancestor = random.nextBoolean();
        int alike = ancestor ? state.tips.ancestorCount() : picks.fossils.length - state.tips.ancestorCount();
        int tip = FossilPicks.any(picks.fossils, random);
        while (alike > 0 && state.tips.isAncestor(tip) != ancestor) {
            tip = FossilPicks.any(picks.fossils, random);
        }
        if (alike == 0 || picks.backbone.get(tip) || !Reattachment.isMobile(state, tip)) {
            return Move.SKIP;
        }
        double age = state.ages[tip];
        double rate = eventRate(core, age);
        double choices = alike / (picks.fossils.length - alike + 1.0);
        if (!ancestor) {
            return Math.log(choices * rate) - rate * state.duration(tip) + walk(core, tip, age, true, random);
        }
        double height = random.nextExponential();
        return Math.log(choices / rate) + height + walk(core, tip, age + height / rate, false, random);
    }

    /** λ + μ + ψ: a side branch seldom lasts many times its inverse. */
    private double eventRate(ChainState core, double age) {
        double rate = 0;
        for (TreePrior.Epoch epoch : epochs.of(core.values)) {
            rate = epoch.from() <= age ? epoch.speciation() + epoch.extinction() + epoch.fossilSampling() : rate;
        }
        return rate;
    }

    /** To a lineage at the same age that is close by: up for a random time, and down again. */
    double hop(ChainState core, RandomGenerator random) {
        ChainState state = picks.of(core);
        int subtree = picks.subtree(core, random);
        if (subtree < 0) {
            return Move.SKIP;
        }
        double age = state.ages[state.tree.parent[subtree]];
        double apex = age + HOP * random.nextExponential() / eventRate(core, age);
        return walk(core, subtree, apex, age, state.tips.isAncestor(subtree), random);
    }

    /** A subtree's parent takes a step in the log of its height above the subtree. */
    double slide(ChainState core, double step, RandomGenerator random) {
        ChainState state = picks.of(core);
        int subtree = picks.sideBranch(core, random);
        if (subtree < 0) {
            return Move.SKIP;
        }
        return step
                + walk(core, subtree, state.ages[subtree] + state.duration(subtree) * Math.exp(step), false, random);
    }

    /** A sampled ancestor takes a step in its age, past any nodes. */
    double drift(ChainState core, double step, RandomGenerator random) {
        ChainState state = picks.of(core);
        int tip = FossilPicks.any(picks.uncertain, random);
        if (!state.tips.isAncestor(tip) || sharesAge(core, tip) || picks.backbone.get(tip)) {
            return Move.SKIP;
        }
        double age = state.ages[tip] + step * widths[tip];
        return age > 0 ? walk(core, tip, age, true, random) : Move.REJECT;
    }

    private boolean sharesAge(ChainState core, int tip) {
        return picks.of(core).tips.sharesAge(tip)
                || (!picks.hanging && core.whole != null && core.whole.sharesAge(tip));
    }

    /**
     * A fossil takes any age in its range, as an ancestor or as a tip at an exponential height. Where ranges overlap, either of two fossils
     * may be the other's ancestor, and small steps of one age or one place lead from neither order to the other.
     */
    double redate(ChainState core, RandomGenerator random) {
        ChainState state = picks.of(core);
        int tip = picks.anyLoose(random);
        double own = youngest[tip] + widths[tip] * random.nextDouble();
        double place = (state.ages[tip] - youngest[tip]) / widths[tip];
        // A soft bound lets an age out of its range, from where this move has no way back.
        if (!(place >= 0 && place <= 1 && own > 0 && Double.isFinite(own))
                || sharesAge(core, tip)
                || !Reattachment.isMobile(state, tip)) {
            return Move.SKIP;
        }
        boolean ancestor = random.nextBoolean();
        double age = ancestor ? own : own + random.nextExponential() / eventRate(core, own);
        double before = state.ages[state.tree.parent[tip]];
        double logRatio = (state.tips.isAncestor(tip) ? 0 : logHeightDensity(core, state.ages[tip], before))
                - (ancestor ? 0 : logHeightDensity(core, own, age));
        double higher = Math.max(before, age);
        double apex = random.nextBoolean() ? age : higher + random.nextExponential() / eventRate(core, higher);
        return logRatio + walk(core, tip, own, apex, age, ancestor, random);
    }

    private double logHeightDensity(ChainState core, double tip, double parent) {
        double rate = eventRate(core, tip);
        return Math.log(rate) - rate * (parent - tip);
    }

    /** Takes a subtree's parent to an age: up its lineage, or down by a random side of each split, which has the ratio 2. */
    private double walk(ChainState core, int subtree, double age, boolean ancestor, RandomGenerator random) {
        return walk(core, subtree, age, age, ancestor, random);
    }

    /** The same by way of an older age. */
    private double walk(
            ChainState core, int subtree, double apex, double age, boolean ancestor, RandomGenerator random) {
        return walk(core, subtree, ancestor ? age : picks.of(core).ages[subtree], apex, age, ancestor, random);
    }

    private double walk(
            ChainState core,
            int subtree,
            double ownAge,
            double apex,
            double age,
            boolean ancestor,
            RandomGenerator random) {
        ChainState state = picks.of(core);
        MutableTree tree = state.tree;
        int target = tree.sibling(subtree);
        int splits = 0;
        for (int above = tree.parent[tree.parent[subtree]];
                above >= 0 && state.ages[above] < apex;
                above = tree.parent[above]) {
            target = above;
            splits -= state.tips.isPinned(above) ? 0 : 1;
        }
        while (state.ages[target] > age) {
            if (tree.isTip(target)) {
                return Move.REJECT;
            }
            if (target == tree.parent[subtree]) {
                // The subtree's own node is no split of the tree that it walks on.
                target = tree.sibling(subtree);
                continue;
            }
            boolean pinned = state.tips.isPinned(target);
            splits += pinned ? 0 : 1;
            target = pinned || random.nextBoolean() ? state.tips.firstLineage(target) : tree.right[target];
        }
        if (apex > age && (target == tree.parent[subtree] || target == tree.sibling(subtree))) {
            return Move.SKIP;
        }
        return splits * LOG_2 + put(core, subtree, ownAge, target, age, ancestor, random);
    }

    /** To a random one of the other lineages at the same age, among which the tree prior has no preference. */
    double exchange(ChainState core, RandomGenerator random) {
        ChainState state = picks.of(core);
        int subtree = picks.subtree(core, random);
        if (subtree < 0) {
            return Move.SKIP;
        }
        int[] parent = state.tree.parent;
        double age = state.ages[parent[subtree]];
        for (int tries = 0; tries < FossilPicks.MOST_TRIES; tries++) {
            int target = random.nextInt(parent.length);
            if (state.ages[target] < age
                    && parent[target] >= 0
                    && state.ages[parent[target]] > age
                    && (!picks.hanging
                            || !state.tree.isTip(subtree)
                            || requireNonNull(core.whole).allows(subtree, target))) {
                return put(core, subtree, target, age, state.tips.isAncestor(subtree), random);
            }
        }
        return Move.SKIP;
    }

    /**
     * A hanging subtree passes the next split above or below it, and the two nodes trade ages. So the root can change, or the node
     * that a calibration dates, while its age stays.
     */
    double trade(ChainState core, RandomGenerator random) {
        ChainState state = picks.of(core);
        MutableTree tree = state.tree;
        int subtree = picks.sideBranch(core, random);
        if (subtree < 0) {
            return Move.SKIP;
        }
        int node = tree.parent[subtree];
        boolean down = random.nextBoolean();
        int other = down ? tree.sibling(subtree) : tree.parent[node];
        if (other < 0 || tree.isTip(other) || state.tips.isPinned(other)) {
            return Move.SKIP;
        }
        double age = state.ages[other];
        requireNonNull(core.whole).setAge(other, state.ages[node]);
        double logRatio = put(
                core,
                subtree,
                down ? (random.nextBoolean() ? tree.left : tree.right)[other] : other,
                age,
                false,
                random);
        return core.deriveDurations(false) ? logRatio + (down ? LOG_2 : -LOG_2) : Move.REJECT;
    }
}
