package org.varve.likelihood.beagle;

import beagle.BeagleJNIWrapper;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.likelihood.SiteProcess;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/**
 * One native instance with its tips set. Partials and scalers have the index of their node; with {@code outward}, a
 * second set follows them for the partials that look toward the root.
 */
final class BeagleInstance implements AutoCloseable {
    static final int NONE = -1;

    private static final int FLOATING_POINT_ERROR = -8;
    private static final int[] FIRST = {0};

    private final BeagleJNIWrapper library = BeagleJNIWrapper.INSTANCE;
    private final int id;
    private final int nodes;
    private final int[] branches;

    BeagleInstance(int resource, SitePatterns patterns, int categories, boolean outward) {
        nodes = 2 * patterns.taxa() - 1;
        branches = IntStream.range(0, nodes - 1).toArray();
        id = NativeInstances.create(resource, patterns, categories, Buffers.of(patterns, outward));
        NativeInstances.using(() -> {
            for (int tip = 0; tip < patterns.taxa(); tip++) {
                setTip(patterns, tip);
            }
            NativeInstances.check(library.setPatternWeights(
                    id,
                    IntStream.range(0, patterns.count())
                            .mapToDouble(patterns::weight)
                            .toArray()));
            return NativeInstances.check(library.setCategoryWeights(
                    id,
                    0,
                    DoubleStream.generate(() -> 1.0 / categories)
                            .limit(categories)
                            .toArray()));
        });
    }

    private void setTip(SitePatterns patterns, int tip) {
        Alphabet alphabet = patterns.alphabet();
        int states = alphabet.states();
        int[] sets = IntStream.range(0, patterns.count())
                .map(pattern -> alphabet.stateSet(patterns.code(pattern, tip)))
                .toArray();
        if (Buffers.isCompact(patterns, tip)) {
            NativeInstances.check(library.setTipStates(
                    id,
                    tip,
                    Arrays.stream(sets)
                            .map(set -> Integer.bitCount(set) == 1 ? Integer.numberOfTrailingZeros(set) : states)
                            .toArray()));
        } else {
            NativeInstances.check(library.setTipPartials(
                    id,
                    tip,
                    IntStream.range(0, sets.length * states)
                            .mapToDouble(i -> sets[i / states] >> (i % states) & 1)
                            .toArray()));
        }
    }

    void setModel(SiteProcess process, double[] lengths) {
        NativeInstances.check(library.setEigenDecomposition(
                id, 0, process.eigenvectors(), process.inverseEigenvectors(), process.eigenvalues()));
        NativeInstances.check(library.setStateFrequencies(id, 0, process.frequencies()));
        NativeInstances.check(library.setCategoryRates(id, process.rates()));
        NativeInstances.check(library.updateTransitionMatrices(id, 0, branches, null, null, lengths, branches.length));
    }

    /** Sets one matrix per category, by rows. */
    void setMatrix(int index, double[] matrices) {
        NativeInstances.check(library.setTransitionMatrix(id, index, matrices, 1));
    }

    void setPartials(int index, double[] partials) {
        NativeInstances.check(library.setPartials(id, index, partials));
    }

    /** target = (first matrix × first partials) ∘ (second matrix × second partials). */
    void combine(int target, boolean scaled, int first, int firstMatrix, int second, int secondMatrix) {
        int[] operation = {target, scaled ? target : NONE, NONE, first, firstMatrix, second, secondMatrix};
        NativeInstances.check(library.updatePartials(id, operation, 1, NONE));
    }

    /** Sums the scalers of all internal nodes into the spare one of a tip, and returns its index. */
    int accumulateScalers() {
        int[] internal = IntStream.range((nodes + 1) / 2, nodes).toArray();
        NativeInstances.check(library.resetScaleFactors(id, 0));
        NativeInstances.check(library.accumulateScaleFactors(id, internal, internal.length, 0));
        return 0;
    }

    /** Writes each pattern's log likelihood with these partials at the root. */
    void siteLogs(int partials, int scaler, double[] out) {
        int status = library.calculateRootLogLikelihoods(
                id, new int[] {partials}, FIRST, FIRST, new int[] {scaler}, 1, new double[1]);
        // An impossible pattern is a result, not a failure.
        NativeInstances.check(status == FLOATING_POINT_ERROR ? 0 : status);
        NativeInstances.check(library.getSiteLogLikelihoods(id, out));
    }

    @Override
    public void close() {
        NativeInstances.release(id);
    }
}
