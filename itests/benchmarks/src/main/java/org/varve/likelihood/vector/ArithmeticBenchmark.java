package org.varve.likelihood.vector;

import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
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
    /** Few enough that the method is compiled whole: entered in mid-loop, it would box its vectors. */
    private static final int ROUNDS = 1 << 9;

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
            int[] all = IntStream.range(
                            0,
                            Math.min(
                                    RepeatPlan.MOST_PATTERNS,
                                    workload.patterns().count()))
                    .toArray();
            flops = RepeatPlan.of(workload.topology(), workload.patterns(), all).classes() * 4 * 2 * states * states;
            evaluation = workload.on(new VectorBackend());
        }
    }

    private final double[] sums = new double[12 * WIDEST.length()];

    @Benchmark
    public double likelihood(Problem problem, Count count) {
        count.flops += problem.flops;
        return problem.evaluation.getAsDouble();
    }

    /** Ten independent chains hide the latency. */
    @Benchmark
    public void peak(Count count) {
        int lanes = WIDEST.length();
        DoubleVector x = DoubleVector.fromArray(WIDEST, sums, 10 * lanes);
        DoubleVector y = DoubleVector.fromArray(WIDEST, sums, 11 * lanes);
        DoubleVector a = DoubleVector.fromArray(WIDEST, sums, 0);
        DoubleVector b = DoubleVector.fromArray(WIDEST, sums, lanes);
        DoubleVector c = DoubleVector.fromArray(WIDEST, sums, 2 * lanes);
        DoubleVector d = DoubleVector.fromArray(WIDEST, sums, 3 * lanes);
        DoubleVector e = DoubleVector.fromArray(WIDEST, sums, 4 * lanes);
        DoubleVector f = DoubleVector.fromArray(WIDEST, sums, 5 * lanes);
        DoubleVector g = DoubleVector.fromArray(WIDEST, sums, 6 * lanes);
        DoubleVector h = DoubleVector.fromArray(WIDEST, sums, 7 * lanes);
        DoubleVector i = DoubleVector.fromArray(WIDEST, sums, 8 * lanes);
        DoubleVector j = DoubleVector.fromArray(WIDEST, sums, 9 * lanes);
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
        count.flops += 20L * ROUNDS * lanes;
        a.add(b).add(c).add(d).add(e).add(f).add(g).add(h).add(i).add(j).intoArray(sums, 0);
    }
}
