package org.varve.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.text.Numbers;

/** The expected values follow from the sources of MrBayes 3.2.7a, and from what its showmodel prints. */
class MrBayesImportTest {
    private static final String MATRIX =
            Imported.resource("cases/mb-abbreviations.nex").split("begin mrbayes", 2)[0];
    private static final String HALVES = "partition p = 2: 1-10, 11-.; set part=p;";
    private static final String CLOCK = "prset brlenspr=clock:uniform treeagepr=uniform(90,110) clockratepr=exp(100);";

    @TempDir
    Path folder;

    private Imported named(String name) {
        return Imported.of(folder, Imported.resource("cases/" + name + ".nex"));
    }

    private Imported block(String commands) {
        return Imported.of(folder, MATRIX + "begin mrbayes;\n" + commands + "\nend;\n");
    }

    @Test
    void abbreviationsAreSpeltOut() {
        Imported imported = named("mb-abbreviations").whole();
        assertThat(Stream.of("substitution", "clock", "clock_rate", "tree_prior")
                        .map(imported::setting))
                .containsExactly(
                        "GTR+I+G4", "strict", "exponential(mean=0.01)", "multiplicative(birth=1, death=1, sampling=0)");
        assertThat(imported.density("root")).isEqualTo("uniform(min=90, max=110)");
        assertThat(block("LS ns = 6 ra = g [a [nested; ] comment] nga=8; prs statefreqpr = fix ( eq );")
                        .whole()
                        .setting("substitution"))
                .isEqualTo("GTR+FQ+G8");
    }

    @Test
    void densitiesOnAgesTakeTheAgesMeanAndSd() {
        Imported imported = named("mb-common-densities").changing("conditions the birth-death process");
        double variance = Math.log(1.01);
        assertThat(imported.density("ab"))
                .isEqualTo("lognormal(meanlog=" + Numbers.rounded(Math.log(50) - variance / 2, 12) + ", sdlog="
                        + Numbers.rounded(Math.sqrt(variance), 12) + ")");
        assertThat(imported.density("cd")).isEqualTo("reweighted(1: normal(mean=40, sd=5), 29.99999997, -1e9, 30, 0)");
        assertThat(imported.density("root")).isEqualTo("gamma(shape=100, rate=1)");
    }

    @Test
    void theClockRatesLognormalIsOnTheLogScale() {
        Imported imported = named("mrbayes-lognormal-clockrate");
        assertThat(imported.setting("clock_rate")).isEqualTo("lognormal(meanlog=-7, sdlog=0.6)");
        assertThat(imported.setting("diversification")).isEqualTo("exponential(mean=0.1)");
    }

    @Test
    void aClockTreeHasMrBayessDefaults() {
        Imported imported = block("prset brlenspr=clock:uniform;").whole();
        assertThat(imported.setting("clock_rate")).isEqualTo("1");
        assertThat(imported.density("root")).isEqualTo("gamma(shape=1, rate=1)");
    }

    @Test
    void samplingIsCarriedOver() {
        Imported imported = block(CLOCK + "prset brlenspr=clock:birthdeath sampleprob=0.05 samplestrat=div;")
                .changing("conditions the birth-death process");
        assertThat(Stream.of("tree_prior", "sampling_fraction", "sampling").map(imported::setting))
                .containsExactly("birth-death", "0.05", "diversified");
    }

    @Test
    void eachPartitionKeepsItsModelItsPriorsAndItsLinks() {
        Imported imported = named("mb-per-partition-prior").whole();
        assertThat(imported.file("analysis.toml"))
                .containsSubsequence("priors.alpha = \"0.1\"", "priors.alpha = \"50\"");
        assertThat(imported.setting("linked")).contains("frequencies");
        assertThat(block(HALVES + "lset applyto=(2) nst=6; prset ratepr=var; unlink statefreq=(all);")
                        .whole()
                        .file("analysis.toml"))
                .contains(
                        "[partitions.\"1-part1\"]\nsubstitution = \"F81\"",
                        "[partitions.\"2-part2\"]\nsubstitution = \"GTR\"");
        block("partition p = 3: 1-5, 6-10, 11-.; set part=p; prset ratepr=var; unlink statefreq=(3);")
                .changing("among only some");
    }

    @Test
    void linkedPartitionsAreOne() {
        assertThat(block(HALVES + "lset nst=6 rates=gamma;").whole().setting("partitions"))
                .isEqualTo("none");
        block(HALVES + "unlink statefreq=(1-2);").changing("rates are equal");
        block(HALVES + "unlink brlens=(all);").changing("brlens");
        assertThat(block(HALVES + "unlink statefreq=(all); prset ratepr=dirichlet(2,5);")
                        .whole()
                        .setting("partition_rates"))
                .isEqualTo("dirichlet(2,5)");
    }

    @Test
    void aProteinMatrixKeepsItsOwnFrequencies() {
        assertThat(named("mb-protein-frequencies").whole().setting("substitution"))
                .isEqualTo("WAG");
    }

    @Test
    void oneConcentrationIsSharedAmongTheStates() {
        assertThat(block("prset statefreqpr=dirichlet(8);").whole().setting("frequencies"))
                .isEqualTo("dirichlet(2)");
    }

    @Test
    void deletedTaxaAndExcludedSitesAreLeftOut() {
        Imported imported = block(
                        CLOCK
                                + "taxset last = 3-.; delete last; restore D; exclude all; include 1-. \\ 5; constraint abc = 1-3; prset topologypr=constraints(1);")
                .whole();
        assertThat(imported.file("alignments/1-all.fasta")).isEqualTo(">A\nACGT\n>B\nACGT\n>D\nACGT\n");
        assertThat(imported.setting("constraints")).isEqualTo("[\"clade(A B)\"]");
    }

    @Test
    void aCalibrationThatMrBayesIgnoresIsLeftOutForItsTrueReason() {
        String calibrated = CLOCK + "constraint ab = A B; calibrate ab = uniform(10,20);";
        assertThat(block(calibrated + "prset topologypr=constraints(ab);")
                        .whole()
                        .notes())
                .anyMatch(note -> note.contains("nodeagepr"));
        assertThat(block(calibrated + "prset nodeagepr=calibrated;").whole().calibration("ab"))
                .isEmpty();
        block(CLOCK + "calibrate A = fixed(0) B = fixed(3); prset nodeagepr=calibrated;")
                .changing("need the fossilized");
    }

    @Test
    void aCalibratedRootReplacesTheTreeAgePrior() {
        assertThat(block(
                                CLOCK
                                        + "constraint root = 1-.; calibrate root = fixed(100); prset topologypr=constraints(root) nodeagepr=calibrated;")
                        .whole()
                        .density("root"))
                .isEqualTo("uniform(min=99.999, max=100.001)");
    }

    @Test
    void theModelIsTheOneThatTheFirstChainRuns() {
        assertThat(block("lset nst=6; mcmc ngen=10; lset rates=gamma; sumt;")
                        .whole()
                        .setting("substitution"))
                .isEqualTo("GTR");
        block("mcmc; lset nst=6; mcmc;").changing("several analyses");
        assertThat(block("lset nst=6;" + HALVES).whole().setting("substitution"))
                .isEqualTo("F81");
    }

    @Test
    void executedFilesAndFixedTreesAreRead() throws IOException {
        Files.writeString(
                folder.resolve("data.nex"),
                MATRIX
                        + "begin trees; translate 1 D, 2 C, 3 B, 4 A; tree best = [&R] ((1:1,2:1)0.9:1,(3:1,4:1):1); end;");
        Imported imported = Imported.of(
                        folder, "#NEXUS\nbegin mrbayes; exe data.nex;" + CLOCK + "prset topologypr=fixed(best); end;")
                .whole();
        assertThat(imported.file("tree.nwk")).isEqualTo("((D,C),(B,A));\n");
        assertThat(Imported.of(
                                folder,
                                "#NEXUS\nbegin mrbayes; exe data.nex; delete B;" + CLOCK
                                        + "prset topologypr=fixed(1); end;")
                        .whole()
                        .setting("exclude"))
                .isEqualTo("[\"B\"]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lset covarion=yes;",
                "lset nucmodel=codon;",
                "lset novel=1;",
                "novel;",
                "mcmc data=no;",
                "propset NNI(Tau,V)$prob=0;",
                "lset rates=adgamma;"
            })
    void whatIsNotCarriedOverIsAChange(String command) {
        assertThat(block(command).changes()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        lset n=6;                      | could be
        lset nst=3;                    | line 10
        lset nst=6 prset ratepr=var;   | nst=6 prset
        exclude 1-21;                  | among the 20 sites
        partition p = 2: 1-10, 10-.;   | exactly one part
        set partition=q;               | No partition is named
        execute input;                 | A second matrix
        """)
    void aRefusalNamesItsCause(String commands, String cause) {
        assertThatThrownBy(() -> block(commands))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }
}
