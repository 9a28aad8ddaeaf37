package org.varve.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.varve.setup.Imported.edited;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.text.Numbers;

/** The expected values follow from the classes' sources in BEAST 2.7 and 2.8. */
class Beast2ImportTest {
    private static final String BASE = Imported.resource("cases/beast-base.xml");
    private static final String RELAXED = Imported.resource("peers/beast2-relaxed.xml");
    private static final String NORMAL = "<distr spec=\"Normal\" mean=\"50\" sigma=\"10\"/>";
    private static final String RATE_PRIOR = "<distr spec=\"LogNormalDistributionModel\" M=\"-6\" S=\"0.5\"/>";
    private static final String RATE_OPERATOR =
            "<operator spec=\"ScaleOperator\" parameter=\"@rate\" scaleFactor=\"0.5\" weight=\"1\"/>";

    @TempDir
    Path folder;

    private Imported named(String name) {
        return Imported.of(folder, Imported.resource("cases/" + name + ".xml"));
    }

    private Imported base(String... edits) {
        return Imported.of(folder, edited(BASE, edits));
    }

    /** The places of the rates are in the sources of the package SSM, and Varve's order is IQ-TREE's. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spec='substmodels.nucleotide.TVMef' rates='1 2 3 4 5'|TVM{1,2,3,4,5}+FQ",
                "spec='substmodels.nucleotide.TIM2uf' rates='1 2 3 4'|TIM2{1,2,4,3}+F",
                "spec='substmodels.nucleotide.TIM1' rates='1 2 3 4'|TIM{2,3,4,1}+FQ",
                "spec='substmodels.nucleotide.TPM1uf' rates='1 2 3'|K3Pu{2,3,1}+F",
                "spec='substmodels.nucleotide.SYM' rates='1 2 3 4 5 6'|GTR{1,2,3,4,5,6}+FQ",
                "spec='substmodels.nucleotide.F81'|F81+F",
                "spec='TIM' rateAG='2' rateCT='4' rateTransversions2='3'|TIM{2,3,4,1}+F"
            })
    void tiedRatesKeepTheirMatrix(String model, String notation) {
        assertThat(withMatrix(model).setting("substitution")).isEqualTo(notation);
    }

    private Imported withMatrix(String model, String... edits) {
        return Imported.of(folder, edited(edited(BASE, "spec=\"HKY\" kappa=\"@kappa\"", model), edits));
    }

    @Test
    void theirPriorsFollowTheRates() {
        Imported imported = withMatrix(
                        "spec='substmodels.nucleotide.TIM2uf' rates='@kappa'",
                        "lower=\"0\" value=\"2\"",
                        "value='0.25' dimension='4'",
                        "<distr spec=\"LogNormalDistributionModel\" M=\"1\" S=\"0.5\"/>",
                        "<distr spec='Dirichlet' alpha='1 2 3 4'/>")
                .whole();
        assertThat(Stream.of("substitution", "exchange_rates").map(imported::setting))
                .containsExactly("TIM2+F", "dirichlet(1,2,4,3)");
        assertThat(withMatrix("spec='substmodels.nucleotide.K80' rates='2 7'").setting("kappa"))
                .isEqualTo("3.5");
        assertThat(withMatrix("spec='GTR' rateAG='@kappa' rateCT='@kappa' rateAT='2' rateCG='2'")
                        .setting("substitution"))
                .isEqualTo("K3Pu+F");
    }

    @ParameterizedTest
    @ValueSource(strings = {"beast-base", "beast-no-state", "beast-prior-x-child", "beast-normal-tau"})
    void waysToWriteOneModelGiveOneAnalysis(String name) {
        Imported imported = named(name).whole();
        assertThat(Stream.of(
                                "substitution",
                                "clock",
                                "tree_prior",
                                "kappa",
                                "clock_rate",
                                "diversification",
                                "turnover")
                        .map(imported::setting))
                .containsExactly(
                        "HKY+F",
                        "strict",
                        "birth-death",
                        "lognormal(meanlog=1, sdlog=0.5)",
                        "lognormal(meanlog=-6, sdlog=0.5)",
                        "lognormal(meanlog=-3, sdlog=0.5)",
                        "0.5");
        assertThat(imported.calibration("AB")).containsExactly("A B", "", "crown", "normal(mean=50, sd=10)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"beast-in-state-no-operator", "beast-mutation-rate"})
    void aRateThatNoOperatorMovesIsFixed(String name) {
        assertThat(named(name).whole().setting("clock_rate")).isEqualTo("0.002");
    }

    @Test
    void onlyOperatorsThatActDecide() {
        assertThat(base(RATE_OPERATOR, RATE_OPERATOR.replace("weight=\"1\"", "weight=\"0\""))
                        .setting("clock_rate"))
                .isEqualTo("1");
        String sampler = "<operator spec='AdaptableOperatorSampler' weight='1'><parameter idref='rate'/>%s</operator>";
        assertThat(base(RATE_OPERATOR, sampler.replace("%s", "")).setting("clock_rate"))
                .isEqualTo("1");
        assertThat(base(
                                RATE_OPERATOR,
                                sampler.replace(
                                        "%s", "<operator spec='UpDownOperator' weight='1' up='@rate' down='@t'/>"))
                        .setting("clock_rate"))
                .startsWith("lognormal");
    }

    @Test
    void densitiesAreReadInEveryMode() {
        assertThat(named("beast-gamma-mode").whole().density("AB")).isEqualTo("gamma(offset=40, shape=2, rate=0.2)");
        assertThat(named("beast28-gamma").whole().density("AB")).isEqualTo("gamma(shape=25, rate=0.25)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        <distr spec='Gamma' alpha='4' beta='8'/>                             | gamma(shape=4, rate=0.125)
        <distr spec='Gamma' alpha='4' beta='8' mode='ShapeRate'/>            | gamma(shape=4, rate=8)
        <distr spec='Gamma' alpha='4' beta='8' mode='OneParameter'/>         | gamma(shape=4, rate=4)
        <distr spec='Gamma'/>                                                | gamma(shape=2, rate=0.5)
        <distr spec='beast.base.spec.inference.distribution.Gamma'/>         | gamma(shape=1, rate=1)
        <distr spec='Gamma' alpha='4' lambda='8'/>                           | gamma(shape=4, rate=8)
        <distr spec='Normal' mean='5' offset='40'><sigma>2</sigma></distr>   | normal(mean=45, sd=2)
        <distr spec='Uniform' lower='1' upper='9' offset='40'/>              | uniform(min=41, max=49)
        <LogNormal name='distr' M='1' S='2' meanInRealSpace='TRUE'/>         | lognormal(meanlog=-2, sdlog=2)
        <distr spec='Exponential' mean='$(wait=7)' offset='$(wait)'/>        | exponential(offset=7, mean=7)
        <distr spec='OffsetReal' offset='9'><distribution spec='Exponential'/></distr> | exponential(offset=9, mean=1)
        """)
    void aCalibrationKeepsItsDensity(String written, String expected) {
        assertThat(base(NORMAL, written).whole().density("AB")).isEqualTo(expected);
    }

    @Test
    void aMinimumWithoutEndStaysAMinimum() {
        Imported imported = base(NORMAL, "<distr spec='Uniform' lower='30' upper='Infinity'/>")
                .changing("without end");
        assertThat(imported.density("AB")).isEqualTo("uniform(min=30, max=3000)");
        assertThat(imported.setting("time_scale")).isEqualTo("30");
    }

    @Test
    void aLostCalibrationKeepsItsCladeAndGivesItsTrueReason() {
        Imported imported = base(NORMAL, "<distr spec='LaplaceDistribution' mu='50'/>");
        assertThat(imported.changes()).singleElement().asString().contains("AB", "LaplaceDistribution");
        assertThat(imported.setting("constraints")).isEqualTo("[\"clade(A B)\"]");
    }

    @Test
    void aCladeNamedRootIsNotTheRoot() {
        assertThat(base("id=\"AB\"", "id=\"root\"").whole().calibration("root_2"))
                .startsWith("A B");
    }

    @Test
    void ratesMultiply() {
        String site = "<siteModel spec=\"SiteModel\" >";
        assertThat(base(
                                site,
                                "<siteModel mutationRate='4'>",
                                RATE_PRIOR,
                                "<distr spec='Gamma' alpha='3' beta='0.001' offset='0.0001'/>")
                        .whole()
                        .setting("clock_rate"))
                .isEqualTo("gamma(offset=0.0004, shape=3, rate=250)");
        // The logs' means add, and so do their variances.
        Imported product = base(
                site,
                "<siteModel mutationRate='@birth'>",
                "birthDiffRate=\"@birth\"",
                "birthDiffRate='0.1'",
                "M=\"-3\" S=\"0.5\"",
                "M='-3' S='1.2'");
        assertThat(product.whole().setting("clock_rate")).isEqualTo("lognormal(meanlog=-9, sdlog=1.3)");
    }

    @Test
    void aParameterInTwoRolesIsReported() {
        base("<siteModel spec=\"SiteModel\" >", "<siteModel mutationRate='@kappa'>")
                .changing("kappa");
    }

    @Test
    void relativeRatesKeepTheirMean() {
        Imported imported = Imported.of(folder, RELAXED).whole();
        assertThat(imported.setting("partition_rates")).isEqualTo("dirichlet(1)");
        assertThat(imported.setting("clock_rate"))
                .startsWith("lognormal(meanlog=" + Numbers.rounded(Math.log(2 * 0.0015) - 0.125, 12));
        assertThat(imported.setting("clock_sigma")).isEqualTo("gamma(shape=3, rate=10)");
        assertThat(imported.calibration("DE")).contains("stem");
        Imported.of(folder, edited(RELAXED, "40 80", "1 1")).changing("not weighted by their sites");
    }

    @Test
    void partitionsThatShareEverythingAreOne() {
        String shared = edited(RELAXED, "mutationRate=\"@mu.$(n)\"", "", "kappa=\"@kappa.$(n)\"", "kappa='@kappa.one'");
        assertThat(Imported.of(folder, shared).changing("rates are equal").setting("linked"))
                .isEqualTo("kappa");
        assertThat(Imported.of(folder, edited(shared, "frequencies=\"@pi.$(n)\"", "frequencies='@pi.one'"))
                        .whole()
                        .setting("partitions"))
                .isEqualTo("none");
    }

    @Test
    void boundsCutAPrior() {
        assertThat(base(
                                RATE_PRIOR,
                                "<distr spec='Uniform' upper='Infinity'/>",
                                "lower=\"0\" value=\"1.0\"",
                                "upper='2' value='1'")
                        .whole()
                        .setting("clock_rate"))
                .isEqualTo("uniform(min=0, max=2)");
        assertThat(base(RATE_PRIOR, "<distr spec='Exponential'/>", "lower=\"0\" value=\"1.0\"", "lower='0.1' value='1'")
                        .whole()
                        .setting("clock_rate"))
                .isEqualTo("exponential(offset=0.1, mean=1)");
        base(RATE_PRIOR, "<distr spec='Uniform' upper='Infinity'/>").changing("improper");
    }

    @Test
    void theTreePriorKeepsItsSamplingAndSaysWhatItIsConditionedOn() {
        assertThat(named("beast-sample-probability").whole().setting("sampling_fraction"))
                .isEqualTo("0.01");
        named("beast-conditional-on-root").changing("conditionalOnRoot");
        base("BirthDeathGernhard08Model", "Coalescent").changing("treePrior (Coalescent)");
    }

    @Test
    void withoutOperatorsOnTheTopologyTheStartingTreeIsFixed() {
        Imported imported =
                Imported.of(folder, Imported.resource("peers/beast2-fixed.xml")).whole();
        assertThat(imported.file("tree.nwk")).isEqualTo("(((A,C),B),(D,E));\n");
        // λ = d/(1 − ε) and μ = ελ.
        assertThat(imported.setting("tree_prior"))
                .isEqualTo("multiplicative(birth=0.0333333333333, death=0.0133333333333, sampling=0.1)");
        base("spec=\"Exchange\"", "spec=\"ScaleOperator\"").changing("No operator changes the topology");
    }

    @Test
    void datedTipsAreReportedHoweverTheyAreGiven() {
        String trait = "<trait spec='TraitSet' traitname='date-backward' value='A=0,B=%s'/><taxonset id=\"all\"";
        base("<taxonset id=\"all\"", trait.replace("%s", "0.0")).whole();
        base("<taxonset id=\"all\"", trait.replace("%s", "3")).changing("need the fossilized", "calibration of root");
        String fixed = edited(
                Imported.resource("peers/beast2-fixed.xml"),
                "IsLabelledNewick",
                "adjustTipHeights='false' IsLabelledNewick");
        Imported.of(folder, fixed).whole();
        Imported.of(folder, edited(fixed, "D:45", "D:25")).changing("dates are not carried over");
    }

    @Test
    void filtersWeightsAndDataTypesAreObeyed() {
        Imported filtered = named("beast-filter-to-last-site").whole();
        assertThat(filtered.file("alignments/1-f.fasta")).startsWith(">A\nACGTAGAGAG\n");
        // The frequencies are counted in the whole alignment, and not in these sites.
        assertThat(filtered.setting("substitution")).startsWith("HKY+F{");
        assertThat(named("beast-user-datatype-nucleotide")
                        .file("alignments/1-gene.fasta")
                        .lines()
                        .filter(line -> line.matches("[ACGT]{60}")))
                .hasSize(6);
        assertThat(base("dataType=\"nucleotide\"", "weights='3" + ",0".repeat(18) + ",1'")
                        .whole()
                        .file("alignments/1-d.fasta"))
                .startsWith(">A\nAAAT\n");
    }

    @Test
    void whatNoCodeKnowsIsReportedOnce() {
        Imported imported =
                Imported.of(folder, edited(RELAXED, "<siteModel spec", "<rootFrequencies/><siteModel novel='1' spec"));
        imported.changing("The input 'rootFrequencies'", "novel='1'");
        assertThat(imported.report().text())
                .containsSubsequence("Changes to the model", "novel", "Notes", "This is not the file's model");
    }

    @Test
    void onlyThePosteriorCounts() {
        base("<tree id=\"t\"", "<tree novel='1' id=\"t\"").changing("novel='1' of t (Tree)");
        assertThat(base(
                                "<run ",
                                "<distribution id='idle' spec='MRCAPrior' tree='@t' taxonset='@all'>" + NORMAL
                                        + "</distribution><run ")
                        .whole()
                        .notes())
                .anyMatch(note -> note.contains("idle"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        dataType="nucleotide" | dataType='integer'                                  | of the type 'integer'
        ACTTACC               | AC7TACC                                            | has '7' at site 3
        x="@rate"             | x='@rat'                                           | line 16
        sigma="10"            | sigma='$(sd)'                                      | '$(sd)' is not a number
        </run>                | <plate var='n' range='1:999999999'/></run>         | plates expand
        <data id="d"          | <data id='d' spec='FilteredAlignment' data='@d'    | a filter of itself
        """)
    void aRefusalNamesItsCause(String from, String to, String cause) {
        assertThatThrownBy(() -> base(from, to))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }
}
