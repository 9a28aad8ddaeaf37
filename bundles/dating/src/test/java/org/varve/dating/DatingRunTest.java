package org.varve.dating;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.Job;
import org.varve.api.Provider;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Arguments;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Model;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Executor;
import org.varve.api.sampling.Peaks;
import org.varve.api.sampling.Runner;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.host.Threads;
import org.varve.phylo.Topology;
import org.varve.runs.AnalysisOptions;
import org.varve.statistics.Seeds;
import org.varve.testkit.LocalJob;

/** Runs on a sampler whose draws are a known function of the iteration. */
class DatingRunTest {
    private static final int TIPS = 100;

    @TempDir
    Path folder;

    /**
     * Every age and parameter is white noise that, after warm-up, keeps each value for a while. The log prior is the iteration's number.
     *
     * @param spell for how many iterations
     */
    private record Noise(long spell) implements Sampler {
        @Override
        public String name() {
            return "noise";
        }

        @Override
        public String description() {
            return "A stand-in.";
        }

        @Override
        public Chains prepare(
                Model model,
                @Nullable LikelihoodBackend backend,
                long seed,
                Saved earlier,
                Consumer<Saved> keep,
                Consumer<String> progress) {
            return new Chains() {
                @Override
                public Chain open(Target target, long index, @Nullable Snapshot snapshot) {
                    return new NoiseChain(model, index, spell, snapshot == null ? 0 : (long) snapshot.get("at")[0]);
                }

                @Override
                public Peaks peaks() {
                    return (Peaks) Proxy.newProxyInstance(
                            Peaks.class.getClassLoader(),
                            new Class<?>[] {Peaks.class},
                            (peaks, method, arguments) -> method.getReturnType() == int.class ? 0 : false);
                }

                @Override
                public Saved saved() {
                    return Saved.NOTHING;
                }

                @Override
                public Target.Reference reference(List<Draw> posterior) {
                    throw new UnsupportedOperationException();
                }
            };
        }
    }

    private static final class NoiseChain implements Chain {
        private final Model model;
        private final long index;
        private final long spell;
        private long at;

        NoiseChain(Model model, long index, long spell, long at) {
            this.model = model;
            this.index = index;
            this.spell = spell;
            this.at = at;
        }

        @Override
        public void advance(int iterations, boolean tuning) {
            at += iterations;
        }

        @Override
        public Draw draw() {
            double level = 1
                    + 0.01
                            * Seeds.stream(1, "noise", index, at <= 200 ? -at : at / spell)
                                    .nextGaussian();
            Topology topology = model.topology();
            double[] ages = new double[topology.nodes()];
            Arrays.setAll(ages, node -> level * (topology.tipCount(node) - 1) / TIPS);
            double[] values = model.parameters().stream()
                    .flatMap(parameter -> parameter.columns().stream())
                    .mapToDouble(column -> level)
                    .toArray();
            return new Draw(topology, ages, new double[0][], values, (double) at, 0, 0);
        }

        @Override
        public double exactLogLikelihood() {
            return 0;
        }

        @Override
        public Snapshot snapshot() {
            return new Snapshot(Map.of("at", new double[] {(double) at}));
        }

        @Override
        public void moveTo(Snapshot other) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Map<String, Double> acceptance() {
            return Map.of();
        }

        @Override
        public void close() {}
    }

    /** Reports its progress until it is stopped. */
    private static final class EndlessPriors implements EffectivePrior {
        @Override
        public String name() {
            return "endless";
        }

        @Override
        public String description() {
            return "A stand-in.";
        }

        @Override
        public Marginals compute(Model model, List<Ancestor> nodes, long seed, int ess, Job job) {
            while (true) {
                job.progress("Thinking");
                Threads.pause(Duration.ofMillis(10));
            }
        }
    }

    private LocalJob job(Provider... standIns) {
        Executor local = new Executor() {
            @Override
            public String name() {
                return "local";
            }

            @Override
            public String description() {
                return "A stand-in.";
            }

            @Override
            public <T> List<T> run(List<Supplier<T>> tasks, int threads) {
                return Threads.run(tasks, threads);
            }
        };
        List<Provider> providers = new ArrayList<>(LocalJob.discovering(folder).installed(Provider.class));
        providers.add(local);
        providers.addAll(List.of(standIns));
        return new LocalJob(folder, providers)
                .with(
                        "t.nwk",
                        "(".repeat(TIPS - 1) + "t0"
                                + IntStream.range(1, TIPS)
                                        .mapToObj(tip -> ",t" + tip + ")")
                                        .collect(Collectors.joining())
                                + "'normal(mean=5, sd=0.5)';")
                .with("a.toml", "tree = 't.nwk'\n");
    }

    private Runner.Result date(Job job, String out, String option, String value) {
        Arguments arguments = new Arguments(Map.of("seed", List.of("1"), option, List.of(value)))
                .with(AnalysisOptions.ANALYSIS, List.of("a.toml"))
                .with(AnalysisOptions.PRIOR_ONLY, List.of("true"));
        return new DatingRun().date(folder.resolve(out), arguments, null, job);
    }

    @Test
    void aLongRunThinsItsDrawsEvenlyAndResumesAsAnUnbrokenOne() {
        // An ESS of 200 takes 10,000 iterations, which as draws would be 16 MB.
        LocalJob job = job(new Noise(50));
        Runner.Result whole = date(job, "whole", "threads", "2");
        List<Draw> draws = whole.chains().get(0);
        int thinning = ((Number) requireNonNull(whole.report().data().get("iterations_per_draw"))).intValue();
        assertThat(whole.report().converged()).isTrue();
        assertThat(whole.findings()).anyMatch(finding -> finding.contains("far outside its calibration"));
        assertThat(thinning).isGreaterThan(1);
        assertThat(draws.get(0).logPrior()).isLessThanOrEqualTo(200.0 + 2 * thinning);
        assertThat(IntStream.range(1, draws.size())
                        .mapToDouble(
                                i -> draws.get(i).logPrior() - draws.get(i - 1).logPrior()))
                .containsOnly((double) thinning);
        assertThat(folder.resolve("whole/chain-1.log")).content().hasLineCount(1 + draws.size());

        assertThat(date(job, "broken", "max-time", "1ms").report().converged()).isFalse();
        date(job, "broken", "threads", "1");
        assertThat(folder.resolve("broken/chain-2.log")).hasSameBinaryContentAs(folder.resolve("whole/chain-2.log"));
    }

    @Test
    void theTimeLimitDropsTheEffectivePriorsAndKeepsThePosterior() {
        LocalJob job = job(new Noise(1), new EndlessPriors());
        Runner.Result result = date(job, "run", "max-time", "1ms");
        assertThat(result.priors()).isEmpty();
        assertThat(result.findings())
                .as("from a few draws, with the root far below its calibration")
                .isEmpty();
        assertThat(job.notices()).anyMatch(notice -> notice.contains("before the effective priors were known"));
        assertThat(folder.resolve("run/ages.tsv")).content().hasLineCount(TIPS);
    }
}
