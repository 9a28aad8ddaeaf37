package org.varve.likelihood.beagle;

import beagle.BeagleJNIWrapper;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.varve.api.likelihood.Eigensystem;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;

/** One native instance with its tips set. The taxa are followed by a tip without data, and then by all other partials. */
final class BeagleInstance implements AutoCloseable {
    static final int NONE = -1;

    private static final int FLOATING_POINT_ERROR = -8;

    /** The OpenCL plug-in reads whole blocks of so many patterns at the root, even past its buffer's end. */
    private static final int PATTERN_BLOCK = 32;

    private static final int[] FIRST = {0};

    final int categories;
    private final BeagleJNIWrapper library = BeagleJNIWrapper.INSTANCE;
    private final int id;
    private final int taxa;
    private final int patternCount;

    /** With those that fill the last block, which have no data and no weight. */
    private final int padded;

    private final double[] identity;
    private boolean closed;

    BeagleInstance(int resource, SitePatterns patterns, int categories, Buffers buffers) {
        this.categories = categories;
        taxa = patterns.taxa();
        patternCount = patterns.count();
        int states = patterns.alphabet().states();
        identity = IntStream.range(0, categories * states * states)
                .mapToDouble(i -> i % (states * states) % (states + 1) == 0 ? 1 : 0)
                .toArray();
        padded = (patternCount + PATTERN_BLOCK - 1) / PATTERN_BLOCK * PATTERN_BLOCK;
        id = NativeInstances.create(resource, patterns, padded, categories, buffers);
        NativeInstances.using(() -> {
            for (int tip = 0; tip < taxa; tip++) {
                setTip(patterns, tip);
            }
            int[] unknown = new int[padded];
            Arrays.fill(unknown, states);
            NativeInstances.check(library.setTipStates(id, taxa, unknown));
            return NativeInstances.check(library.setPatternWeights(
                    id,
                    Arrays.copyOf(
                            IntStream.range(0, patternCount)
                                    .mapToDouble(patterns::weight)
                                    .toArray(),
                            padded)));
        });
    }

    int noData() {
        return taxa;
    }

    int firstFork() {
        return taxa + 1;
    }

    /** The partials of a topology's node. */
    int partialsOf(int node) {
        return node < taxa ? node : node + 1;
    }

    private void setTip(SitePatterns patterns, int tip) {
        Alphabet alphabet = patterns.alphabet();
        int states = alphabet.states();
        int[] sets = IntStream.range(0, padded)
                .map(pattern ->
                        alphabet.stateSet(pattern < patternCount ? patterns.code(pattern, tip) : alphabet.missing()))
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

    /** Computes the first so many matrices, for these lengths. */
    void setModel(Group group, double[] lengths, int count) {
        Eigensystem system = group.system();
        NativeInstances.check(library.setEigenDecomposition(
                id, 0, system.eigenvectors(), system.inverseEigenvectors(), system.eigenvalues()));
        setFrequencies(system.frequencies());
        NativeInstances.check(library.setCategoryRates(id, group.rates(categories)));
        NativeInstances.check(library.updateTransitionMatrices(
                id, 0, IntStream.range(0, count).toArray(), null, null, lengths, count));
        // BEAGLE's own would have rounding errors in place of zeros, which can outweigh two changes on short branches.
        IntStream.range(0, count).filter(matrix -> lengths[matrix] == 0).forEach(this::setIdentity);
    }

    void setIdentity(int matrix) {
        setMatrix(matrix, identity);
    }

    void setFrequencies(double[] frequencies) {
        NativeInstances.check(library.setStateFrequencies(id, 0, frequencies));
    }

    /** Sets one matrix per category, by rows. */
    void setMatrix(int index, double[] matrices) {
        NativeInstances.check(library.setTransitionMatrix(id, index, matrices, 1));
    }

    void run(Operations operations) {
        NativeInstances.check(library.updatePartials(id, operations.entries(), operations.count(), NONE));
    }

    /** Adds some scalers to another, which may first be cleared. */
    void addScalers(int sum, boolean cleared, int[] scalers) {
        if (cleared) {
            NativeInstances.check(library.resetScaleFactors(id, sum));
        }
        NativeInstances.check(library.accumulateScaleFactors(id, scalers, scalers.length, sum));
    }

    /** Each pattern's log likelihood with these partials at the root, and these weights of the categories. */
    double[] siteLogs(int partials, int scaler, double[] shares) {
        NativeInstances.check(library.setCategoryWeights(id, 0, shares));
        int status = library.calculateRootLogLikelihoods(
                id, new int[] {partials}, FIRST, FIRST, new int[] {scaler}, 1, new double[1]);
        // An impossible pattern is a result, not a failure.
        NativeInstances.check(status == FLOATING_POINT_ERROR ? 0 : status);
        double[] logs = new double[padded];
        NativeInstances.check(library.getSiteLogLikelihoods(id, logs));
        for (int pattern = 0; pattern < logs.length; pattern++) {
            logs[pattern] = Double.isNaN(logs[pattern]) ? Double.NEGATIVE_INFINITY : logs[pattern];
        }
        return Arrays.copyOf(logs, patternCount);
    }

    /** BEAGLE may give the number to another instance, so it is released only once. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            NativeInstances.release(id);
        }
    }
}
