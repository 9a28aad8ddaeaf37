package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.PatternLikelihoods;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.api.model.Partition;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/** The kernel of a profile mixture, which can for a while count only some profiles of each pattern. */
final class MixtureKernel implements LikelihoodKernel {
    /** A fit leaves out a pattern's profiles that are less likely than this. */
    private static final double UNLIKELY = 0.05;

    private final SitePatterns patterns;
    private final LikelihoodBackend backend;
    private final int profiles;
    private final int categories;
    private final LikelihoodKernel whole;
    private LikelihoodKernel current;
    private boolean cutting;

    /** The whole mixture's last result, which is most often the next that is needed. */
    private record Known(Topology topology, double[] lengths, SiteProcess process, PatternLikelihoods likelihoods) {}

    private @Nullable Known known;

    MixtureKernel(Partition partition, LikelihoodBackend backend) {
        this.backend = backend;
        patterns = partition.patterns();
        profiles = partition.model().profileWeights().orElseThrow().size();
        categories = partition.model().categories();
        whole = backend.open(patterns, categories);
        current = whole;
    }

    /** By pattern and profile, the probability that a site follows the profile, as a variable site or an invariant one. */
    double[][] posteriors(Topology topology, double[] lengths, SiteProcess process) {
        PatternLikelihoods likelihoods = ofWhole(topology, lengths, process);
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
                posteriors[pattern][k / (categories / profiles)] += likelihoods.posterior(k, pattern) + constant;
            }
        }
        return posteriors;
    }

    @SuppressWarnings("ReferenceEquality") // a process that is made anew only costs an evaluation
    private PatternLikelihoods ofWhole(Topology topology, double[] lengths, SiteProcess process) {
        if (known == null
                || known.process != process
                || !known.topology.equals(topology)
                || !Arrays.equals(known.lengths, lengths)) {
            known = new Known(topology, lengths.clone(), process, whole.byPattern(topology, lengths, process));
        }
        return known.likelihoods;
    }

    /** From now on, each profile counts only for its own patterns. A backend that cannot do so keeps the whole mixture. */
    void restrict(List<BitSet> patternsByProfile) {
        release();
        current = backend.openRestricted(
                        patterns,
                        IntStream.range(0, categories)
                                .mapToObj(k -> patternsByProfile.get(k / (categories / profiles)))
                                .toList())
                .orElse(whole);
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isWhole() {
        return current == whole;
    }

    void release() {
        if (!isWhole()) {
            current.close();
        }
        current = whole;
    }

    /** From the next evaluation on, each pattern keeps only the profiles that are likely there. That is no longer exact. */
    void cut() {
        cutting = true;
    }

    private LikelihoodKernel at(Topology topology, double[] lengths, SiteProcess process) {
        if (cutting) {
            cutting = false;
            double[][] posteriors = posteriors(topology, lengths, process);
            List<BitSet> likely = Stream.generate(BitSet::new).limit(profiles).toList();
            for (int pattern = 0; pattern < posteriors.length; pattern++) {
                double least = Math.min(
                        UNLIKELY, Arrays.stream(posteriors[pattern]).max().orElseThrow() / 5);
                for (int profile = 0; profile < profiles; profile++) {
                    likely.get(profile).set(pattern, !(posteriors[pattern][profile] < least));
                }
            }
            restrict(likely);
        }
        return current;
    }

    @Override
    public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
        LikelihoodKernel kernel = at(topology, lengths, process);
        return isWhole()
                ? ofWhole(topology, lengths, process).total()
                : kernel.logLikelihood(topology, lengths, process);
    }

    @Override
    public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
        return at(topology, lengths, process).gradient(topology, lengths, process, gradient);
    }

    @Override
    public PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
        return at(topology, lengths, process).byPattern(topology, lengths, process);
    }

    @Override
    public boolean drawsSubstitutions(SiteProcess process) {
        return whole.drawsSubstitutions(process);
    }

    @Override
    public SubstitutionCounts drawSubstitutions(Topology topology, double[] lengths, SiteProcess process, long seed) {
        return at(topology, lengths, process).drawSubstitutions(topology, lengths, process, seed);
    }

    @Override
    public void close() {
        release();
        whole.close();
    }
}
