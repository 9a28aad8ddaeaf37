package org.varve.inference.likelihood;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.DatingModel;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.inference.state.ChainState;
import org.varve.inference.state.ParameterSpace;

/** The kernels of all partitions, for one chain. Different partitions may be evaluated at once. */
public final class ExactLikelihood implements AutoCloseable {
    private final DatingModel model;
    private final List<LikelihoodKernel> kernels = new ArrayList<>();
    private final int[] firstValues;
    private final double[][] processValues;
    private final @Nullable SiteProcess[] processes;
    private final RelativeRates relativeRates;
    private final double[][] lengths;

    public ExactLikelihood(DatingModel model, ParameterSpace space, LikelihoodBackend backend) {
        this.model = model;
        List<Partition> partitions = model.partitions();
        partitions.forEach(partition ->
                kernels.add(backend.open(partition.patterns(), partition.model().categories())));
        firstValues = partitions.stream()
                .mapToInt(partition -> space.firstValue(
                        space.indexOf(partition.model().parameters().get(0))))
                .toArray();
        processValues = partitions.stream()
                .map(partition -> new double
                        [partition.model().parameters().stream()
                                .mapToInt(ModelParameter::size)
                                .sum()])
                .toArray(double[][]::new);
        processes = new SiteProcess[partitions.size()];
        relativeRates = new RelativeRates(model.data(), space);
        lengths = new double[partitions.size()][model.topology().nodes()];
    }

    /** The log likelihoods of some partitions in a chain's state. */
    public double[] of(int[] partitions, ChainState state) {
        double[] values = new double[partitions.length];
        long work = Arrays.stream(partitions)
                        .mapToLong(partition ->
                                model.partitions().get(partition).patterns().count())
                        .sum()
                * model.topology().tips();
        Parallel.forEach(partitions.length, work, i -> values[i] = of(partitions[i], state));
        return values;
    }

    public double of(int partition, ChainState state) {
        double[] logLengths = state.logLengths[model.partitions().get(partition).clock()];
        double rate = relativeRates.of(partition, state.values);
        for (int branch = 0; branch < logLengths.length - 1; branch++) {
            lengths[partition][branch] = rate * Math.exp(logLengths[branch]);
        }
        return evaluate(partition, lengths[partition], state.values, null);
    }

    /** The same for any lengths and parameter values, with the derivatives by the lengths if they are wanted. */
    double evaluate(int partition, double[] branchLengths, double[] values, double @Nullable [] gradient) {
        double[] own = processValues[partition];
        int first = firstValues[partition];
        SiteProcess process = processes[partition];
        if (process == null || !Arrays.equals(own, 0, own.length, values, first, first + own.length)) {
            System.arraycopy(values, first, own, 0, own.length);
            process = model.partitions().get(partition).model().process(own);
            processes[partition] = process;
        }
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
