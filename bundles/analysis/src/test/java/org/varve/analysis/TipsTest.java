package org.varve.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.InputException;
import org.varve.api.density.Range;
import org.varve.api.model.Model;
import org.varve.api.model.SequenceData;
import org.varve.api.model.Tips;
import org.varve.phylo.Constraint;
import org.varve.phylo.Topology;
import org.varve.testkit.LocalJob;

/** The table of tips: what its rows mean, and which of them are named when no tree allows them. */
class TipsTest {
    @TempDir
    Path folder;

    private Model read(String tips, String... settings) {
        return LocalJob.discovering(folder)
                .with("t.nwk", "(((A,B)ab,C)abc,(D,E)de);")
                .with("tips.csv", tips.replace('/', '\n'))
                .with("c.csv", "clade,mrca,density\nroot,,\"uniform(40, 60)\"\nyoung,A B,\"uniform(5, 10)\"\n")
                .with(
                        "stem.csv",
                        "clade,taxa,node,density\nroot,,,\"uniform(40, 60)\"\nx,A B,stem,\"uniform(5, 30)\"\n")
                .with("node.csv", "clade,mrca,density\nyoung,A B,\"uniform(5, 10)\"\n")
                .with("a.toml", "tree = 't.nwk'\ntips = 'tips.csv'\ncalibrations = 'c.csv'\n")
                .analysis("a.toml", SequenceData.Use.IGNORED, settings)
                .model();
    }

    @Test
    void anAgeIsTwoBoundsANumberADensityOrThatOfItsSite() {
        Model model =
                read("Taxon,Min,Max,Age,Density,Site/F,3,4,,,s/G,NA,NA,,,s/H,,,7,,/I,,,,gamma(8 2),/J,,,0,,/K,2,2,,,"
                        .replace("gamma(8 2)", "\"gamma(8, 2)\""));
        Tips tips = model.tipTable();
        assertThat(model.chronology().treePrior().name()).isEqualTo("fossilized");
        assertThat(model.taxa().names(tips.living(model.tips()))).containsExactly("A", "B", "C", "D", "E", "J");
        assertThat(tips.sites()).extracting(List::size).containsExactly(2, 1, 1, 1);
        assertThat(tips.rows().get(1).range()).isEqualTo(new Range(3, 4));
        assertThat(tips.rows().get(3).density().orElseThrow().mean()).isCloseTo(4, within(1e-9));
        assertThat(tips.rows().get(5).density()).isEmpty();
    }

    /** RevBayes's reader of taxa calls one extinct by its status or, without that, if its min_age is above 0. */
    @Test
    void aTaxonFileOfRevBayesKeepsItsLivingTaxa() {
        Model model = read("taxon,min_age,max_age,status/A,0.0,1.7,/B,0,0,/F,3,4,/G,0,2,extinct/H,0,2,extant");
        assertThat(model.taxa().names(model.tipTable().living(model.tips())))
                .containsExactly("A", "B", "C", "D", "E", "H");
        assertThat(model.tipTable().fossils())
                .extracting(tip -> tip.range())
                .containsExactly(new Range(3, 4), new Range(0, 2));
        assertThat(read("taxon,min,max/G,0,2").tipTable().fossils()).hasSize(1);
        assertThatThrownBy(() -> read("taxon,age,max_age/G,1,2")).hasMessageContaining("'max_age' looks as if");
    }

    @Test
    void everyStartHasEachFossilInItsCladeAndBelowEachMaximum() {
        Model model = read("taxon,age,clade,node/F,20,abc,crown/G,8,ab,crown/H,30,de,stem/I,35,,/J,20,A B,total");
        RandomGenerator random = new SplittableRandom(1);
        for (int start = 0; start < 50; start++) {
            Topology tree = model.permitted(Constraint.none(), random).orElseThrow();
            Function<String, List<String>> crown = names -> model.taxa()
                    .names(tree.clade(tree.commonAncestor(model.taxa().among(List.of(names.split(" "))))));
            assertThat(crown.apply("A C")).contains("F").doesNotContain("D", "E");
            assertThat(crown.apply("A B")).contains("G").doesNotContain("C", "F", "H", "I", "J");
            assertThat(crown.apply("A B J")).doesNotContain("C");
            assertThat(crown.apply("D E")).doesNotContain("H");
            assertThat(crown.apply("D E H")).doesNotContain("A", "B", "C");
        }
    }

    @Test
    void aStemCalibrationDatesTheSplitFromTheLivingSister() {
        Model model = read("taxon,age/F,3", "calibrations=stem.csv");
        assertThat(model.taxa().names(model.calibrations().get(1).ancestor().taxa()))
                .containsExactly("A", "B", "C");
    }

    @Test
    void eachEpochHasTheCommonPriorUnlessItHasItsOwn() {
        Model model = read("taxon,age/F,3", "epochs=20", "epochs=5", "priors.turnover=0.3", "priors.turnover_2=0.6");
        assertThat(model.parameters())
                .filteredOn(parameter -> parameter.name().startsWith("turnover"))
                .extracting(parameter -> parameter.prior().text())
                .containsExactly("fixed at 0.3", "fixed at 0.6", "fixed at 0.3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "taxon,age,clade,node/F,3,,/G,12,ab,crown||line 3;'G' is at least 12;'young' (;at most 10",
                "taxon,age/F,3/G,70||line 3;'G';'root'",
                "taxon,age,clade/F,3,de/G,3,|constraints=clade(F A, floating=G)|line 2;'F';clade(F A",
                "taxon,age/F,55|priors.origin=uniform(45, 50)|line 2;origin is at most 50",
                "taxon,age||no rows",
                "taxon,age/F,3|calibrations=node.csv|'root';priors.origin",
                "taxon,age/F,3|tree_prior=yule|no tips with ages",
                "taxon,age/F,3|priors.fossil_proportion=0|leave no fossil",
                "taxon,min,max/F,4,3||line 2;Swap",
                "taxon,min/F,4||line 2;one end",
                "taxon,age/F,4/F,5||line 3;also on line 2",
                "taxon,age,site/F,4,s/G,5,s||line 3;line 2;'s'",
                "taxon,age,clade,node/F,4,C,crown||line 2;no crown",
                "taxon,age,clade/F,4,abcc||line 2;Did you mean 'abc'?",
                "taxon,age/a,4||line 2;Spell it alike",
                "taxon,min_ma,max_ma/F,3,4||line 1;Did you mean 'min'?"
            })
    void whatNoTreeAllowsIsNamed(String tips, @Nullable String setting, String parts) {
        assertThatThrownBy(() -> read(tips, Stream.ofNullable(setting).toArray(String[]::new)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(parts.split(";", -1));
    }
}
