package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Prior;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Draw;
import org.varve.inference.state.ChainState;
import org.varve.phylo.SitePatterns;
import org.varve.statistics.LogGamma;

/**
 * Draws the profile of each site of a mixture, and with them the mixture's weights. Given those draws, a likelihood costs one
 * profile a site. They are auxiliary, and are dropped before an iteration ends. See "Profile mixtures" in docs/methods.md.
 */
public final class Allocations {
    /** With fewer patterns for each profile, their transition matrices are most of the work, and nothing is gained. */
    private static final int PATTERNS_PER_PROFILE = 10;

    /** Sites seldom tell their profile for sure, so the weights need several rounds to forget where they were. */
    private static final int ROUNDS = 20;

    private final Model model;
    private final ExactLikelihood exact;

    /** The partitions that have each mixture's weights. */
    private final Map<ModelParameter, List<Integer>> mixtures = new LinkedHashMap<>();

    public Allocations(Model model, ExactLikelihood exact) {
        this.model = model;
        this.exact = exact;
        for (int index = 0; index < model.partitions().size(); index++) {
            int partition = index;
            model.partitions()
                    .get(partition)
                    .model()
                    .profileWeights()
                    .ifPresent(weights -> mixtures.computeIfAbsent(weights, key -> new ArrayList<>())
                            .add(partition));
        }
    }

    /** Whether a parameter is a mixture's weights, which the surrogate leaves out. */
    static boolean draws(Model model, ModelParameter parameter) {
        return model.partitions().stream()
                .anyMatch(partition -> partition
                        .model()
                        .profileWeights()
                        .filter(parameter::equals)
                        .isPresent());
    }

    /** Whether a partition's sites are given their profiles. */
    public static boolean pays(Partition partition) {
        return partition
                .model()
                .profileWeights()
                .filter(weights -> partition.patterns().count() >= PATTERNS_PER_PROFILE * weights.size())
                .isPresent();
    }

    public boolean isEmpty() {
        return mixtures.isEmpty();
    }

    /** Draws the free weights, and then the sites' profiles, to which the likelihood is held until {@link #release}. */
    public void draw(ChainState state, RandomGenerator random) {
        mixtures.forEach((parameter, partitions) -> {
            int index = state.space.indexOf(parameter);
            int first = state.space.firstValue(index);
            double[] before = Arrays.copyOfRange(state.values, first, first + parameter.size());
            Map<Integer, double[][]> posteriors = new LinkedHashMap<>();
            Draw draw = state.draw(0, 0, 0);
            partitions.forEach(partition -> posteriors.put(
                    partition,
                    exact.mixture(partition)
                            .posteriors(
                                    draw.topology(),
                                    exact.lengthsOf(partition, draw),
                                    exact.process(partition, state.values))));
            double[] factors = new double[before.length];
            Arrays.fill(factors, 1);
            for (int round = 0; round < ROUNDS && parameter.prior() instanceof Prior.Dirichlet prior; round++) {
                double[] shapes = prior.concentrations().clone();
                posteriors.forEach((partition, own) ->
                        count(model.partitions().get(partition).patterns(), own, factors, shapes, random));
                setWeights(
                        state,
                        index,
                        Arrays.stream(shapes)
                                .map(shape -> Math.log(shape) + LogGamma.draw(shape, random))
                                .toArray());
                Arrays.setAll(factors, profile -> state.values[first + profile] / before[profile]);
            }
            posteriors.forEach((partition, own) -> allocate(partition, own, factors, state, random));
        });
    }

    private static void count(
            SitePatterns patterns, double[][] posteriors, double[] factors, double[] counts, RandomGenerator random) {
        for (int pattern = 0; pattern < posteriors.length; pattern++) {
            for (int site = 0; site < patterns.weight(pattern); site++) {
                counts[pick(posteriors[pattern], factors, random)]++;
            }
        }
    }

    /** Weights too far apart for the chain's coordinates are refused, as any move's would be. */
    private static void setWeights(ChainState state, int parameter, double[] logs) {
        int[] coordinates = state.space.coordinatesOf(parameter);
        for (int k = 0; k < coordinates.length; k++) {
            state.setCoordinate(coordinates[k], logs[k] - logs[coordinates.length]);
        }
        if (state.deriveParameters()) {
            state.journal.commit();
        } else {
            state.journal.rollBack(0);
        }
    }

    /** A pattern of several sites keeps all its profiles, and so does one that may be invariant, whose term has them all. */
    private void allocate(
            int index, double[][] posteriors, double[] factors, ChainState state, RandomGenerator random) {
        Partition partition = model.partitions().get(index);
        if (!pays(partition)) {
            return;
        }
        SitePatterns patterns = partition.patterns();
        boolean invariant = exact.process(index, state.values).invariant() > 0;
        List<BitSet> byProfile =
                Stream.generate(BitSet::new).limit(factors.length).toList();
        for (int pattern = 0; pattern < posteriors.length; pattern++) {
            boolean whole = patterns.weight(pattern) > 1 || (invariant && patterns.commonStates(pattern) != 0);
            for (BitSet own : whole ? byProfile : List.of(byProfile.get(pick(posteriors[pattern], factors, random)))) {
                own.set(pattern);
            }
        }
        exact.mixture(index).restrict(byProfile);
    }

    /** An index, in proportion to the products. */
    private static int pick(double[] posteriors, double[] factors, RandomGenerator random) {
        double total = 0;
        for (int k = 0; k < factors.length; k++) {
            total += posteriors[k] * factors[k];
        }
        double rest = total * random.nextDouble();
        int last = 0;
        for (int k = 0; k < factors.length && rest >= 0; k++) {
            rest -= posteriors[k] * factors[k];
            last = posteriors[k] > 0 ? k : last;
        }
        return last;
    }

    public void release() {
        mixtures.values()
                .forEach(partitions ->
                        partitions.forEach(partition -> exact.mixture(partition).release()));
    }

    /** For a fit, which need not be exact: from its next evaluation on, each site keeps only the profiles that are likely there. False if none does. */
    public boolean cut() {
        List<Integer> cut = mixtures.values().stream()
                .flatMap(List::stream)
                .filter(partition -> model.uses(SequenceData.Use.EXACT)
                        && pays(model.partitions().get(partition)))
                .toList();
        cut.forEach(partition -> exact.mixture(partition).cut());
        return !cut.isEmpty();
    }
}
