package org.varve.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.varve.api.Parallel;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.host.Threads;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;
import org.varve.testkit.RandomProblems;

/**
 * A study's partitions on another backend beside the Java one: the median milliseconds on the clock for the likelihood and the
 * gradient of all, and how far the results differ. The arguments are the backend, the analysis, and any settings.
 */
public record DeviceTimes(
        Topology topology, List<SitePatterns> partitions, List<SiteProcess> processes, double[] lengths) {
    private static final int RATES = 4;
    private static final double NANOSECONDS_EACH = 1.5e9;

    private record Result(double likelihoodTime, double gradientTime, double[] likelihoods, double[] gradient) {}

    public static void main(String[] arguments) {
        LocalJob job = LocalJob.discovering(Path.of("").toAbsolutePath());
        Model model = job.analysis(
                        arguments[1], SequenceData.Use.EXACT, Arrays.copyOfRange(arguments, 2, arguments.length))
                .model();
        RandomGenerator random = new SplittableRandom(1);
        List<SitePatterns> partitions =
                model.partitions().stream().map(Partition::patterns).toList();
        DeviceTimes times = new DeviceTimes(
                model.topology(),
                partitions,
                model.partitions().stream()
                        .map(partition -> process(partition, random))
                        .toList(),
                Workload.lengths(model.topology(), partitions.get(0), random));
        System.out.printf(
                "%s: %d taxa, %d patterns in %d partitions%n",
                arguments[1],
                model.tips(),
                partitions.stream().mapToInt(SitePatterns::count).sum(),
                partitions.size());
        LikelihoodBackend java = Providers.namedBackend(job, "java");
        LikelihoodBackend other = Providers.namedBackend(job, arguments[0]);
        int cores = Runtime.getRuntime().availableProcessors();
        Result expected = times.on(java, 1);
        print("java, one thread", expected, expected);
        print("java, " + cores + " threads", times.on(java, cores), expected);
        print(arguments[0], times.on(other.batched(), 1), expected);
        if (partitions.size() > 1) {
            print(arguments[0] + ", an instance each", times.on(other, 1), expected);
        }
    }

    /** Four rates for each random matrix, of which a mixture has as many as would give its own components. */
    private static SiteProcess process(Partition partition, RandomGenerator random) {
        int matrices = Math.max(1, partition.model().categories() / RATES);
        return RandomProblems.mixture(partition.patterns().alphabet().states(), matrices, RATES, 0, random);
    }

    private static void print(String label, Result found, Result expected) {
        System.out.printf(
                "  %-28s likelihood %8.2f ms, gradient %8.1f ms; relative differences %.1e and %.1e%n",
                label,
                found.likelihoodTime,
                found.gradientTime,
                difference(found.likelihoods, expected.likelihoods),
                difference(found.gradient, expected.gradient));
    }

    /** The norm of the difference, over that of the expected values. */
    private static double difference(double[] found, double[] expected) {
        return Math.sqrt(IntStream.range(0, found.length)
                        .mapToDouble(i -> Math.pow(found[i] - expected[i], 2))
                        .sum()
                / Arrays.stream(expected).map(value -> value * value).sum());
    }

    private Result on(LikelihoodBackend backend, int threads) {
        List<LikelihoodKernel> kernels = IntStream.range(0, partitions.size())
                .mapToObj(i -> backend.open(
                        partitions.get(i), processes.get(i).components().size()))
                .toList();
        long work = (long) topology.tips()
                * partitions.stream().mapToInt(SitePatterns::count).sum();
        Supplier<double[]> likelihoods = () ->
                Parallel.map(kernels.size(), work, i -> kernels.get(i).request(topology, lengths, processes.get(i)))
                        .stream()
                        .mapToDouble(DoubleSupplier::getAsDouble)
                        .toArray();
        Supplier<double[]> gradient = () -> Parallel.map(kernels.size(), work, i -> {
                    double[] own = new double[lengths.length];
                    kernels.get(i).gradient(topology, lengths, processes.get(i), own);
                    return own;
                })
                .stream()
                .flatMapToDouble(Arrays::stream)
                .toArray();
        Result result = Threads.helped(
                threads, () -> new Result(time(likelihoods), time(gradient), likelihoods.get(), gradient.get()));
        kernels.forEach(LikelihoodKernel::close);
        return result;
    }

    /** The first half of the rounds warms up. A result that moves would show a race. */
    private static double time(Supplier<double[]> work) {
        DoubleStream.Builder times = DoubleStream.builder();
        double[] first = work.get();
        long begun = System.nanoTime();
        for (long start = begun; start - begun < NANOSECONDS_EACH; start = System.nanoTime()) {
            if (!Arrays.equals(work.get(), first)) {
                throw new IllegalStateException("The same call gave another result.");
            }
            times.add((System.nanoTime() - start) / 1e6);
        }
        double[] all = times.build().toArray();
        Arrays.sort(all, all.length / 2, all.length);
        return all[3 * all.length / 4];
    }
}
