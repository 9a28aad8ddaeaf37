package org.varve.likelihood.vector;

import static org.varve.likelihood.vector.SitePaths.NO_DATA;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.SplittableRandom;
import org.varve.likelihood.arithmetic.VectorMath;

/**
 * Draws the histories of one component's sites from the root down, and counts them by path (Nielsen 2002). Above its own
 * root a site is on no path, and carries the complement of the one through that root.
 */
final class Descent {
    /** In a larger group, logarithms find the next site that changes. */
    private static final int MOST_BY_INVERSION = 24;

    /** The partials of every step, and the component in their rows that counts. */
    record Pruned(SitePaths.Traced traced, StateLanes lanes, Partial[] partials, int component, double[] lengths) {

        int entry(int step) {
            return partials[step].at + component * lanes.states;
        }
    }

    private final Bridge bridge = new Bridge();
    private final Deque<SiteGroups> waiting = new ArrayDeque<>();
    private final Deque<SiteGroups> idle = new ArrayDeque<>();

    /** Draws so many sites of each of the root's classes. */
    void draw(Pruned pruned, JumpChain chain, double rate, int[] sites, Tally tally) {
        PrunedTree tree = pruned.traced.tree();
        if (tree.root() == 0) {
            return;
        }
        waiting.clear();
        Walk walk = new Walk(pruned, chain, tally);
        walk.enter(tree.root());
        walk.start(sites);
        for (int step = tree.root() - 1; step >= 0; step--) {
            SiteGroups groups = waiting.pop();
            walk.enter(step);
            walk.cross(step, groups, rate * pruned.lengths[step]);
            idle.push(groups);
        }
    }

    private final class Walk {
        private final Pruned pruned;
        private final SitePaths.Traced traced;
        private final JumpChain chain;
        private final SplittableRandom random;
        private final int[] counts;
        private final double[] hazards;
        private final int size;

        /** Of the present branch, as far as they are known: the probability that each state stays, and that of no event. */
        private final double[] decays;

        // The present step's children.
        private boolean tip;
        private double[] lefts = {};
        private double[] rights = {};
        private int left;
        private int right;
        private int[] leftPaths = {};
        private int[] rightPaths = {};
        private SiteGroups leftGroups;
        private SiteGroups rightGroups;

        Walk(Pruned pruned, JumpChain chain, Tally tally) {
            this.pruned = pruned;
            this.chain = chain;
            traced = pruned.traced;
            random = tally.random;
            counts = tally.counts;
            hazards = tally.hazards;
            size = pruned.lanes.size;
            decays = new double[chain.states + 1];
            leftGroups = new SiteGroups();
            rightGroups = leftGroups;
        }

        void enter(int step) {
            tip = traced.tree().isTip(step);
            if (tip) {
                return;
            }
            int first = traced.tree().left[step];
            int second = traced.tree().right[step];
            lefts = pruned.partials[first].array;
            rights = pruned.partials[second].array;
            left = pruned.entry(first);
            right = pruned.entry(second);
            leftPaths = traced.below()[first];
            rightPaths = traced.below()[second];
            leftGroups = emptyGroups(leftPaths.length);
            rightGroups = emptyGroups(rightPaths.length);
            // The later step is crossed first.
            waiting.push(first < second ? leftGroups : rightGroups);
            waiting.push(first < second ? rightGroups : leftGroups);
        }

        private SiteGroups emptyGroups(int classes) {
            SiteGroups groups = idle.isEmpty() ? new SiteGroups() : idle.pop();
            groups.clear(classes, chain.states);
            return groups;
        }

        /** Draws each site's state at the root. */
        void start(int[] sites) {
            int[] pairs = traced.pairs()[traced.tree().root()];
            for (int c = 0; c < sites.length; c++) {
                if (sites[c] > 0 && traced.throughRoot()[c] != NO_DATA) {
                    writeFoot(pairs[c]);
                    for (int site = 0; site < sites[c]; site++) {
                        handDown(
                                pairs[c],
                                bridge.drawEnd(chain.frequencies, chain.states, random),
                                ~traced.throughRoot()[c],
                                1);
                    }
                }
            }
        }

        private double foot(int pair, int state) {
            return tip
                    ? (traced.alphabet().stateSet(pair >>> 16) >> state) & 1
                    : lefts[left + (pair >>> 16) * size + state] * rights[right + (pair & 0xFFFF) * size + state];
        }

        private void writeFoot(int pair) {
            int set = tip ? traced.alphabet().stateSet(pair >>> 16) : 0;
            bridge.onlyState = Integer.bitCount(set) == 1 ? Integer.numberOfTrailingZeros(set) : -1;
            for (int state = 0, end = bridge.onlyState < 0 ? chain.states : 0; state < end; state++) {
                bridge.foot[state] = foot(pair, state);
            }
        }

        /** Passes sites from the foot of the present branch to the children that have data. */
        private void handDown(int pair, int state, int path, int sites) {
            int first = leftPaths[pair >>> 16];
            int second = rightPaths[pair & 0xFFFF];
            if ((first | second) >= 0) {
                leftGroups.add(pair >>> 16, state, path < 0 ? ~path : first, sites);
                rightGroups.add(pair & 0xFFFF, state, path < 0 ? ~path : second, sites);
            } else if (first >= 0) {
                leftGroups.add(pair >>> 16, state, path, sites);
            } else {
                rightGroups.add(pair & 0xFFFF, state, path, sites);
            }
        }

        private double decay(int index, double hazard) {
            if (decays[index] < 0) {
                decays[index] = Math.exp(-hazard);
            }
            return decays[index];
        }

        void cross(int step, SiteGroups groups, double distance) {
            Arrays.fill(decays, -1);
            int[] pairs = traced.pairs()[step];
            Partial own = pruned.partials[step];
            double[] tops = own.array;
            int top = pruned.entry(step);
            for (int group = 0; group < groups.count; group++) {
                int c = groups.classOf(group);
                int state = groups.state(group);
                int path = groups.path(group);
                int sites = groups.sites(group);
                double hazard = chain.leaving[state] * distance;
                double whole = tops[top + c * size + state];
                if (own.rescaled) {
                    whole *= VectorMath.twoTo(own.shift(c, pruned.component));
                }
                double unchanged = decay(state, hazard) * foot(pairs[c], state);
                // No site changes with the probability (1 - p)^n, which is at least 1 - n p.
                double uniform = random.nextDouble();
                int changed = (1 - uniform) * whole > sites * (whole - unchanged)
                        ? 0
                        : countChanged(sites, unchanged / whole, uniform);
                if (changed > 0) {
                    substitute(pairs[c], state, path, changed, distance, whole - unchanged);
                }
                if (changed < sites) {
                    hazards[path < 0 ? counts.length - 1 : path] += (sites - changed) * hazard;
                    if (!tip) {
                        handDown(pairs[c], state, path, sites - changed);
                    }
                }
            }
        }

        /** A binomial number of changes, by inversion of the given uniform number. */
        private int countChanged(int sites, double stays, double uniform) {
            if (sites == 1 || !(stays > 0)) {
                return sites;
            }
            if (sites > MOST_BY_INVERSION) {
                return skipToChanges(sites, stays, uniform);
            }
            double probability = stays;
            for (int site = 1; site < sites; site++) {
                probability *= stays;
            }
            double odds = (1 - stays) / stays;
            int changed = 0;
            for (double left = uniform - probability; left >= 0 && changed < sites; left -= probability) {
                probability *= odds * (sites - changed) / ++changed;
            }
            return changed;
        }

        /** The gaps between the sites that change are geometric. */
        private int skipToChanges(int sites, double stays, double uniform) {
            double scale = -1 / Math.log(stays);
            int changed = 0;
            for (double passed = Math.floor(-scale * Math.log(uniform));
                    passed < sites && stays < 1;
                    passed += 1 + Math.floor(scale * random.nextExponential())) {
                changed++;
            }
            return changed;
        }

        private void substitute(int pair, int state, int path, int sites, double distance, double weight) {
            writeFoot(pair);
            int counted = path < 0 ? counts.length - 1 : path;
            double mean = chain.eventRate * distance;
            double none = decay(chain.states, mean);
            int site = 0;
            do {
                int end = bridge.cross(chain, state, mean, none, weight, random);
                counts[counted] += bridge.substitutions;
                hazards[counted] += bridge.meanLeaving * distance;
                if (!tip) {
                    handDown(pair, end, path, 1);
                }
            } while (++site < sites);
        }
    }
}
