package org.varve.inference.likelihood;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.SubstitutionCounts;
import org.varve.api.likelihood.VariableSites;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.sampling.Draw;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.Derived;
import org.varve.inference.state.ParameterSpace;
import org.varve.phylo.Topology;

/** The kernels for whole trees of all partitions, for one chain. Different partitions may be evaluated at once. */
public final class ExactLikelihood implements AutoCloseable {
    private final Model model;
    private final List<LikelihoodKernel> kernels;
    private final List<Derived<SiteProcess>> processes;
    private final RelativeRates relativeRates;
    private final double[][] lengths;

    public ExactLikelihood(Model model, ParameterSpace space, LikelihoodBackend backend) {
        this.model = model;
        LikelihoodBackend batched = backend.batched();
        List<Partition> partitions = model.partitions();
        kernels = partitions.stream()
                .map(partition -> MixtureKernel.serves(partition, backend)
                        ? new MixtureKernel(partition, backend)
                        : VariableSites.open(
                                batched, partition.patterns(), partition.model().categories()))
                .toList();
        processes =
                partitions.stream().map(partition -> process(partition, space)).toList();
        relativeRates = new RelativeRates(model.data(), space);
        lengths = new double[partitions.size()][model.topology().nodes()];
    }

    /** A partition's process, as it follows from all the model's values. */
    static Derived<SiteProcess> process(Partition partition, ParameterSpace space) {
        return new Derived<>(space.allValuesOf(partition.model().parameters()), partition.model()::process);
    }

    /** The log likelihoods of some partitions, in a state with the model's own nodes. */
    public double[] of(int[] partitions, ChainState state) {
        DoubleSupplier[] values = new DoubleSupplier[partitions.length];
        long work = Arrays.stream(partitions)
                        .mapToLong(partition ->
                                model.partitions().get(partition).patterns().count())
                        .sum()
                * model.tips();
        Parallel.forEach(
                partitions.length,
                work,
                i -> values[i] = kernel(partitions[i])
                        .request(
                                model.topology(),
                                lengthsOf(partitions[i], state, 0),
                                process(partitions[i], state.values)));
        return Arrays.stream(values).mapToDouble(DoubleSupplier::getAsDouble).toArray();
    }

    /** Computes a state's own likelihoods afresh. */
    public void renew(ChainState state) {
        int count = state.logLikelihoods.length;
        System.arraycopy(of(IntStream.range(0, count).toArray(), state), 0, state.logLikelihoods, 0, count);
    }

    public double of(int partition, ChainState state) {
        return evaluate(partition, lengthsOf(partition, state, 0), state.values, null);
    }

    private double[] lengthsOf(int partition, ChainState state, double shortest) {
        double[] logLengths = state.logLengths[model.partitions().get(partition).clock()];
        double rate = relativeRates.of(partition, state.values);
        for (int branch = 0; branch < logLengths.length - 1; branch++) {
            lengths[partition][branch] = rate * Math.max(shortest, Math.exp(logLengths[branch]));
        }
        return lengths[partition];
    }

    /** About the greatest rate at which any site leaves a state, per unit of a clock's lengths. No such rate exceeds the greatest |eigenvalue|. */
    double fastestRate(double[] values) {
        return IntStream.range(0, lengths.length)
                .mapToDouble(partition -> relativeRates.of(partition, values)
                        * process(partition, values).components().stream()
                                .mapToDouble(component -> -component.rate()
                                        * Arrays.stream(component.system().eigenvalues())
                                                .min()
                                                .orElseThrow())
                                .max()
                                .orElseThrow())
                .max()
                .orElseThrow();
    }

    /** Whether every partition's kernel can draw histories. */
    public boolean drawsSubstitutions(double[] values) {
        return IntStream.range(0, lengths.length)
                .allMatch(partition -> kernels.get(partition)
                        .drawsSubstitutions(processes.get(partition).of(values)));
    }

    /** A history of each of some partitions, in a state with the topology's nodes. */
    List<SubstitutionCounts> drawSubstitutions(
            int[] partitions, Topology topology, ChainState state, RandomGenerator random) {
        long[] seeds = random.longs(partitions.length).toArray();
        return Parallel.map(
                partitions.length,
                (long) (model.work() * partitions.length / lengths.length),
                i -> kernel(partitions[i])
                        .drawSubstitutions(
                                topology,
                                lengthsOf(partitions[i], state, PathCounts.SHORTEST),
                                process(partitions[i], state.values),
                                seeds[i]));
    }

    /** The whole log likelihood of a draw, on any topology. */
    public double of(Draw draw) {
        double sum = 0;
        for (int partition = 0; partition < lengths.length; partition++) {
            sum += of(partition, draw);
        }
        return sum;
    }

    double of(int partition, Draw draw) {
        return kernel(partition)
                .logLikelihood(draw.topology(), lengthsOf(partition, draw), process(partition, draw.values()));
    }

    double[] lengthsOf(int partition, Draw draw) {
        double rate = relativeRates.of(partition, draw.values());
        return Arrays.stream(draw.lengths()[model.partitions().get(partition).clock()])
                .map(length -> rate * length)
                .toArray();
    }

    SiteProcess process(int partition, double[] values) {
        return processes.get(partition).of(values);
    }

    LikelihoodKernel kernel(int partition) {
        return kernels.get(partition);
    }

    boolean isMixture(int partition) {
        return kernel(partition) instanceof MixtureKernel;
    }

    MixtureKernel mixture(int partition) {
        return (MixtureKernel) kernel(partition);
    }

    /** One partition's for any lengths and parameter values, with the derivatives by the lengths if they are wanted. */
    double evaluate(int partition, double[] branchLengths, double[] values, double @Nullable [] gradient) {
        SiteProcess process = processes.get(partition).of(values);
        LikelihoodKernel kernel = kernels.get(partition);
        return gradient == null
                ? kernel.logLikelihood(model.topology(), branchLengths, process)
                : kernel.gradient(model.topology(), branchLengths, process, gradient);
    }

    @Override
    public void close() {
        kernels.forEach(LikelihoodKernel::close);
    }
}
