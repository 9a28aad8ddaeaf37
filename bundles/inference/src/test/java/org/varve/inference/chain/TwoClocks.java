package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Draw;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.BalancedStudy;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;
import org.varve.statistics.MonteCarlo;

/** A study of 32 taxa on two clocks, and the comparison of chains on it. */
final class TwoClocks {
    private TwoClocks() {}

    static Model model(Path folder, String clock, String treePrior, SequenceData.Use use) {
        return BalancedStudy.in(folder, 5, 2, 800)
                .with(
                        "c.tsv",
                        "clade\ttaxa\tdensity\nroot\t\tuniform(0.9, 1.1)\nx\ttaa*\tgamma(20, 35)\ny\ttbab*\tuniform(0.35, 0.8)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        [model]
                        partitions = "files"
                        substitution = "JC"
                        clocks = "per-partition"
                        """)
                .analysis("a.toml", use, "model.clock=" + clock, "model.tree_prior=" + treePrior)
                .model();
    }

    static Sampler.Chains reloaded(Model model, Sampler.Saved saved) {
        return new PosteriorSampler().prepare(model, new VectorBackend(), 1, saved, unfinished -> {}, progress -> {});
    }

    /** So rough a fit has a history drawn in every iteration. */
    static Sampler.Saved rough(Sampler.Saved saved) {
        Map<String, double[]> fit = new HashMap<>(saved.fit().arrays());
        fit.put("roughness", new double[] {10});
        return new Sampler.Saved(new Snapshot(fit), saved.search());
    }

    /** Those of the ages, the parameters, the likelihood and the prior. */
    static List<MonteCarlo> means(Chain chain) {
        chain.advance(200, true);
        List<double[]> rows = Stream.generate(() -> {
                    chain.advance(1, false);
                    Draw draw = chain.draw();
                    return Stream.of(Arrays.copyOfRange(draw.ages(), 32, 63), draw.values(), new double[] {
                                draw.logLikelihood(), draw.logPrior()
                            })
                            .flatMapToDouble(Arrays::stream)
                            .toArray();
                })
                .limit(3000)
                .toList();
        return IntStream.range(0, rows.get(0).length)
                .mapToObj(k ->
                        MonteCarlo.of(rows.stream().mapToDouble(row -> row[k]).toArray()))
                .toList();
    }

    /** Some 120 means are compared in a test class; a normal score passes 4.5 once in 150,000. */
    static void assertAgree(List<MonteCarlo> found, List<MonteCarlo> expected) {
        for (int k = 0; k < found.size(); k++) {
            double error =
                    Math.hypot(found.get(k).standardError(), expected.get(k).standardError());
            assertThat(Math.min(found.get(k).ess(), expected.get(k).ess())).isGreaterThan(100);
            assertThat(found.get(k).mean())
                    .as("feature %d", k)
                    .isCloseTo(expected.get(k).mean(), within(4.5 * error));
        }
    }
}
