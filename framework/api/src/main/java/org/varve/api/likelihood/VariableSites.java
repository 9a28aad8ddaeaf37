package org.varve.api.likelihood;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;

/**
 * Opens a partition's kernels on any backend. Under {@code +ASC}, each site's likelihood is then divided by the probability that a site
 * varies (Lewis 2001). That takes one more kernel for each state, whose one site is constant in that state.
 */
public final class VariableSites {
    /** The probability of varying is found as 1 - P(constant). Below this, too much of it is rounding, and the state is refused. */
    private static final double LEAST_VARYING = 1e-7;

    private VariableSites() {}

    public static LikelihoodKernel open(LikelihoodBackend backend, SitePatterns patterns, int categories) {
        LikelihoodKernel kernel = backend.open(patterns, categories);
        return areAll(patterns)
                ? new Whole(
                        patterns.sites(),
                        new UnseenSites(backend, patterns, categories),
                        kernel,
                        constants(patterns)
                                .map(constant -> backend.open(constant, categories))
                                .toList())
                : kernel;
    }

    public static PartialsKernel openPartials(
            LikelihoodBackend backend, SitePatterns patterns, int categories, int buffers) {
        PartialsKernel kernel = backend.openPartials(patterns, categories, buffers);
        return areAll(patterns)
                ? new Stepwise(
                        patterns.sites(),
                        Stream.concat(
                                        Stream.of(kernel),
                                        constants(patterns)
                                                .map(constant -> backend.openPartials(constant, categories, buffers)))
                                .toList())
                : kernel;
    }

    /** Whether these are molecules of which only the variable sites count. Morphology's kernels make their own correction. */
    public static boolean areAll(SitePatterns patterns) {
        return patterns.ascertainment() == Ascertainment.SEQUENCED_TAXA
                && !patterns.observedTaxa().isEmpty();
    }

    private static Stream<SitePatterns> constants(SitePatterns patterns) {
        return IntStream.range(0, patterns.alphabet().states())
                .mapToObj(state -> patterns.constant(other -> other == state ? 1 : 0));
    }

    /** From the log likelihoods of the constant sites. It is infinite where it cannot be told. */
    private static double logVarying(double[] ofConstants) {
        double varying = 1 - Arrays.stream(ofConstants).map(Math::exp).sum();
        return varying < LEAST_VARYING ? Double.POSITIVE_INFINITY : Math.log(varying);
    }

    /** The first kernel has the real sites. All are asked before any is read. */
    private static <T> DoubleSupplier conditioned(long sites, List<T> kernels, Function<T, DoubleSupplier> ask) {
        List<DoubleSupplier> logs = kernels.stream().map(ask).toList();
        return () -> logs.get(0).getAsDouble()
                - sites
                        * logVarying(logs.stream()
                                .skip(1)
                                .mapToDouble(DoubleSupplier::getAsDouble)
                                .toArray());
    }

    private record Whole(long sites, UnseenSites unseen, LikelihoodKernel real, List<LikelihoodKernel> constants)
            implements LikelihoodKernel {
        private List<LikelihoodKernel> all() {
            return Stream.concat(Stream.of(real), constants.stream()).toList();
        }

        @Override
        public double logLikelihood(Topology topology, double[] lengths, SiteProcess process) {
            return request(topology, lengths, process).getAsDouble();
        }

        @Override
        public DoubleSupplier request(Topology topology, double[] lengths, SiteProcess process) {
            return conditioned(sites, all(), kernel -> kernel.request(topology, lengths, process));
        }

        /** The slope of -ln(1 - Σ L) is Σ L/(1 - Σ L) times that of each ln L. */
        @Override
        public double gradient(Topology topology, double[] lengths, SiteProcess process, double[] gradient) {
            double[][] slopes = new double[constants.size()][gradient.length];
            double[] logs = new double[slopes.length];
            Arrays.setAll(logs, state -> constants.get(state).gradient(topology, lengths, process, slopes[state]));
            double logVarying = logVarying(logs);
            double plain = real.gradient(topology, lengths, process, gradient);
            for (int state = 0; state < logs.length; state++) {
                double weight = sites * Math.exp(logs[state] - logVarying);
                for (int branch = 0; weight > 0 && branch < gradient.length; branch++) {
                    gradient[branch] += weight * slopes[state][branch];
                }
            }
            return plain - sites * logVarying;
        }

        @Override
        public PatternLikelihoods byPattern(Topology topology, double[] lengths, SiteProcess process) {
            List<PatternLikelihoods> each = constants.stream()
                    .map(kernel -> kernel.byPattern(topology, lengths, process))
                    .toList();
            double[] parts = new double[process.components().size()];
            Arrays.setAll(
                    parts,
                    k -> process.components().get(k).weight()
                            - each.stream()
                                    .mapToDouble(one -> one.posterior(k, 0) * Math.exp(one.log(0)))
                                    .sum());
            return real.byPattern(topology, lengths, process)
                    .over(
                            parts,
                            logVarying(
                                    each.stream().mapToDouble(one -> one.log(0)).toArray()));
        }

        @Override
        public boolean drawsSubstitutions(SiteProcess process) {
            return real.drawsSubstitutions(process) && unseen.areFew();
        }

        @Override
        public SubstitutionCounts drawSubstitutions(
                Topology topology, double[] lengths, SiteProcess process, long seed) {
            SplittableRandom random = new SplittableRandom(seed);
            double[] logs = constants.stream()
                    .mapToDouble(kernel -> kernel.logLikelihood(topology, lengths, process))
                    .toArray();
            return unseen.addTo(
                    real.drawSubstitutions(topology, lengths, process, random.nextLong()),
                    logs,
                    logVarying(logs),
                    topology,
                    lengths,
                    process,
                    random);
        }

        @Override
        public void close() {
            all().forEach(LikelihoodKernel::close);
        }
    }

    private record Stepwise(long sites, List<PartialsKernel> kernels) implements PartialsKernel {
        @Override
        public void tip(int target, int taxon, double length, SiteProcess process) {
            kernels.forEach(kernel -> kernel.tip(target, taxon, length, process));
        }

        @Override
        public void join(int target, int first, int second, double length, SiteProcess process) {
            kernels.forEach(kernel -> kernel.join(target, first, second, length, process));
        }

        @Override
        public double logLikelihood(int first, int second, int third, SiteProcess process) {
            return request(first, second, third, process).getAsDouble();
        }

        @Override
        public DoubleSupplier request(int first, int second, int third, SiteProcess process) {
            return conditioned(sites, kernels, kernel -> kernel.request(first, second, third, process));
        }

        @Override
        public void close() {
            kernels.forEach(PartialsKernel::close);
        }
    }
}
