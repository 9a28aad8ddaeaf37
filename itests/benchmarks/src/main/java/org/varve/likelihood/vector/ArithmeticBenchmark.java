package org.varve.likelihood.vector;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.varve.benchmarks.Workload;

/** The floating-point operations per nanosecond of one whole likelihood, and of a loop of nothing but the widest FMAs. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 4, time = 1)
public class ArithmeticBenchmark {
    private static final VectorSpecies<Double> WIDEST = DoubleVector.SPECIES_PREFERRED;
    private static final int ROUNDS = 1 << 16;

    /** What JMH reports. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Count {
        public long flops;
    }

    /** A likelihood with four categories. Only the pruning of distinct patterns is counted as its work. */
    @State(Scope.Thread)
    public static class Problem {
        @Param({"cichlids", "protein"})
        public String data = "";

        private DoubleSupplier evaluation = () -> Double.NaN;
        private long flops;

        @Setup
        public void open() {
            Workload workload = Workload.of(data, 4);
            int states = workload.patterns().alphabet().states();
            flops = new RepeatPlan(workload.topology(), workload.patterns())
                            .blocks.stream()
                                    .flatMap(block -> Arrays.stream(
                                            block.pairs(),
                                            0,
                                            workload.topology().root()))
                                    .mapToLong(pairs -> pairs.length)
                                    .sum()
                    * 4
                    * 2
                    * states
                    * states;
            evaluation = workload.on(new VectorBackend());
        }
    }

    private final double[] sums = new double[12 * WIDEST.length()];

    @Benchmark
    public double likelihood(Problem problem, Count count) {
        count.flops += problem.flops;
        return problem.evaluation.getAsDouble();
    }

    private DoubleVector start(int index) {
        return DoubleVector.fromArray(WIDEST, sums, index * WIDEST.length());
    }

    /** Ten independent chains hide the latency. */
    @Benchmark
    public double peak(Count count) {
        DoubleVector x = start(10);
        DoubleVector y = start(11);
        DoubleVector a = start(0);
        DoubleVector b = start(1);
        DoubleVector c = start(2);
        DoubleVector d = start(3);
        DoubleVector e = start(4);
        DoubleVector f = start(5);
        DoubleVector g = start(6);
        DoubleVector h = start(7);
        DoubleVector i = start(8);
        DoubleVector j = start(9);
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
        count.flops += 20L * ROUNDS * WIDEST.length();
        return a.add(b).add(c).add(d).add(e).add(f).add(g).add(h).add(i).add(j).lane(0);
    }
}
