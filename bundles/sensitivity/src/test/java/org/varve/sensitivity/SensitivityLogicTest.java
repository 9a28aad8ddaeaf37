package org.varve.sensitivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.varve.api.command.Arguments;
import org.varve.api.model.Analysis;
import org.varve.api.model.Ancestor;
import org.varve.api.model.Branches;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.model.TreeSpace;
import org.varve.api.sampling.Runner;
import org.varve.phylo.Constraint;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;

class SensitivityLogicTest {
    private static final Taxa TAXA = new Taxa(List.of("A", "B", "C", "D"));
    private static final Topology BALANCED = new Topology(TAXA, new int[] {0, 2, 4}, new int[] {1, 3, 5});

    /** (((D,C),B),A), with its taxa in that order. */
    private static final Topology LADDER =
            new Topology(new Taxa(List.of("D", "C", "B", "A")), new int[] {0, 4, 5}, new int[] {1, 2, 3});

    private static Ancestor ancestor(long taxa) {
        return new Ancestor(BitSet.valueOf(new long[] {taxa}), false);
    }

    private static Model model(Topology topology, boolean fixed, Calibration... calibrations) {
        Chronology chronology = new Chronology(topology, List.of(), List.of(calibrations), Map.of(), null, List.of());
        return new Model(
                new TreeSpace(topology, fixed, Constraint.none()),
                new Branches.Dated(chronology, null),
                new SequenceData.None());
    }

    private static List<Variant> variants(String... options) {
        Analysis baseline = new Analysis(
                "a",
                model(BALANCED, true),
                "Ma",
                Map.of(),
                new Arguments(Map.of()),
                Map.of("without", List.of("gone")),
                Analysis.Hessians.UNWANTED,
                Map.of(),
                Map.of(),
                Optional.empty());
        return Variant.parse(new Arguments(Map.of("vary", List.of(options))), baseline);
    }

    @Test
    void valuesAreSplitOutsideBracketsAlone() {
        assertThat(variants(
                        "tree_prior=yule,conditional(birth=1, death=1)",
                        "sampling=[0.1,0.2]",
                        "without=a;b#2",
                        "tree_prior=yule"))
                .containsExactly(
                        new Variant("tree_prior=yule", Map.of("model.tree_prior", List.of("yule"))),
                        new Variant(
                                "tree_prior=conditional(birth=1, death=1)",
                                Map.of("model.tree_prior", List.of("conditional(birth=1, death=1)"))),
                        new Variant("sampling=[0.1,0.2]", Map.of("cladeage.sampling", List.of("0.1", "0.2"))),
                        new Variant("without=a;b#2", Map.of("without", List.of("gone", "a", "b#2"))));
        assertThatThrownBy(() -> variants("clock=strict,")).hasMessageContaining("empty value");
        assertThatThrownBy(() -> variants("clock=f(1")).hasMessageContaining("unclosed");
    }

    @Test
    void aNodeIsMatchedByItsTaxaOrElseByItsCalibration() {
        Model baseline = model(BALANCED, true);
        Runner.Node ab = new Runner.Node("other; ab", true, ancestor(0b0011));
        assertThat(Comparison.match(baseline, new Runner.Node("C+D", false, ancestor(0b1100)), model(LADDER, true)))
                .contains(ancestor(0b0011));
        assertThat(Comparison.match(baseline, ab, model(LADDER, true))).isEmpty();
        assertThat(Comparison.match(
                        baseline,
                        ab,
                        model(LADDER, true, new Calibration("ab", ancestor(0b0110), null, "", null, List.of()))))
                .contains(ancestor(0b0111));
        // Where the topology is free, a row is the common ancestor of its taxa, whatever the example tree has.
        assertThat(Comparison.match(baseline, ab, model(LADDER, false))).contains(ancestor(0b1100));
    }
}
