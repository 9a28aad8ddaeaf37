package org.varve.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.density.Density;
import org.varve.api.model.Calibration;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Prior;
import org.varve.api.model.SequenceData;
import org.varve.phylo.SitePatterns;
import org.varve.testkit.LocalJob;

class AnalysisTest {
    private static final String TOML = "alignment = \"a.fasta\"\ntree = \"t.nwk\"\ncalibrations = \"c.csv\"\n";
    private static final String RATES =
            "[cladeage]\ndiversification = [0.041, 0.081]\nturnover = [0.0011, 0.37]\nsampling = [0.0066, 0.01806]\n";

    private LocalJob job;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        job = LocalJob.discovering(folder)
                .with("a.fasta", ">Emys orba\nACGTAC\n>Emys_sp\nACGTAA\n>Chelus\nACGTTT\n>Pelusios\nAC-TTT\n")
                .with("t.nwk", "(((Emys_orba,Emys_sp),Chelus),Pelusios);")
                .with("c.csv", "clade,min,max\nroot,10,20\n")
                .with("a.toml", TOML);
    }

    private Model model(String... settings) {
        return job.analysis("a.toml", SequenceData.Use.EXACT, settings).model();
    }

    private List<Calibration> calibrations(String table) {
        job.with("c.csv", table.replace('/', '\n')).with("a.toml", TOML + RATES + "[clades]\nEmys = \"Emys_*\"\n");
        return model().chronology().calibrations();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "clade,taxa,min,max/x,Emys orba Emys sp,5,8|4|B(min=5, max=8, left=0, right=0.025)",
                "clade;taxa;max/x;'Emys orba', Emys_sp;8,5|4|U(max=8.5, right=0.025)",
                "clade,mrca,min/x,Emys_sp;Chelus,5|5|L(min=5, p=0.1, c=1, left=0)",
                "clade,node,density/Emys,Stem,exponential(3)|5|exponential(mean=3)",
                "clade,taxa,node,min,max/x,Emys* Chelus,stem,5,8|6|B(min=5, max=8, left=0, right=0.025)",
                "clade,taxa,fossil_min,fossil_max/x,Chelus,45,46|5|cladeage(fossil=45..46, diversification=0.041..0.081, turnover=0.0011..0.37, sampling=0.0066..0.01806)",
                "clade,taxa,density/x,Emys,\"cladeage(45, sampling=1)\"|5|cladeage(fossil=45, diversification=0.041..0.081, turnover=0.0011..0.37, sampling=1)",
                "\"\",clade,taxa,min,max/1,root,NA,5,NA|6|L(min=5, p=0.1, c=1, left=0)",
                "clade,max,weight/root,5,2/root,7,1|6|mixture(2: U(max=5, right=0.025), 1: U(max=7, right=0.025))"
            })
    void aRowMeansItsNodeAndDensity(String table, int node, String expression) {
        assertThat(calibrations(table))
                .singleElement()
                .extracting(calibration -> model().chronology().node(calibration), Calibration::expression)
                .containsExactly(node, expression);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "clade,taxa,min/x,Emys_sp Chelus,5|line 2|also leads to Emys_orba",
                "clade,taxa,min/x,Emys_sp Emys_obra,5|line 2|Did you mean 'Emys_orba'?",
                "clade,taxa,min/x,Chelus,5|line 2|Write 'stem'",
                "clade,fossil_min,fossil_max/root,5,6|line 2|stem of the whole tree",
                "clade,min,max/root,20,10|line 2|minimum 20 exceeds the maximum 10",
                "clade,min,max/root,10,20/Emys,25,30|line 3|'Emys' has a minimum of 25, but its ancestor 'root' (c.csv, line 2) has a maximum of 20",
                "clade,min,max/root,10,20/root,12,30|line 3|weight",
                "clade,min,maximum/root,10,20|line 1|Did you mean 'max'?",
                "clade,min,Max (Ma)/root,10,20|line 1|Did you mean 'max'?",
                "clade,max,type/Emys,10,stem|line 1|Did you mean 'node'?",
                "clade,min,density/root,10,U(3)|line 2|more than one way",
                "clade,min,/root,10,20|line 2|under no column",
                "clade,min/root,10 Ma|line 2|not a number",
                "clade,min/root,|line 2|has no age",
                "clade,min/x,4|line 2|names no taxa",
                "clade,density/root,lognorml(1)|line 2|Did you mean 'lognormal'?",
                "clade,density/root,lognormal(mean=1)|line 2|meanlog",
                "clade,min|a.toml|no calibration"
            })
    void aFaultyTableIsRefusedWithItsLine(String table, String place, String message) {
        assertThatThrownBy(() -> calibrations(table))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(place, message);
    }

    @Test
    void aMixtureOfFirstRecordsHasTheReferenceValues() {
        Density density = calibrations("clade,fossil_min,fossil_max,weight,note/Emys,83,89.8,2,a/Emys,98,100.3,1,b")
                .get(0)
                .density();
        assertThat(DoubleStream.of(95, 110, 150).map(density::logDensity).toArray())
                .containsExactly(new double[] {-4.3626, -3.8248, -5.3428}, within(1e-3));
        assertThat(new double[] {density.mean(), density.quantile(0.025), density.quantile(0.5), density.quantile(0.975)
                })
                .containsExactly(new double[] {118.93, 89.03, 115.90, 167.02}, within(0.011));
        assertThat(job.notices()).anyMatch(notice -> notice.contains("every clade with a fossil record"));
        assertThat(model("without=Emys#2").chronology().calibrations().get(0).fossils())
                .singleElement()
                .extracting(Calibration.Fossil::notes)
                .isEqualTo(Map.of("note", "a"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "[model]/clok = \"strict\"|line 5|Did you mean 'model.clock'?",
                "clock = \"strict\"|line 4|model.clock",
                "[modle]|line 4|Did you mean 'model'?",
                "[model]/clock = strict|line 5|not valid TOML",
                "[model]/clock = \"relaxed\"|line 5|lognormal",
                "[model]/partitions = \"charsets\"|a.fasta|no charsets",
                "[model]/tree_prior = \"conditional(birth=1, death=1)\"|line 5|needs sampling",
                "[priors]/kapa = \"gamma(2, 1)\"|line 5|Did you mean 'kappa'?",
                "[priors]/turnover = \"uniform(2, 3)\"|line 5|allows no value",
                "[run]/ess = 0|line 5|whole number",
                "[cladeage]/turnover = [0.5, 0.1]|line 5|runs downward",
                "[clades]/x = [\"Chelus\", \"Pelusio\"]|line 5|Did you mean 'Pelusios'?"
            })
    void aFaultyAnalysisIsRefusedWithItsLine(String more, String place, String message) {
        job.with("a.toml", TOML + more.replace('/', '\n'));
        assertThatThrownBy(this::model).isInstanceOf(InputException.class).hasMessageContainingAll(place, message);
    }

    @Test
    void treeAndAlignmentMustHaveTheSameTaxa() {
        job.with("t.nwk", "(((Emys_orba,Emys_sp),Chelys),Pelusios);");
        assertThatThrownBy(this::model).hasMessageContainingAll("'Chelus' is not in the tree", "'Chelys'");
        job.with("t.nwk", "(((Emys_orba,Emys_sp),Chelus),(Pelusios,Extra));");
        assertThatThrownBy(this::model).hasMessageContaining("in no alignment: Extra");
    }

    @Test
    void genesAreJoinedByNameAndMissingTaxaAreReported() {
        job.with("b.fasta", ">Pelusios\nGGC\n>Emys sp\nGGT\n");
        Model model = model("alignment=*.fasta", "model.partitions=codon12", "model.clocks=per-partition");
        assertThat(model.partitions())
                .extracting(partition -> partition.patterns().sites())
                .containsExactly(3L, 3L);
        SitePatterns first = model.partitions().get(0).patterns();
        assertThat(IntStream.range(0, 4).map(taxon -> first.code(2, taxon))).containsExactly(15, 4, 15, 4);
        assertThat(model.clockCount()).isEqualTo(2);
        assertThat(job.notices()).anyMatch(notice -> notice.contains("Emys_orba (1), Chelus (1)"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lognormal", "autocorrelated"})
    void defaultPriorsFollowTheUnitOfTime(String clock) {
        List<ModelParameter> inMa = model("model.clock=" + clock).parameters();
        job.with("c.csv", "clade,min,max\nroot,0.1,0.2\n");
        List<ModelParameter> inHundreds = model("model.clock=" + clock).parameters();
        ToDoubleFunction<ModelParameter> quartile = parameter -> parameter.prior() instanceof Prior.Independent each
                ? each.density().quantile(0.25)
                : parameter.prior() instanceof Prior.AverageAndShares shared
                        ? shared.average().quantile(0.25)
                        : 1;
        for (int i = 0; i < inMa.size(); i++) {
            assertThat(quartile.applyAsDouble(inHundreds.get(i)))
                    .as(inMa.get(i).name())
                    .isCloseTo(
                            quartile.applyAsDouble(inMa.get(i))
                                    * Math.pow(0.01, inMa.get(i).timePower()),
                            withinPercentage(1e-6));
        }
    }

    @Test
    void aVagueRateAloneIsNamedAsTooVagueToDateATree() {
        job.with(
                "a.toml",
                "alignment = 'a.fasta'\ntree = 't.nwk'\npriors.clock_rate = 'gamma(shape=0.001, scale=1000)'\n");
        assertThatThrownBy(this::model)
                .hasMessageContainingAll("line 3", "clock_rate alone sets the ages", "below 1e-15");
    }
}
