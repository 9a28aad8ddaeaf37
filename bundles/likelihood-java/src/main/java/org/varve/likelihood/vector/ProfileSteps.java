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

    /** Joins the subtrees that meet at the root. */
    void meet(Partial first, Partial second) {
        root.prepare(lanes, eigenbasis.bounds(), PrunedTree.ENDLESS, first, second, pairsWith(second));
        lanes.propagate(transitions.data, transitions.endless(), first, second, pairsWith(second), rates.length, root);
    }

    /** Sets a pattern's term under each component, from the last meeting. */
    void report(SiteSums.Terms terms, int place) {
        for (int c = 0; c < rates.length; c++) {
            terms.set(c, place, root.array[lanes.at(c)], root.exponent(c, 0));
        }
    }
}
