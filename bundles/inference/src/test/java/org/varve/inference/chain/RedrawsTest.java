package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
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
        return onAnyTree(
                Stream.concat(Stream.of("tree=t.nwk"), Stream.of(settings)).toArray(String[]::new));
    }

    private Model onAnyTree(String... settings) {
        return BalancedStudy.in(folder, 3, 4, 150)
                .with("c.tsv", "clade\tdensity\nroot\tuniform(0.9, 1.1)\n")
                .with("a.toml", """
                        alignment = "*.fasta"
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

    /** On an inferred topology and under a jump between models, the likeness has α and the invariant share, but not the exchange rates. */
    @Test
    void aLikenessGetsFurtherTriesOnlyForTheParametersThatItMoves() {
        Model model = onAnyTree("model.substitution=RJ+I+G4");
        Sampler.Chains chains = prepared(model, new Sampler.Saved(null, null));
        try (Chain chain = run(chains)) {
            assertThat(chain.acceptance())
                    .containsKey("a frequency and its exchange rates")
                    .doesNotContainKey("invariant and alpha");
            chain.attendTo(new Chain.Paces(
                    List.of(), 0, new double[0], Map.of("exchange_rates_AG(0)", 50.0, "alpha(1)", 50.0)));
            assertThat(chain.snapshot().get("level 0 step of " + REDRAW + ": 0")[SlowClocksTest.EFFORT])
                    .isEqualTo(1);
            assertThat(chain.snapshot().get("level 0 step of " + REDRAW + ": 1")[SlowClocksTest.EFFORT])
                    .isGreaterThan(1);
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
