package org.varve.likelihood.vector;

import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;

/**
 * Steps of pruning for one pattern with a rate matrix of its own. No transition matrix would be used twice, so a step
 * goes through the eigenbasis: P x = x + V ((e^(λrt) - 1) ∘ V⁻¹ x). A partial has one row for each component.
 */
final class ProfileSteps {
    final Partial nothing = new Partial();
    private final Transitions transitions = new Transitions();
    private final Partial codes = new Partial();

    /** V⁻¹ times each code, and times the latest product. */
    private final Partial turnedCodes = new Partial();

    private final Partial turned = new Partial();
    private final Partial factors = new Partial();
    private final Partial root = new Partial();
    private StateLanes lanes = Nucleotides.ONE;
    private Transitions.Bounds bounds = transitions.bounds();
    private double[] rates = {};
    private double[] exponents = {};

    /** Pairs of each component's row with its like, with the one row of no subtree, and of a code's with each. */
    private int[] alike = {};

    private int[] alone = {};
    private int[] spread = {};
    private int[] codePairs = {};

    /** Takes the rates of some components. */
    void start(Alphabet alphabet, List<SiteProcess.Component> components) {
        lanes = StateLanes.of(alphabet.states(), 1);
        rates = components.stream().mapToDouble(SiteProcess.Component::rate).toArray();
        alike = IntStream.range(0, rates.length).map(c -> c << 16 | c).toArray();
        alone = IntStream.range(0, rates.length).map(c -> c << 16).toArray();
        spread = new int[rates.length];
        codePairs = IntStream.range(0, alphabet.codes()).map(code -> code << 16).toArray();
        exponents = new double[VectorMath.inGroups(rates.length * lanes.size)];
        codes.reserve(lanes, alphabet.codes()).setCodes(lanes, alphabet, nothing);
        turnedCodes.reserve(lanes, alphabet.codes());
        turned.reserve(lanes, rates.length);
        factors.reserve(lanes, rates.length);
    }

    /** Takes a pattern's rate matrix. */
    void load(Eigensystem system) {
        transitions.load(lanes, List.of(new SiteProcess.Component(1, 1, system)), 0, 0);
        double slowest = Double.POSITIVE_INFINITY;
        double fastest = 0;
        for (int c = 0; c < rates.length; c++) {
            slowest = Math.min(slowest, rates[c]);
            fastest = Math.max(fastest, rates[c]);
            for (int k = 0; k < lanes.states; k++) {
                exponents[c * lanes.size + k] = system.eigenvalues()[k] * rates[c];
            }
        }
        Transitions.Bounds unit = transitions.bounds();
        bounds = new Transitions.Bounds(slowest * unit.slowest(), fastest * unit.fastest(), unit.rarest());
        apply(transitions.inverseVectors(), codes, nothing, codePairs, turnedCodes);
    }

    private void apply(int matrix, Rows first, Rows second, int[] pairs, Rows target) {
        lanes.propagate(transitions.data, matrix, first, second, pairs, pairs.length, target);
    }

    private int[] pairsWith(Partial second) {
        return second == nothing ? alone : alike;
    }

    void tip(Partial target, int code, double length) {
        for (int c = 0; c < spread.length; c++) {
            spread[c] = code << 16 | c;
        }
        target.reserve(lanes, rates.length).prepare(lanes, bounds, length, codes, nothing, spread);
        turnBack(turnedCodes, spread, length, target);
        for (int c = 0; c < rates.length; c++) {
            lanes.addProduct(codes.array, lanes.at(code), nothing.array, nothing.at, target.array, lanes.at(c));
        }
    }

    /** The second subtree may be {@link #nothing}. */
    void join(Partial target, Partial first, Partial second, double length) {
        int[] pairs = pairsWith(second);
        target.reserve(lanes, rates.length).prepare(lanes, bounds, length, first, second, pairs);
        apply(transitions.inverseVectors(), first, second, pairs, turned);
        turnBack(turned, alike, length, target);
        for (int c = 0; c < rates.length; c++) {
            lanes.addProduct(
                    first.array,
                    lanes.at(c),
                    second.array,
                    second.at + (pairs[c] & 0xFFFF) * lanes.size,
                    target.array,
                    lanes.at(c));
        }
    }

    private void turnBack(Rows inEigenbasis, int[] pairs, double length, Rows target) {
        VectorMath.expm1(length, exponents, factors.array, factors.at, exponents.length);
        apply(transitions.vectors(), inEigenbasis, factors, pairs, target);
    }

    StateLanes lanes() {
        return lanes;
    }

    /** Joins the subtrees that meet at the root. */
    void meet(Partial first, Partial second) {
        root.reserve(lanes, rates.length).prepare(lanes, bounds, PrunedTree.ENDLESS, first, second, pairsWith(second));
        apply(transitions.endless(), first, second, pairsWith(second), root);
    }

    /** Sets a pattern's term under each component, from the last meeting. */
    void report(SiteSums.Terms terms, int place) {
        for (int c = 0; c < rates.length; c++) {
            terms.set(c, place, root.array[lanes.at(c)], root.exponent(c, 0));
        }
    }

    /**
     * The weighted sum over components of the log likelihood's derivative by one branch's length. With y the subtree at its
     * top, and x the product of the two others that meet it there, that is r (Q x)·y / x·y, with the frequencies as weights.
     */
    double slope(Partial own, Partial sibling, Partial above, double[] weights) {
        int[] pairs = pairsWith(above);
        turned.prepare(lanes, bounds, 0, sibling, above, pairs);
        // Beside a partial near 1, the three-way product cannot underflow.
        own.normalize(lanes);
        apply(transitions.generator(), sibling, above, pairs, turned);
        double slope = 0;
        for (int c = 0; c < rates.length; c++) {
            double change = 0;
            double whole = 0;
            int other = above.at + (pairs[c] & 0xFFFF) * lanes.size;
            for (int state = 0, at = lanes.at(c); weights[c] > 0 && state < lanes.states; state++) {
                double y = transitions.frequency(0, state) * own.array[at + state];
                change += y * turned.array[at + state];
                whole += y * sibling.array[at + state] * above.array[other + state];
            }
            slope += weights[c] > 0 ? weights[c] * rates[c] * change / whole : 0;
        }
        return slope;
    }
}
