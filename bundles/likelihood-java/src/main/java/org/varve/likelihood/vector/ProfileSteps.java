package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.varve.api.likelihood.Eigensystem;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;

/** Steps of pruning for one pattern with a rate matrix of its own. A partial has one row for each component. */
final class ProfileSteps {
    final Partial nothing = new Partial();
    private final Transitions transitions = new Transitions();
    private final EigenSteps eigenbasis = new EigenSteps(transitions);
    private final Partial codes = new Partial();
    private final Partial root = new Partial();
    private Alphabet alphabet = Alphabet.DNA;
    private StateLanes lanes = Nucleotides.ONE;
    private double[] rates = {};

    /** Pairs of each component's row with its like, and with the one row of no subtree; and each code's for a tip. */
    private int[] alike = {};

    private int[] alone = {};
    private int[][] byCode = {};

    /** Takes the rates of a process. */
    void start(Alphabet chosen, SiteProcess process) {
        alphabet = chosen;
        lanes = StateLanes.of(alphabet.states(), 1);
        rates = process.components().stream()
                .mapToDouble(SiteProcess.Component::rate)
                .toArray();
        alike = IntStream.range(0, rates.length).map(c -> c << 16 | c).toArray();
        alone = IntStream.range(0, rates.length).map(c -> c << 16).toArray();
        byCode = new int[alphabet.codes()][rates.length];
        for (int code = 0; code < byCode.length; code++) {
            Arrays.fill(byCode[code], code << 16);
        }
        codes.reserve(lanes, alphabet.codes()).setCodes(lanes, alphabet, nothing);
        root.reserve(lanes, rates.length);
    }

    /** Takes a pattern's rate matrix. */
    void load(Eigensystem system) {
        transitions.load(lanes, List.of(new SiteProcess.Component(1, 1, system)), 0, 0);
        eigenbasis.load(alphabet, rates, codes, nothing);
    }

    /** Sets the root's rows to a matrix times the product of two subtrees. */
    private void apply(int matrix, double length, Partial first, Partial second) {
        root.prepare(lanes, eigenbasis.bounds(), length, first, second, pairsWith(second));
        lanes.propagate(transitions.data, matrix, first, second, pairsWith(second), rates.length, root);
    }

    private int[] pairsWith(Partial second) {
        return second == nothing ? alone : alike;
    }

    void tip(Partial target, int code, double length) {
        eigenbasis.join(target.reserve(lanes, rates.length), length, codes, nothing, byCode[code]);
    }

    /** The second subtree may be {@link #nothing}. */
    void join(Partial target, Partial first, Partial second, double length) {
        eigenbasis.join(target.reserve(lanes, rates.length), length, first, second, pairsWith(second));
    }

    StateLanes lanes() {
        return lanes;
    }

    /** Joins the subtrees that meet at the root. */
    void meet(Partial first, Partial second) {
        apply(transitions.endless(), PrunedTree.ENDLESS, first, second);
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
        // Beside a partial near 1, the three-way product cannot underflow.
        own.normalize(lanes);
        apply(transitions.generator(), 0, sibling, above);
        double slope = 0;
        for (int c = 0; c < rates.length; c++) {
            double change = 0;
            double whole = 0;
            int other = above.at + (pairs[c] & 0xFFFF) * lanes.size;
            for (int state = 0, at = lanes.at(c); weights[c] > 0 && state < lanes.states; state++) {
                double y = transitions.frequency(0, state) * own.array[at + state];
                change += y * root.array[at + state];
                whole += y * sibling.array[at + state] * above.array[other + state];
            }
            slope += weights[c] > 0 ? weights[c] * rates[c] * change / whole : 0;
        }
        return slope;
    }
}
