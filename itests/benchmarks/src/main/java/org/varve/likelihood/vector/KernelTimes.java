package org.varve.likelihood.vector;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.benchmarks.Workload;
import org.varve.likelihood.arithmetic.VectorMath;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;

/**
 * The microseconds of one thread's CPU time that the kernels take, as the least of many rounds. An argument is DATA:MODEL:TASKS.
 * The tasks are l for a likelihood, g for a gradient, h for a history, b for BEAGLE's likelihood, and p for the share of the
 * peak arithmetic rate, counting only the pruning of distinct patterns.
 */
public final class KernelTimes {
    private static final double WARM_UP = 0.7e9;
    private static final double MEASUREMENT = 0.15e9;
    private static final double SHORTEST_ROUND = 2e6;

    /** Few enough that the method is compiled whole: entered in mid-loop, it would box its vectors. */
    private static final int ROUNDS = 1 << 9;

    private final Set<String> warm = new HashSet<>();

    private KernelTimes() {}

    public static void main(String[] arguments) {
        KernelTimes times = new KernelTimes();
        for (String argument : arguments) {
            String[] parts = argument.split(":", 3);
            Workload workload = Workload.of(parts[0], parts[1]);
            StringBuilder line = new StringBuilder(parts[0] + " " + parts[1]);
            for (String task : parts[2].split("", parts[2].length())) {
                line.append("  %s %.1f".formatted(task, times.of(workload, task)));
            }
            System.out.println(line);
        }
    }

    private double of(Workload workload, String task) {
        LikelihoodBackend backend =
                Providers.namedBackend(LocalJob.discovering(Path.of("")), task.equals("b") ? "beagle" : "java");
        SiteProcess process = workload.process();
        int components = process.components().size();
        double[] gradient = new double[workload.lengths().length];
        SplittableRandom seeds = new SplittableRandom(1);
        try (LikelihoodKernel kernel = backend.open(workload.patterns(), components)) {
            Runnable work = switch (task) {
                case "g" -> () -> kernel.gradient(workload.topology(), workload.lengths(), process, gradient);
                case "h" ->
                    () -> kernel.drawSubstitutions(workload.topology(), workload.lengths(), process, seeds.nextLong());
                default -> () -> kernel.logLikelihood(workload.topology(), workload.lengths(), process);
            };
            double time = time(
                    task.replace("p", "l")
                            + process.states()
                            + components % 2
                            + process.profiles().isEmpty(),
                    work);
            return task.equals("p") ? 100 * operations(workload) / time / peak() : time;
        }
    }

    private static double operations(Workload workload) {
        int[] all = IntStream.range(0, workload.patterns().count()).toArray();
        int states = workload.process().states();
        return 2.0
                * states
                * states
                * workload.process().components().size()
                * RepeatPlan.of(workload.topology(), workload.patterns(), all).classes();
    }

    private double peak() {
        double[] sums = new double[12 * VectorMath.WIDTH];
        return 20.0 * ROUNDS * VectorMath.WIDTH / time("peak", () -> multiplyAndAdd(sums));
    }

    /** Work of one kind runs the same compiled code, and is warmed up once. */
    private double time(String kind, Runnable work) {
        if (warm.add(kind)) {
            least(work, WARM_UP);
        }
        return least(work, MEASUREMENT) / 1e3;
    }

    private static long now() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static double least(Runnable work, double nanoseconds) {
        work.run();
        double least = Double.POSITIVE_INFINITY;
        long begun = now();
        for (int repeats = 1; now() - begun < nanoseconds; ) {
            long start = now();
            for (int i = 0; i < repeats; i++) {
                work.run();
            }
            double taken = (double) (now() - start);
            least = Math.min(least, taken / repeats);
            repeats *= taken < SHORTEST_ROUND ? 2 : 1;
        }
        return least;
    }

    /** Ten independent chains hide the latency. */
    private static void multiplyAndAdd(double[] sums) {
        int lanes = VectorMath.WIDTH;
        DoubleVector x = VectorMath.load(sums, 10 * lanes);
        DoubleVector y = VectorMath.load(sums, 11 * lanes);
        DoubleVector a = VectorMath.load(sums, 0);
        DoubleVector b = VectorMath.load(sums, lanes);
        DoubleVector c = VectorMath.load(sums, 2 * lanes);
        DoubleVector d = VectorMath.load(sums, 3 * lanes);
        DoubleVector e = VectorMath.load(sums, 4 * lanes);
        DoubleVector f = VectorMath.load(sums, 5 * lanes);
        DoubleVector g = VectorMath.load(sums, 6 * lanes);
        DoubleVector h = VectorMath.load(sums, 7 * lanes);
        DoubleVector i = VectorMath.load(sums, 8 * lanes);
        DoubleVector j = VectorMath.load(sums, 9 * lanes);
        for (int round = 0; round < ROUNDS; round++) {
            a = a.fma(x, y);
            b = b.fma(x, y);
            c = c.fma(x, y);
            d = d.fma(x, y);
            e = e.fma(x, y);
            f = f.fma(x, y);
            g = g.fma(x, y);
            h = h.fma(x, y);
            i = i.fma(x, y);
            j = j.fma(x, y);
        }
        a.add(b).add(c).add(d).add(e).add(f).add(g).add(h).add(i).add(j).intoArray(sums, 0);
    }
}
