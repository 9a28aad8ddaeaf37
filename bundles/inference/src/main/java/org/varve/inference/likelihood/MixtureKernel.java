package org.varve.inference.likelihood;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.ProcessKind;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.api.likelihood.VariableSites;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Prior;
import org.varve.phylo.Alphabet;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** The kernel of a mixture of profiles or of rates, which can for a while count only some components of each pattern. */
final class MixtureKernel implements LikelihoodKernel {
    /** The search for the peak leaves out a pattern's profiles that are less likely than this. */
    private static final double UNLIKELY = 0.05;

    /** A component as likely as this is in every sample. A smaller sample saves little, since the matrices stay, and its noise grows quickly. */
    private static final double CERTAIN = 0.01;

    /** With fewer taxa, a site tells too little of its rate. */
    private static final int FEWEST_TAXA_FOR_RATES = 32;

    private final SitePatterns patterns;
    private final LikelihoodBackend backend;
    private final int profiles;
    private final int categories;

    /** Empty unless the profiles' weights are free. */
    private final Optional<Prior.Dirichlet> ofWeights;

    private final LikelihoodKernel whole;
    private LikelihoodKernel current;

    /** Those of the present samples, while the last result can give their sum. */
    private double @Nullable [][] drawnFactors;

    private Optional<MixtureCore> core = Optional.empty();
    private Allocations.@Nullable Cut cutting;

    /** The whole mixture's last result, which also serves for other weights. */
    private record Known(
            Topology topology, double[] lengths, SiteProcess process, PatternLikelihoods likelihoods, boolean ofCore) {
        @SuppressWarnings("ReferenceEquality") // a process that is made anew only costs an evaluation
        boolean isAt(Topology otherTopology, double[] otherLengths, SiteProcess otherProcess) {
            return process == otherProcess && differsOnlyInWeights(otherTopology, otherLengths, otherProcess);
        }

        @SuppressWarnings("ReferenceEquality") // a mixture keeps its matrices' objects
        boolean differsOnlyInWeights(Topology otherTopology, double[] otherLengths, SiteProcess otherProcess) {
            return topology.equals(otherTopology)
                    && Arrays.equals(lengths, otherLengths)
                    && process.profiles() == otherProcess.profiles()
                    && IntStream.range(0, process.components().size()).allMatch(k -> {
                        SiteProcess.Component own = process.components().get(k);
                        SiteProcess.Component other = otherProcess.components().get(k);
                        return own.rate() == other.rate() && own.system() == other.system();
                    });
        }
    }

    private @Nullable Known known;

    MixtureKernel(Partition partition, LikelihoodBackend backend) {
        this.backend = backend;
        patterns = partition.patterns();
        profiles = partition.model().profileWeights().map(ModelParameter::size).orElse(1);
        categories = partition.model().categories();
        ofWeights = partition
                .model()
                .profileWeights()
                .map(ModelParameter::prior)
                .filter(Prior.Dirichlet.class::isInstance)
                .map(Prior.Dirichlet.class::cast);
        whole = backend.open(patterns, categories);
        current = whole;
    }

    /** Whether a partition has such a kernel. Two rates of DNA share a vector, so leaving one out would save nothing. */
    static boolean serves(Partition partition, LikelihoodBackend backend) {
        SitePatterns patterns = partition.patterns();
        return hasProfiles(partition)
                || (backend.restricts()
                        && patterns.alphabet() == Alphabet.PROTEIN
                        && partition.model().categories() > 1
                        && patterns.observedTaxa().cardinality() >= FEWEST_TAXA_FOR_RATES
                        && !VariableSites.areAll(patterns));
    }

    static boolean hasProfiles(Partition partition) {
        return partition.model().profileWeights().isPresent()
                || partition.model().kind() == ProcessKind.SITE_PROFILES;
    }

    /** The whole mixture's last result. */
    private Known known() {
        return requireNonNull(known);
    }

    /** By pattern and profile, the probability that a site follows the profile, as a variable site or an invariant one. */
    double[][] posteriors(PatternLikelihoods likelihoods, SiteProcess process) {
        double[][] posteriors = new double[patterns.count()][profiles];
        for (int pattern = 0; pattern < posteriors.length; pattern++) {
            int common = process.invariant() > 0 ? patterns.commonStates(pattern) : 0;
            for (int k = 0; k < categories; k++) {
                SiteProcess.Component component = process.components().get(k);
                double constant = 0;
                for (int rest = common; rest != 0; rest &= rest - 1) {
                    constant += process.invariant()
                            * component.weight()
                            * component.system().frequencies()[Integer.numberOfTrailingZeros(rest)]
                            / Math.exp(likelihoods.log(pattern));
                }
                posteriors[pattern][k / rates()] += likelihoods.posterior(k, pattern) + constant;
            }
        }
        return posteriors;
    }

    /** The components of each profile. */
    int rates() {
        return categories / profiles;
    }

    /** The last result, with any free weights moved to where they will about be. */
    private Known reference() {
        Known last = known();
        if (ofWeights.isEmpty()) {
            return last;
        }

        List<SiteProcess.Component> components = last.process.components();
        double[] weights = new double[profiles];
        IntStream.range(0, categories)
                .forEach(k -> weights[k / rates()] += components.get(k).weight());
        double[] gains = LikelyWeights.gains(
                patterns,
                posteriors(last.likelihoods, last.process),
                weights,
                ofWeights.get().concentrations());
        SiteProcess likely = new SiteProcess(
                IntStream.range(0, categories)
                        .mapToObj(k -> new SiteProcess.Component(
                                gains[k / rates()] * components.get(k).weight(),
                                components.get(k).rate(),
                                components.get(k).system()))
                        .toList(),
                last.process.frequencies(),
                last.process.invariant());
        return new Known(last.topology, last.lengths, likely, last.likelihoods.reweighted(likely), last.ofCore);
    }

    /** From now on, the whole mixture goes without the terms that are negligible in the last result, wherever they still are. */
    void narrow() {
        core = MixtureCore.around(reference().likelihoods, patterns, categories, backend);
    }

    /** Samples whose chances follow the last result. A pattern of several sites keeps all components, since a power of the sum would have another mean. */
    ComponentSets sets() {
        return new ComponentSets(
                reference().likelihoods,
                patterns.count(),
                categories,
                pattern -> patterns.weight(pattern) > 1 ? 0 : CERTAIN);
    }

    private PatternLikelihoods ofWhole(Topology topology, double[] lengths, SiteProcess process) {
        if (known == null || !known.isAt(topology, lengths, process)) {
            Optional<Known> alike = Optional.ofNullable(known)
                    .filter(own ->
                            own.ofCore == core.isPresent() && own.differsOnlyInWeights(topology, lengths, process));
            Optional<PatternLikelihoods> quick = alike.isPresent()
                    ? Optional.of(alike.get().likelihoods.reweighted(process))
                            .filter(own -> core.map(narrow -> narrow.holds(own)).orElse(true))
                    : core.flatMap(narrow -> narrow.byPattern(topology, lengths, process));

            known = new Known(
                    topology,
                    lengths.clone(),
                    process,
                    quick.orElseGet(() -> whole.byPattern(topology, lengths, process)),
                    quick.isPresent() && core.isPresent());
        }
        return known.likelihoods;
    }

    /** From now on, the terms have these factors, by component and pattern. A backend that cannot do so keeps the whole mixture. */
    void restrict(double[][] factors) {
        release();
        current = backend.openRestricted(patterns, factors).orElse(whole);
    }

    /** The same for samples that were drawn from the last result, whose sum there needs no pruning. */
    void restrictToDrawn(double[][] factors) {
        restrict(factors);
        drawnFactors = factors;
    }

    private double sumOfKnown(double[][] factors) {
        PatternLikelihoods likelihoods = known().likelihoods;
        double sum = likelihoods.total();
        for (int pattern = 0; pattern < patterns.count(); pattern++) {
            double constant = known().process.invariantProbability(patterns.commonStates(pattern));
            double share = constant > 0 ? Math.exp(Math.log(constant) - likelihoods.log(pattern)) : 0;
            for (int k = 0; k < categories; k++) {
                share += factors[k][pattern] > 0 ? factors[k][pattern] * likelihoods.posterior(k, pattern) : 0;
            }
            sum += patterns.weight(pattern) * Math.log(share);
        }
        return sum;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isWhole() {
        return current == whole;
    }

    void release() {
        drawnFactors = null;
        if (!isWhole()) {
            current.close();
        }
        current = whole;
    }

    /** From the next evaluation on, each pattern keeps only what is likely there, and free weights are the likely ones. That is no longer exact. */
    void cut(Allocations.Cut how) {
        cutting = how;
    }

    private LikelihoodKernel at(Topology topology, double[] lengths, SiteProcess process) {
        if (cutting != null) {
            ofWhole(topology, lengths, process);
            Known reference = reference();
            double[][] factors = cutting == Allocations.Cut.PROFILES ? likelyProfiles(reference) : sets().even();
            for (int k = 0; ofWeights.isPresent() && k < categories; k++) {
                double gain = reference.process.components().get(k).weight()
                        / process.components().get(k).weight();
                factors[k] =
                        Arrays.stream(factors[k]).map(factor -> gain * factor).toArray();
            }
            restrict(factors);
            cutting = null;
        }
        return current;
    }

    private double[][] likelyProfiles(Known reference) {
        double[][] posteriors = posteriors(reference.likelihoods, reference.process);
        double[][] factors = new double[categories][patterns.count()];
        for (int pattern = 0; pattern < posteriors.length; pattern++) {
            double least =
                    Math.min(UNLIKELY, Arrays.stream(posteriors[pattern]).max().orElseThrow() / 5);
            for (int k = 0; k < categories; k++) {
                factors[k][pattern] = posteriors[pattern][k / rates()] < least ? 0 : 1;
            }
        }
        return factors;
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        LikelihoodKernel kernel = at(topology, lengths, process);
        return isWhole()
                ? ofWhole(topology, lengths, process).total()
                : drawnFactors != null && known().isAt(topology, lengths, process)
                        ? sumOfKnown(drawnFactors)
                        : kernel.logLikelihood(topology, lengths, process);
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        return at(topology, lengths, process).gradient(topology, lengths, process, gradient);
    }

    @Override
    public PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
        LikelihoodKernel kernel = at(topology, lengths, process);
        return isWhole() ? ofWhole(topology, lengths, process) : kernel.byPattern(topology, lengths, process);
    }

    @Override
    public boolean drawsSubstitutions(SiteProcess process) {
        return whole.drawsSubstitutions(process);
    }

    @Override
    public SubstitutionCounts drawSubstitutions(Topology topology, double[] lengths, SiteProcess process, long seed) {
        LikelihoodKernel kernel = at(topology, lengths, process);
        if (isWhole() && core.isPresent()) {
            ofWhole(topology, lengths, process);
            kernel = known().ofCore ? core.get().kernel : kernel;
        }
        return kernel.drawSubstitutions(topology, lengths, process, seed);
    }

    @Override
    public void close() {
        release();
        core.ifPresent(MixtureCore::close);
        whole.close();
    }
}
