package org.varve.benchmarks;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;

/** One full likelihood on each backend: the figures behind the rule of {@code auto}. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class KernelBenchmark {
    @Param({"fishes", "cichlids", "protein"})
    public String data = "";

    @Param({"1", "4"})
    public int categories;

    @Param({"java", "beagle"})
    public String backend = "";

    private DoubleSupplier evaluation = () -> Double.NaN;

    @Setup
    public void open() {
        evaluation =
                Workload.of(data, categories).on(Providers.namedBackend(LocalJob.discovering(Path.of("")), backend));
    }

    @Benchmark
    public double logLikelihood() {
        return evaluation.getAsDouble();
    }
}
