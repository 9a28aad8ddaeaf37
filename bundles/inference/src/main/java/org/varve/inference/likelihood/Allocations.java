package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Prior;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Draw;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.SitePatterns;
import org.varve.statistics.LogGamma;

/**
 * Draws a few of a mixture's components for each site, and with them the mixture's weights. Given those draws, a likelihood costs
 * only those components. They are auxiliary, and are dropped before an iteration ends. See "Profile mixtures" in docs/methods.md.
 */
public final class Allocations {
    /** What a fit keeps of each pattern. */
    public enum Cut {
        /** Its likely profiles at all rates, which holds while the lengths are far from the peak. */
        PROFILES,

        /** A sample of its components. */
        COMPONENTS
    }

    /** Samples do not pay if they hold a greater share of all terms. */
    private static final double GREATEST_SHARE = 0.6;

    /** With fewer patterns for each profile, their transition matrices are most of the work, and nothing is gained. */
    private static final int PATTERNS_PER_PROFILE = 10;

    /** Sites seldom tell their profile for sure, so the weights need several rounds to forget where they were. */
    private static final int ROUNDS = 20;

    private final Model model;
    private final ExactLikelihood exact;

    /** The partitions that have each mixture's weights. */
    private final Map<ModelParameter, List<Integer>> mixtures = new LinkedHashMap<>();

    /** By partition, for those whose sites get samples. */
    private final Map<Integer, ComponentSets> sets = new LinkedHashMap<>();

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

    /** Whether any partition is a mixture that can be cut down. */
    public static boolean areFor(Model model, LikelihoodBackend backend) {
        return model.partitions().stream().anyMatch(partition -> MixtureKernel.serves(partition, backend));
    }

    private IntStream largeEnough() {
        return IntStream.range(0, model.partitions().size()).filter(index -> {
            Partition partition = model.partitions().get(index);
            return exact.isMixture(index)
                    && partition.patterns().count()
                            >= PATTERNS_PER_PROFILE
                                    * partition
                                            .model()
                                            .profileWeights()
                                            .map(ModelParameter::size)
                                            .orElse(1);
        });
    }

    /** Fixes each component's chance of being in a sample, by its posterior at the expansions' centres. */
    public void referTo(List<Expansion> expansions, ParameterSpace space) {
        for (Expansion expansion : expansions) {
            largeEnough().filter(expansion.axes().partitions()::contains).forEach(index -> {
                if (Double.isFinite(new PartitionSurface(model, space, expansion.axes(), exact, index)
                        .at(expansion.centre(), null))) {
                    referToLast(index);
                }
            });
        }
    }

    /** The same for one partition, at its last evaluation. */
    void referToLast(int index) {
        ComponentSets own = exact.mixture(index).sets();
        if (own.share() < GREATEST_SHARE) {
            sets.put(index, own);
            exact.mixture(index).narrow();
        }
    }

    /** Whether any sites get samples. */
    public boolean restricts() {
        return !sets.isEmpty();
    }

    /** Whether any of those have profiles. Samples of rates alone cost nearly as much as their core. */
    public boolean restrictsProfiles() {
        return sets.keySet().stream().map(model.partitions()::get).anyMatch(MixtureKernel::hasProfiles);
    }

    /** Holds the likelihood to fixed samples until {@link #release}, which is not exact. */
    public void holdToEvenSamples() {
        sets.forEach((index, own) -> exact.mixture(index).restrict(own.even()));
    }

    /** Draws the free weights, and says whether there are any. */
    public boolean drawWeights(ChainState state, RandomGenerator random) {
        return !tablesAfterWeights(state, random).isEmpty();
    }

    /** Draws the free weights, and then the sites' samples, to which the likelihood is held until {@link #release}. */
    public void draw(ChainState state, RandomGenerator random) {
        Map<Integer, Table> tables = tablesAfterWeights(state, random);
        sets.forEach((index, own) ->
                allocate(exact.mixture(index), tables.computeIfAbsent(index, key -> table(index, state)), own, random));
    }

    private Map<Integer, Table> tablesAfterWeights(ChainState state, RandomGenerator random) {
        Map<Integer, Table> tables = new HashMap<>();
        mixtures.forEach((parameter, partitions) -> {
            if (parameter.prior() instanceof Prior.Dirichlet prior) {
                partitions.forEach(index -> tables.put(index, table(index, state)));
                drawWeights(
                        parameter, prior, partitions.stream().map(tables::get).toList(), state, random);
            }
        });
        return tables;
    }

    private Table table(int index, ChainState state) {
        Draw draw = state.draw(0, 0, 0);
        SiteProcess process = exact.process(index, state.values);
        MixtureKernel kernel = exact.mixture(index);
        PatternLikelihoods likelihoods = kernel.byPattern(draw.topology(), exact.lengthsOf(index, draw), process);
        return new Table(
                model.partitions().get(index).patterns(), likelihoods, kernel.posteriors(likelihoods, process));
    }

    /**
     * A partition's mixture at the start of a draw.
     *
     * @param posteriors by pattern and profile
     * @param gains by profile, the factor by which its weight has changed since
     */
    private record Table(SitePatterns patterns, PatternLikelihoods likelihoods, double[][] posteriors, double[] gains) {
        Table(SitePatterns patterns, PatternLikelihoods likelihoods, double[][] posteriors) {
            this(patterns, likelihoods, posteriors, new double[posteriors[0].length]);
            Arrays.fill(gains, 1);
        }
    }

    private static void drawWeights(
            ModelParameter parameter,
            Prior.Dirichlet prior,
            List<Table> tables,
            ChainState state,
            RandomGenerator random) {
        int index = state.space.indexOf(parameter);
        int first = state.space.firstValue(index);
        double[] before = Arrays.copyOfRange(state.values, first, first + parameter.size());
        for (int round = 0; round < ROUNDS; round++) {
            double[] shapes = prior.concentrations().clone();
            tables.forEach(table -> count(table.patterns, table.posteriors, table.gains, shapes, random));
            setWeights(
                    state,
                    index,
                    Arrays.stream(shapes)
                            .map(shape -> Math.log(shape) + LogGamma.draw(shape, random))
                            .toArray());
            tables.forEach(
                    table -> Arrays.setAll(table.gains, profile -> state.values[first + profile] / before[profile]));
        }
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

    /** Each site draws its component, and then a sample that holds it. */
    private static void allocate(MixtureKernel kernel, Table table, ComponentSets sets, RandomGenerator random) {
        int rates = kernel.rates();
        double[][] factors = sets.none();
        for (int pattern = 0; pattern < table.patterns.count(); pattern++) {
            int profile = pick(table.posteriors[pattern], table.gains, random);
            double rest = table.posteriors[pattern][profile] * random.nextDouble();
            int component = profile * rates;
            while (component < (profile + 1) * rates
                    && (rest -= table.likelihoods.posterior(component, pattern)) >= 0) {
                component++;
            }
            if (component < (profile + 1) * rates) {
                sets.sampleWith(pattern, component, random.nextDouble(), factors);
            } else {
                // The site is invariant, a term that is always there.
                sets.sample(pattern, random.nextDouble(), factors);
            }
        }
        kernel.restrictToDrawn(factors);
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
        sets.keySet().forEach(partition -> exact.mixture(partition).release());
    }

    /** For a fit, which need not be exact: from its next evaluation on, each of a clock's sites keeps only what is likely there. False if none does. */
    public boolean cut(int clock, Cut how) {
        int[] cut = largeEnough()
                .filter(partition -> model.uses(SequenceData.Use.EXACT)
                        && model.partitions().get(partition).clock() == clock)
                .toArray();
        Arrays.stream(cut).forEach(partition -> exact.mixture(partition).cut(how));
        return cut.length > 0;
    }
}
