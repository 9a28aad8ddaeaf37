package org.varve.benchmarks;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Target;
import org.varve.host.Threads;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;
import org.varve.text.Numbers;

/** One iteration of a tuned chain on a fixed topology, and the memory that the chain and its data hold. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
public class ChainBenchmark {
    private static final int ITERATIONS = 10;

    /** A folder with an analysis.toml. */
    @Param("")
    public String analysis = "";

    @Param("1")
    public int threads;

    private Runnable iterations = () -> {};

    @Setup
    public void open() {
        LocalJob job = LocalJob.discovering(Path.of(analysis));
        long before = held();
        Chain chain = Providers.only(job, Sampler.class)
                .prepare(
                        job.analysis("analysis.toml", SequenceData.Use.EXACT).model(),
                        Providers.namedBackend(job, "java"),
                        1,
                        progress -> {})
                .open(Target.posterior(0), 0, null);
        chain.advance(100, true);
        System.out.println(Path.of(analysis).getFileName() + ": " + Numbers.rounded((double) (held() - before) / 1e6, 3)
                + " MB held");
        iterations = () -> chain.advance(ITERATIONS, false);
    }

    private static long held() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    @Benchmark
    @OperationsPerInvocation(ITERATIONS)
    public boolean iteration() {
        return Threads.helped(threads, () -> {
            iterations.run();
            return true;
        });
    }
}
