package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.phylo.SitePatterns;

/** Sums a block's likelihoods over components, and their logs over patterns, in a fixed order. Every kernel ends here. */
final class SiteSums {
    /** Whatever underflowed is negligible beside a likelihood above this. */
    private static final double SAFE = 0x1p-880;

    /** A component with less than this share of a pattern is left out of its derivatives. */
    private static final double NEGLIGIBLE = 0x1p-40;

    static final double[][] NO_FACTORS = {};

    final int[] members;

    /** The number of patterns, filled up to whole groups by some that have no weight. */
    final int padded;

    /** None, or by component and pattern what its term is multiplied by. */
    private final double[][] factors;

    private final double[] weights;
    private final int[] commonStates;
    private final int[] constantPlaces;

    /** Each pattern's likelihood, to be multiplied by 2 to the power of its exponent. */
    private final double[] sites;

    private final int[] siteExponents;
    private final double[] shares;
    private final boolean[] scaled;
    private final double[] sums = new double[VectorMath.GROUP];

    private SiteSums(SitePatterns patterns, int[] members, int components, double[][] factors) {
        this.factors = factors;
        this.members = members;
        padded = VectorMath.inGroups(members.length);
        weights = Arrays.copyOf(
                Arrays.stream(members).mapToDouble(patterns::weight).toArray(), padded);
        commonStates = Arrays.stream(members).map(patterns::commonStates).toArray();
        constantPlaces = IntStream.range(0, members.length)
                .filter(i -> commonStates[i] != 0)
                .toArray();
        sites = new double[padded];
        siteExponents = new int[padded];
        shares = new double[components];
        scaled = new boolean[components];
    }

    /** Cuts the patterns, in their order, into the fewest blocks of about one size and at most this. */
    static List<SiteSums> inBlocks(SitePatterns patterns, int most, int components, double[][] factors) {
        int count = (patterns.count() + most - 1) / most;
        int size = VectorMath.inGroups((patterns.count() + count - 1) / Math.max(1, count));
        return IntStream.iterate(0, from -> from < patterns.count(), from -> from + size)
                .mapToObj(from -> IntStream.range(from, Math.min(patterns.count(), from + size))
                        .toArray())
                .map(members -> new SiteSums(patterns, members, components, factors))
                .toList();
    }

    /** Room for one evaluation's terms. Every component must then be written. */
    Terms termsIn(Workspace workspace, SiteProcess process) {
        for (int component = 0; component < shares.length; component++) {
            shares[component] = (1 - process.invariant())
                    * process.components().get(component).weight();
        }
        return new Terms(process, workspace.values(Workspace.ORIGIN + 2 * padded * shares.length));
    }

    /** Each pattern's likelihood under each component: a value and, if the component is scaled, a binary exponent. */
    final class Terms {
        private final SiteProcess process;
        final double[] data;

        private Terms(SiteProcess process, double[] data) {
            this.process = process;
            this.data = data;
        }

        /** Sets the terms of a pass's components from the root's partials, whose classes have these places. */
        void set(int first, StateLanes lanes, Partial root, int[] places) {
            for (int c = 0; c < lanes.components; c++) {
                clear(first + c, root.scaled);
                int values = values(first + c);
                double[] rows = root.array;
                for (int i = 0, at = root.at + c * lanes.states, size = lanes.size;
                        i < places.length;
                        i++, at += size) {
                    data[values + places[i]] = rows[at];
                }
                for (int i = 0; factors.length > 0 && i < places.length; i++) {
                    data[values + places[i]] *= factor(first + c, places[i]);
                }
                for (int i = 0; root.scaled && i < places.length; i++) {
                    data[values + padded + places[i]] = root.exponent(i, c);
                }
            }
        }

        /** Sets one term of a component that has exponents. */
        void set(int component, int place, double value, int exponent) {
            data[values(component) + place] = value * factor(component, place);
            data[exponents(component) + place] = exponent;
        }

        private double factor(int component, int place) {
            return factors.length > 0 ? factors[component][members[place]] : 1;
        }

        int values(int component) {
            return Workspace.ORIGIN + 2 * padded * component;
        }

        int exponents(int component) {
            return values(component) + padded;
        }

        /** Sets a component's terms to 0, and says whether it has exponents. */
        void clear(int component, boolean hasExponents) {
            Arrays.fill(data, values(component), values(component) + (hasExponents ? 2 : 1) * padded, 0);
            scaled[component] = hasExponents;
        }

        /** Readies a component whose every term the caller then writes. */
        void open(int component, boolean hasExponents) {
            Arrays.fill(data, values(component) + members.length, exponents(component), 0);
            Arrays.fill(data, exponents(component) + members.length, exponents(component) + padded, 0);
            scaled[component] = hasExponents;
        }

        /** Sets all terms to 0, with exponents. */
        void clearAll() {
            for (int component = 0; component < shares.length; component++) {
                clear(component, true);
            }
        }

        private int exponent(int component, int place) {
            return scaled[component] ? (int) data[exponents(component) + place] : 0;
        }

        /** Writes the logarithms, by component and then by pattern. */
        void writeLogs(double[][] logs) {
            for (int component = 0; component < shares.length; component++) {
                for (int place = 0; place < members.length; place++) {
                    double value = data[values(component) + place];
                    // Most terms of a mixture that is cut down are 0, whose log is slow.
                    logs[component][members[place]] = value == 0
                            ? Double.NEGATIVE_INFINITY
                            : Math.log(value) + VectorMath.LOG_TWO * exponent(component, place);
                }
            }
        }

        double logLikelihood() {
            Arrays.fill(sites, 0);
            Arrays.fill(siteExponents, 0);
            for (int i = 0; process.invariant() > 0 && i < constantPlaces.length; i++) {
                sites[constantPlaces[i]] = process.invariantProbability(commonStates[constantPlaces[i]]);
            }
            for (int component = 0; component < shares.length; component++) {
                if (scaled[component]) {
                    VectorMath.add(shares[component], data, values(component), exponents(component), sites);
                } else {
                    VectorMath.add(shares[component], data, values(component), sites);
                }
            }
            Arrays.fill(sites, members.length, padded, 1);
            double total = VectorMath.allReach(sites, SAFE) ? 0 : rescueSmallSites();
            if (!Double.isFinite(total)) {
                return total;
            }
            Arrays.fill(sums, 0);
            VectorMath.addLogs(sites, weights, sums);
            return total + Block.sum(sums);
        }

        /** Settles each tiny likelihood, and returns the log of all their scales. */
        private double rescueSmallSites() {
            long twos = 0;
            for (int place = 0; place < members.length; place++) {
                if (!(sites[place] >= SAFE) && !settle(place)) {
                    return Double.isNaN(sites[place]) ? Double.NaN : Double.NEGATIVE_INFINITY;
                }
                twos += ((long) weights[place]) * siteExponents[place];
            }
            return VectorMath.LOG_TWO * (double) twos;
        }

        /** Sums one pattern's terms on the scale of the largest, and says whether the pattern is possible. */
        boolean settle(int place) {
            double site = process.invariantProbability(commonStates[place]);
            int largest = site > 0 ? Math.getExponent(site) : Integer.MIN_VALUE / 2;
            for (int component = 0; component < shares.length; component++) {
                double value = data[values(component) + place];
                if (value > 0 && shares[component] > 0) {
                    largest = Math.max(largest, exponent(component, place) + Math.getExponent(value));
                }
            }
            site = Math.scalb(site, -largest);
            for (int component = 0; component < shares.length; component++) {
                if (shares[component] > 0) {
                    site += shares[component]
                            * Math.scalb(data[values(component) + place], exponent(component, place) - largest);
                }
            }
            sites[place] = site;
            siteExponents[place] = largest;
            return site >= Double.MIN_NORMAL;
        }

        /** The log likelihood's derivative by one value, once its pattern has been summed and found possible. */
        double adjoint(int component, int place) {
            return adjoint(component, place, exponent(component, place));
        }

        /** The same for a value that has another exponent than the one that was summed. */
        double adjoint(int component, int place, int exponent) {
            return posterior(component, place) > NEGLIGIBLE
                    ? weights[place] * factor(component, place) * share(component, place, exponent)
                    : 0;
        }

        /** Likewise, the probability that a site with this pattern follows a component. */
        double posterior(int component, int place) {
            double value = data[values(component) + place];
            return value > 0 ? value * share(component, place, exponent(component, place)) : 0;
        }

        private double share(int component, int place, int exponent) {
            int power = exponent - siteExponents[place];
            double factor = shares[component] / sites[place];
            return power == 0 ? factor : Math.scalb(factor, power);
        }

        /** Draws the component of each of a pattern's sites, and counts them by component and place. Invariant ones have none. */
        void drawComponents(int place, SplittableRandom random, double[] sums, int[][] counts) {
            double total = 0;
            for (int component = 0; component < shares.length; component++) {
                total += posterior(component, place);
                sums[component] = total;
            }
            double whole = process.invariantProbability(commonStates[place]) > 0 ? 1 : total;
            for (int site = 0; site < weights[place]; site++) {
                double target = random.nextDouble() * whole;
                if (target < total) {
                    counts[Bridge.pick(sums, shares.length, target)][place]++;
                }
            }
        }
    }
}
