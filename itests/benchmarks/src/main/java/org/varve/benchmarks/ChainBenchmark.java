package org.varve.benchmarks;

import org.openjdk.jmh.annotations.OperationsPerInvocation;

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
@Param("") public String analysis = "";

@Param("1") public int threads;

private Runnable iterations = () -> {};

@Setup public void open() {
LocalJob job = LocalJob.discovering(Path.of(analysis));
long before = held();
Chain chain = Providers.only(job, Sampler.class).prepare(job.analysis("analysis.toml", SequenceData.Use.EXACT).model(), Providers.namedBackend(job, "java"), 1, null, progress -> {}).open(0, null);
chain.advance(100, true);
System.out.println(Path.of(analysis).getFileName() + ": " + Numbers.rounded((double) (held() - before) / 1e6, 3) + " MB held");
iterations = () -> chain.advance(ITERATIONS, false);
}

private static long held() {
System.gc();
return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
}

@Benchmark
@OperationsPerInvocation(ITERATIONS)
public boolean iteration() {
return Threads.helped(threads, () -> { iterations.run(); return true; });
}
}
