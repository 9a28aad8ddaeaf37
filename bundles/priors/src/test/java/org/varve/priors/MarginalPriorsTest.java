package org.varve.priors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.density.Density;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.phylo.Topology;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Uniformity;

class MarginalPriorsTest {
    private LocalJob job;

    @BeforeEach
    void makeJob(@TempDir Path folder) {
        job = LocalJob.discovering(folder);
    }

    private Chronology chronology(String tree, String treePrior) {
        return job.with("t.nwk", tree)
                .with("a.toml", "tree='t.nwk'\n[model]\ntree_prior='" + treePrior + "'\n")
                .analysis("a.toml", SequenceData.Use.IGNORED)
                .model()
                .chronology();
    }

    private static List<Ancestor> nodes(Chronology chronology) {
        Topology topology = chronology.topology();
        return IntStream.range(topology.tips(), topology.nodes())
                .mapToObj(node -> Ancestor.of(topology, node))
                .toList();
    }

    private EffectivePrior.Marginals marginals(Chronology chronology) {
        return new MarginalPriors().compute(Model.of(chronology), nodes(chronology), 1, 5000, job);
    }

    /** Below a root at 1, a caterpillar's k ages are the order statistics of k uniforms: the i-th is Beta(i, k + 1 - i). */
    @ParameterizedTest
    @ValueSource(ints = {3, 200})
    void aCaterpillarsAgesAreOrderStatistics(int nodes) {
        String tree = "(".repeat(nodes + 1) + "t"
                + IntStream.rangeClosed(0, nodes)
                        .mapToObj(tip -> ",t" + tip + ")")
                        .collect(Collectors.joining()) + "'uniform(0.99999, 1.00001)';";
        Chronology chronology = chronology(tree, "multiplicative(1, 1, 0)");
        EffectivePrior.Marginals marginals = marginals(chronology);
        assertThat(marginals.method()).isEqualTo("message passing");
        for (int i = 1; i <= nodes; i++) {
            double mean = i / (nodes + 1.0);
            double sd = Math.sqrt(mean * (1 - mean) / (nodes + 2));
            Density density = marginals.of(nodes(chronology).get(i - 1));
            assertThat(density.mean()).isCloseTo(mean, within(0.01 * sd));
            assertThat(density.sd()).isCloseTo(sd, withinPercentage(1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"birth-death", "yule", "multiplicative(0.3, 0.1, 0.2)", "flat"})
    void messagePassingAgreesWithTheSampler(String treePrior) {
        Chronology chronology = chronology(
                "((((A,B)'L(3)',C),(D,E)'mixture(1: uniform(1, 2), 2: gamma(9, 1, 4))'),((F,G),H))'B(10, 20)';",
                treePrior);
        EffectivePrior.Marginals marginals = marginals(chronology);
        assertThat(marginals.method()).isEqualTo("message passing");
        SampledPrior.Drawn drawn = SampledPrior.draw(Model.of(chronology), nodes(chronology), 1, 20_000, job);
        marginals
                .byNode()
                .forEach((node, density) -> assertThat(Math.sqrt(drawn.ess())
                                * Uniformity.distance(Arrays.stream(
                                                drawn.ages()[nodes(chronology).indexOf(node)])
                                        .map(density::cdf)
                                        .toArray()))
                        .as("node %s", node)
                        .isLessThan(Uniformity.CRITICAL));
    }

    @Test
    void theConditionalPriorIsSampledAndLeavesALoneCalibrationAlone() {
        Chronology chronology =
                chronology("((((A,B),C)'uniform(1, 4)',(D,E)),(F,G))'uniform(2, 5)';", "conditional(2, 1, 0.1)");
        EffectivePrior.Marginals joint = marginals(chronology);
        assertThat(joint.method()).startsWith("sampling");
        // The two uniforms, cut to child < root, as a double integral.
        assertThat(joint.of(chronology.calibrations().get(0).ancestor()).mean())
                .isCloseTo(2.2619, within(4 * 0.8 / Math.sqrt(5000)));
        // Alone, the root is U(4.925), so the child's density is in proportion to 1 - 0.975 t/4.925.
        double slope = 0.975 / 4.925;
        assertThat(new Diagnosis(Model.of(chronology), joint, 1, 1000, job)
                        .findings
                        .get(0)
                        .alone()
                        .mean())
                .isCloseTo((7.5 - slope * 21) / (3 - slope * 7.5), within(1e-3));
    }

    @Test
    void aGapIsBlamedOnTheCalibrationThatCausesIt() {
        Chronology chronology = chronology(
                "(((A,B)'young uniform(1, 9)',C)'cap uniform(4, 5)',(D,E)'aside uniform(2, 3)')'top uniform(10, 11)';",
                "flat");
        List<Diagnosis.Finding> findings =
                new Diagnosis(Model.of(chronology), marginals(chronology), 1, 1000, job).findings;
        assertThat(findings.get(0).causes()).contains("cap").doesNotContain("aside", "top");
        assertThat(Diagnosis.explain(findings.get(0))).startsWith("young is in effect younger");
        assertThat(findings.subList(1, 4)).allMatch(finding -> finding.causes().isEmpty());
    }

    @Test
    void conflictsAreThePairsThatAreNotInOrder() {
        Chronology chronology =
                chronology("((((A,B)'a B(1, 2)',C)'b B(1, 2)',D)'c B(1.5, 3)',(E,F)'d B(1, 9)')'e B(2, 4)';", "flat");
        assertThat(Conflicts.of(Model.of(chronology)))
                .extracting(
                        pair -> chronology.calibrations().get(pair.younger()).clade()
                                + chronology.calibrations().get(pair.older()).clade())
                .containsExactly("ab", "de");
    }

    @Test
    void anAllowanceCutsTheChainsShortAndALargerOneGoesOnFromThere() {
        Chronology chronology =
                chronology("((((A,B),C)'uniform(1, 4)',(D,E)),(F,G))'uniform(2, 5)';", "conditional(2, 1, 0.1)");
        Model model = Model.of(chronology);
        List<Ancestor> nodes = nodes(chronology);
        KeptPriors kept = KeptPriors.of(job.directory().resolve("priors.bin"), nodes, 1000);
        double work = 2 * SampledPrior.iterationWork(model) * (PriorChains.TUNING + 300.5);
        SampledPrior.Drawn cut = SampledPrior.draw(model, nodes, 1, 1000, work, kept, job);
        assertThat(cut.cut()).isTrue();
        assertThat(cut.ages()[0]).hasSize(600);
        double[][] whole = SampledPrior.draw(model, nodes, 1, 1000, job).ages();
        assertThat(SampledPrior.draw(model, nodes, 1, 1000, 100 * work, kept, job)
                        .ages())
                .isDeepEqualTo(whole);
        // Without a sampler, the draws can only be the kept ones.
        LocalJob bare = new LocalJob(job.directory(), List.of());
        assertThat(SampledPrior.draw(model, nodes, 1, 1000, 100 * work, kept, bare)
                        .ages())
                .isDeepEqualTo(whole);
    }

    @Test
    void messagePassingGivesWayToSamplingWhereItIsNotAllowedItsWork() {
        Chronology chronology = chronology("(((A,B),C),(D,E))'uniform(2, 5)';", "birth-death");
        DoubleFunction<String> method = work -> new MarginalPriors()
                .compute(
                        Model.of(chronology),
                        nodes(chronology),
                        1,
                        400,
                        new EffectivePrior.Allowance(work, job.directory().resolve("priors.bin")),
                        job)
                .orElseThrow()
                .method();
        assertThat(method.apply(1e5)).startsWith("sampling");
        assertThat(method.apply(1e12)).isEqualTo("message passing");
    }

    /** On a grid that suits a small tree, the errors of 5,000 nodes add up to a false ridge, which no lattice covers. */
    @Test
    void aLargeTreeKeepsItsLattice() {
        String tree = "(".repeat(4999) + "t0"
                + IntStream.range(1, 5000).mapToObj(tip -> ",t" + tip + ")").collect(Collectors.joining())
                + "'B(90, 110)';";
        Chronology chronology = chronology(tree, "birth-death");
        assertThat(Lattice.of(chronology, new AgeGrid(chronology, 1))).hasSizeBetween(50, 200);
    }
}
