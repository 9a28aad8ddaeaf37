package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.api.sampling.Target;
import org.varve.inference.BalancedStudy;
import org.varve.inference.PosteriorSampler;
import org.varve.likelihood.vector.VectorBackend;

/** Whole chains on four short genes. {@link CalibrationTest} checks the posterior of such chains. */
class RedrawsTest {
    private static final String REDRAW = "substitution parameters, from their likeness";

    @TempDir
    Path folder;

    private Model model(String... settings) {
        return BalancedStudy.in(folder, 3, 4, 150)
                .with("c.tsv", "clade\tdensity\nroot\tuniform(0.9, 1.1)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
                        tree = "t.nwk"
                        calibrations = "c.tsv"
                        model = {partitions = "files", substitution = "GTR+G4"}
                        """)
                .analysis("a.toml", SequenceData.Use.EXACT, settings)
                .model();
    }

    private static Sampler.Chains prepared(Model model, Sampler.Saved saved) {
        return new PosteriorSampler().prepare(model, new VectorBackend(), 1, saved, unfinished -> {}, progress -> {});
    }

    private static Chain run(Sampler.Chains chains) {
        Chain chain = chains.open(Target.posterior(0), 0, null);
        chain.advance(50, true);
        chain.advance(50, false);
        return chain;
    }

    @Test
    void mostDrawsAreAcceptedOnOneClockAndOnFour() {
        for (String clocks : new String[] {"shared", "per-partition"}) {
            try (Chain chain = run(prepared(model("model.clocks=" + clocks), new Sampler.Saved(null, null)))) {
                assertThat(chain.acceptance().get(REDRAW)).as(clocks).isGreaterThan(0.5);
            }
        }
    }

    @Test
    void linkedParametersStillMove() {
        Model model = model("model.linked=alpha");
        try (Chain chain = run(prepared(model, new Sampler.Saved(null, null)))) {
            assertThat(chain.acceptance().get("alpha")).isPositive();
            assertThat(chain.acceptance()).containsKey(REDRAW).doesNotContainKey("frequencies");
        }
    }

    @Test
    void aFitThatWasStoppedAmongTheLikenessesAndThenSavedGivesTheSameChain() {
        Model model = model();
        AtomicReference<Sampler.Saved> kept = new AtomicReference<>(new Sampler.Saved(null, null));
        assertThatThrownBy(() -> new PosteriorSampler()
                        .prepare(model, new VectorBackend(), 1, kept.get(), kept::set, doing -> {
                            if (doing.endsWith("partition 3 of 4")) {
                                throw new IllegalStateException("stopped");
                            }
                        }))
                .hasMessageContaining("stopped");
        try (Chain resumed = run(prepared(model, prepared(model, kept.get()).saved()));
                Chain unbroken = run(prepared(model, new Sampler.Saved(null, null)))) {
            Snapshot expected = unbroken.snapshot();
            assertThat(resumed.snapshot().arrays()).usingRecursiveComparison().isEqualTo(expected.arrays());
        }
    }
}
