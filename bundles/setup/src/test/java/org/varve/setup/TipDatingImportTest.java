package org.varve.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.varve.setup.Imported.edited;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.testkit.Prerequisites;

/** The expected values follow from the sources of MrBayes 3.2.7a, and of BEAST 2's packages SA and MM. */
class TipDatingImportTest {
    private static final String MRBAYES = Imported.resource("peers/mrbayes-fossils.nex");
    private static final String BEAST = Imported.resource("peers/beast2-fossils.xml");
    private static final String STRATEGY = "samplestrat=random 1: 12, 1: 12, 1: 12";

    @TempDir
    Path folder;

    private Imported of(String text, String... pairs) {
        return Imported.of(folder, edited(text, pairs));
    }

    @Test
    void aTotalEvidenceAnalysisOfMrBayesIsCarriedOverWhole() {
        Imported imported = of(MRBAYES, "Z=uniform(3,5)", "Z=offsetexp(3,5)").whole();
        assertThat(Stream.of(
                                "tree_prior",
                                "epochs",
                                "sampling_fraction",
                                "fossil_proportion",
                                "clock",
                                "clock_variance")
                        .map(imported::setting))
                .containsExactly(
                        "fossilized",
                        "12",
                        "0.5",
                        "reweighted(1: beta(alpha=2, beta=3), 0.000000999999999, -1e9, 0.000001, 0)",
                        "igr",
                        "uniform(min=0.001, max=0.01)");
        assertThat(imported.file("tips.tsv").lines().skip(1))
                .containsExactly("X\t8\t11\t\t", "Y\t\t\t15\t", "Z\t\t\t\texponential(offset=3, mean=2)");
        assertThat(imported.file("analysis.toml"))
                .contains(
                        "[partitions.\"1-bones\"]\nsubstitution = \"Mkv{mrbayes}+G4\"",
                        "[partitions.\"2-gene\"]\nsubstitution = \"GTR+G4\"");
        // The morphology stands in the matrix's columns 9 to 12.
        assertThat(imported.file("alignments/1-bones.nex")).contains("A  0{01}0\n", "X  1?2\n", "ctype ordered: 3;");
    }

    @Test
    void mrBayessBoundsOnTheRatesAreKept() {
        Imported imported = of(MRBAYES, " extinctionpr=beta(2,2) fossilizationpr=beta(2,3)", "")
                .whole();
        assertThat(Stream.of("turnover", "fossil_proportion").map(imported::setting))
                .containsExactly("uniform(min=0, max=0.999999)", "uniform(min=0.000001, max=1)");
    }

    @Test
    void aCharacterKeepsTheStatesOfADeletedTaxon() {
        assertThat(of(MRBAYES, "exclude 10;", "exclude 10; delete X;").whole().file("alignments/1-bones.nex"))
                .contains("highest_states  122", "delete highest_states");
    }

    @Test
    void shiftsAreReadInBothOfMrBayessForms() {
        Imported old =
                of(MRBAYES, STRATEGY, "samplestrat=diversity 2: 20 0, 12 0").whole();
        assertThat(Stream.of("epochs", "sampling").map(old::setting)).containsExactly("12, 20", "diversified");
        of(MRBAYES, STRATEGY, "samplestrat=random 2: 20 12").changing("shift at fewer: diversification");
        of(MRBAYES, STRATEGY, "samplestrat=random 1: 20 0.1").changing("share of all lineages");
    }

    @Test
    void whatMrBayesHasAndVarveLacksIsAChange() {
        of(MRBAYES, STRATEGY, "samplestrat=fossiltip")
                .changing("a lineage ends", "parameters of samplestrat=fossiltip");
        of(MRBAYES, "clock:fossilization", "clock:uniform").changing("need the fossilized");
        of(MRBAYES, "coding=variable", "coding=informative").changing("coding=informative");
        of(MRBAYES, "ctype ordered", "ctype irrev").changing("irreversible");
        of(MRBAYES, "clockvarpr=igr", "clockvarpr=iln ilnvarpr=fixed(1)").changing("without characters");
        assertThat(of(MRBAYES, "coding=variable", "coding=all").whole().file("analysis.toml"))
                .contains("\"Mk+G4\"");
    }

    @Test
    void aTotalEvidenceAnalysisOfBeastIsCarriedOverWhole() {
        Imported imported = of(BEAST).whole();
        assertThat(Stream.of("tree_prior", "origin", "sampling_fraction", "substitution", "clock")
                        .map(imported::setting))
                .containsExactly("fossilized", "uniform(min=20.5, max=60.5)", "0.5", "Mkv{all}", "exponential");
        assertThat(imported.file("tips.tsv").lines().skip(1)).containsExactly("X\t8.5\t11.5\t\t", "Y\t\t\t15.5\t");
        // The constant columns are gone, and BEAST would not have used the set of states.
        assertThat(imported.file("alignments/1-two.nex")).contains("nchar=2", "A  0?\n");
        assertThat(imported.file("alignments/2-three.nex")).contains("ctype ordered: 1 2;", "highest_states  22");
    }

    @Test
    void theSampledAncestorPackagesPriorOnATipIsAnOrdinaryOne() {
        assertThat(of(BEAST, "\"MRCAPrior\"", "'sa.math.distributions.SAMRCAPrior'")
                        .whole()
                        .meaning())
                .isEqualTo(of(BEAST).meaning());
    }

    @Test
    void constraintsFromATreeOrFromTwoSetsAreCarriedOver() {
        String prior = "<distribution spec=\"Prior\" x=\"@net\">";
        assertThat(of(
                                BEAST,
                                prior,
                                "<distribution spec='MultiMonophyleticConstraint' tree='@tree' isBinary='false' newick='((A:1,B)ab:2,X,C);'/>"
                                        + prior)
                        .whole()
                        .file("analysis.toml"))
                .contains("constraints = [\"clade(A B)\", \"clade(A B X C)\"]");
        assertThat(of(BEAST, prior, """
<distribution spec='CladeConstraint' tree='@tree'>
<taxonsetIn id='in' spec='TaxonSet'><taxon id='A' spec='Taxon'/><taxon id='B' spec='Taxon'/></taxonsetIn>
<taxonsetOut spec='TaxonSet'><taxon id='C' spec='Taxon'/></taxonsetOut>
</distribution>""" + prior).whole().file("analysis.toml")).contains("clade(A B, floating=X Y)");
    }

    /** BEAUti files a character with the states 0 and 2 among the binary ones. */
    @Test
    void aStateBeyondItsFiltersIsMissingAsInBeast() {
        Imported imported = of(BEAST, "0110012", "2110012").whole();
        assertThat(imported.file("alignments/1-two.nex")).contains("nchar=2", "B  ?1\n");
        assertThat(imported.setting("substitution")).isEqualTo("Mkv{all}");
        assertThat(imported.notes()).anyMatch(note -> note.contains("beyond their nrOfStates"));
    }

    private Imported withSecondClock(String clock, String... pairs) {
        return of(
                edited(
                        BEAST,
                        " branchRateModel=\"@clock\">",
                        ">" + clock,
                        "</state>",
                        "<parameter id='other' name='stateNode' value='0.5'/><stateNode id='more' spec='IntegerParameter' dimension='8' value='1'/></state>",
                        "<distribution spec=\"Prior\" x=\"@net\">",
                        "<distribution spec='Prior' x='@other'><distr spec='Uniform' lower='0.1' upper='0.9'/></distribution><distribution spec='Prior' x='@net'>",
                        "</run>",
                        "<operator spec='ScaleOperator' parameter='@other' weight='1'/><operator spec='UniformOperator' parameter='@more' weight='1'/></run>"),
                pairs);
    }

    @Test
    void eachClockKeepsThePriorOnItsOwnRate() {
        String relaxed =
                "<branchRateModel spec='UCRelaxedClockModel' clock.rate='@other' rateCategories='@more' tree='@tree'><distr spec='Exponential' mean='2'/></branchRateModel>";
        assertThat(withSecondClock(relaxed).whole().file("analysis.toml"))
                .contains(
                        "[partitions.\"1-two\"]\nclock = \"clock1\"\npriors.clock_rate = \"exponential(mean=0.02)\"",
                        "[partitions.\"2-three\"]\nclock = \"clock2\"\npriors.clock_rate = \"uniform(min=0.2, max=1.8)\"");
        assertThat(withSecondClock("<branchRateModel spec='StrictClockModel' clock.rate='@other'/>")
                        .changing("The clock of three is now exponential")
                        .file("analysis.toml"))
                .contains("uniform(min=0.1, max=0.9)");
    }

    /** As the sampled-ancestor package writes an extinct clade: heights above an offset, and ranges that refer to their taxa. */
    @Test
    void anOffsetAndSamplingDatesGiveAgesFromToday() {
        Imported imported = of(
                        BEAST,
                        "taxonset=\"@uncertain\" windowSize=\"1\" weight=\"1\"/>",
                        "taxonset=\"@uncertain\" weight=\"1\"><samplingDates taxon=\"@X\" lower=\"12\" upper=\"13\"/><samplingDates taxon=\"@X\" lower=\"1\" upper=\"2\"/></operator>",
                        "removalProbability=\"0\"",
                        "removalProbability=\"0\" treeWOffset=\"@offset\"",
                        "<run ",
                        "<x id=\"offset\" spec=\"TreeWOffset\" tree=\"@tree\" offset=\"3\"/><run ")
                .whole();
        assertThat(imported.file("tips.tsv")).contains("A\t\t\t3\t", "X\t12\t13\t", "Y\t\t\t18.5\t");
    }

    @Test
    void datesRunEitherWayFromTheYoungestTip() {
        Imported forward = of(
                        BEAST,
                        "date-backward",
                        "date",
                        "A=0,B=0,C=0,X=9.5,Y=15.5",
                        "A=2000,B=2000-01-01,C=2000,X=1990,Y=1984.5",
                        "lower=\"8.5\" upper=\"11.5\"",
                        "lower='1988.5' upper='1991.5'")
                .whole();
        assertThat(forward.file("tips.tsv")).isEqualTo(of(BEAST).file("tips.tsv"));
        assertThat(of(BEAST, "A=0,B=0,C=0", "A=2,B=2,C=2")
                        .changing("is 2 less than")
                        .file("tips.tsv"))
                .contains("X\t6.5\t9.5", "Y\t\t\t13.5");
    }

    @Test
    void fixedRatesOfBirthAndDeathAreConverted() {
        Imported imported = of(
                        BEAST,
                        "diversificationRate=\"@net\" turnover=\"0.5\" samplingProportion=\"0.3\"",
                        "birthRate='0.3' deathRate='0.2' samplingRate='0.1'")
                .whole();
        assertThat(Stream.of("diversification", "turnover", "fossil_proportion").map(imported::setting))
                .containsExactly("0.1", "0.666666666667", "0.333333333333");
    }

    @Test
    void whatBeastHasAndVarveLacksIsAChange() {
        of(BEAST, "removalProbability=\"0\"", "removalProbability='0.5'").changing("removalProbability");
        assertThat(of(BEAST, "conditionOnSampling", "conditionOnRhoSampling")
                        .whole()
                        .setting("condition"))
                .isEqualTo("living");
        of(BEAST, "conditionOnSampling=\"true\"", "").changing("conditioned on nothing");
        of(BEAST, "upper=\"60.5\"", "upper='Infinity'").changing("now flat up to 1550");
        assertThat(of(BEAST, "origin=\"@origin\"", "conditionOnRoot='true'")
                        .changing("flat above its minimum")
                        .density("root"))
                .isEqualTo("uniform(min=15.5, max=1550)");
    }

    @ParameterizedTest
    @CsvSource({
        "bears/fossils-only/mrbayes.nex, 14, 1",
        "bears/total-evidence/mrbayes.nex, 14, 0",
        "hymenoptera/small.nex, 10, 0",
        "hymenoptera/hymfossil.nex, 45, 0",
        "bears/fossils-only/beast.xml, 14, 2"
    })
    void realAnalysesImportAndAreValid(String file, int fossils, int changes) throws IOException {
        Imported imported = Imported.of(folder, Files.readString(Prerequisites.shared("data/" + file)));
        assertThat(imported.report().data().get("fault")).isEqualTo("");
        assertThat(imported.file("tips.tsv").lines()).hasSize(1 + fossils);
        assertThat(imported.changes()).hasSize(changes);
    }
}
