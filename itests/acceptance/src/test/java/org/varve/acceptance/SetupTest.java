package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupTest {
    static final String BEAST = """
<beast version="2.7">
<data id="all">
  <sequence taxon="A" value="ACGTACGTACGT"/><sequence taxon="B" value="ACGTACGTACGA"/>
  <sequence taxon="C" value="ACGTACGAACTA"/><sequence taxon="D" value="ACCTACGAACTA"/>
</data>
<run spec="MCMC">
  <state>
    <parameter id="kappa" name="stateNode">2</parameter><parameter id="rate" name="stateNode">1</parameter>
    <parameter id="birth" name="stateNode">1</parameter>
  </state>
  <distribution spec="CompoundDistribution">
    <distribution spec="beast.base.evolution.speciation.YuleModel" birthDiffRate="@birth"/>
    <prior name="distribution" x="@kappa"><Gamma name="distr" alpha="6" beta="0.5"/></prior>
    <prior name="distribution" x="@rate"><OneOnX name="distr"/></prior>
    <prior name="distribution" x="@birth"><Exponential name="distr" mean="0.1"/></prior>
    <distribution spec="MRCAPrior" monophyletic="true">
      <taxonset id="Every"><taxon id="A"/><taxon id="B"/><taxon id="C"/><taxon id="D"/></taxonset>
      <LogNormal name="distr" offset="90" meanInRealSpace="true" M="20" S="0.5"/>
    </distribution>
    <distribution spec="FossilPrior" monophyletic="true">
      <taxonset id="Pair"><taxon idref="A"/><taxon idref="B"/></taxonset>
      <fossilDistr spec="FossilCalibration" minOccuranceAge="45" maxOccuranceAge="46" minDivRate="0.041" maxDivRate="0.081"
        minTurnoverRate="0.0011" maxTurnoverRate="0.37" minSamplingRate="0.0066" maxSamplingRate="0.01806"/>
    </distribution>
    <distribution spec="DuoFossilPrior" monophyletic="true">
      <taxonset id="Single"><taxon idref="D"/></taxonset>
      <duoFossilDistr spec="DuoFossilCalibration" minYoungerOccuranceAge="10" maxYoungerOccuranceAge="11" minOlderOccuranceAge="20"
        maxOlderOccuranceAge="21" weightYoungerOccurance="2" weightOlderOccurance="1" minDivRate="0.05" minTurnoverRate="0.1" minSamplingRate="0.01"/>
    </distribution>
    <distribution id="skyline" spec="BayesianSkyline"/>
    <distribution spec="TreeLikelihood">
      <data id="first" spec="FilteredAlignment" data="@all" filter="1::3,2::3"/>
      <siteModel id="site" gammaCategoryCount="4" shape="0.5"><substModel spec="HKY" kappa="@kappa"/></siteModel>
      <branchRateModel id="clock" spec="StrictClockModel" clock.rate="@rate"/>
    </distribution>
    <distribution spec="TreeLikelihood" siteModel="@site" branchRateModel="@clock">
      <data id="third" spec="FilteredAlignment" data="@all" filter="3-12\\3"/>
    </distribution>
  </distribution>
  <plate var="p" range="kappa,rate,birth"><operator spec="ScaleOperator" parameter="@$(p)" weight="1"/></plate>
</run>
</beast>
""";

    static final String MRBAYES = """
#NEXUS
begin data; dimensions ntax=5 nchar=12; format datatype=dna; matrix
A ACGTACGTACGT
B ACGTACGTACGA
C ACGTACGAACTA
D ACCTACGAACTA
E ACCTACGAACTR
; end;
begin mrbayes;
  charset one = 1-6; charset two = 7-.; exclude 1 2; [lset nst=1;]
  partition halves = 2: one, two; set partition = halves;
  lset applyto=(all) nst=6 rates=invgamma; unlink shape=(all);
  prset applyto=(all) ratepr=variable shapepr=exp(2) brlenspr=clock:birthdeath clockvarpr=igr;
  constraint ab = A B; constraint no negative = 3 4; constraint unused = A C;
  calibrate ab = offsetgamma(10, 14, 2) root = offsetlognormal(20, 30, 5) E = fixed(3);
  prset topologypr=constraints(ab, no) nodeagepr=calibrated samplestrat=diversity;
  mcmc ngen=1000000;
end;
""";

    @TempDir
    Path folder;

    private double meanOf(Map<String, String> calibration) {
        return Varve.json("density", calibration.get("density")).number("mean");
    }

    @Test
    void initWritesFilesThatRunOnceAFossilIsFilledIn() throws IOException {
        Path study = folder.resolve("study");
        Varve.json("init", Varve.example("simulated.nex"), "--tree", Varve.example("topology.nwk"), "--out", study);
        assertThat(Varve.refusal("check", study.resolve("analysis.toml")))
                .contains("calibrations.csv", "line 2", "min");
        Varve.write(
                study,
                "calibrations.csv",
                Files.readString(study.resolve("calibrations.csv")).replace("root,,,,,", "root,,,,155,250"));
        assertThat(Varve.run("check", study.resolve("analysis.toml")).expect(0).out())
                .contains("23 taxa", "GTR+G4");
        assertThat(Varve.refusal("init", Varve.example("simulated.nex"), "--out", study))
                .contains("never overwritten");
        assertThat(study.resolve("calibrations.csv")).content().contains("155");
    }

    @Test
    void aBeastFileKeepsItsMeaningAndListsWhatIsLost() throws IOException {
        Path out = folder.resolve("out");
        Varve.Outcome outcome = Varve.json("import", Varve.write(folder, "b.xml", BEAST), "--out", out);
        assertThat(outcome.at("fault")).isEqualTo("");
        assertThat(outcome.at("changes").toString()).contains("skyline", "prior on rate is 1/x, which is improper");
        assertThat(outcome.at("notes").toString()).contains("median");
        assertThat(out.resolve("alignments/1-first.fasta")).content().startsWith(">A\nACTAGTCG\n");
        assertThat(out.resolve("alignments/2-third.fasta")).content().startsWith(">A\nGCAT\n");
        // BEAST's beta is a scale, and its M is here the mean above the offset.
        assertThat(out.resolve("analysis.toml"))
                .content()
                .contains(
                        "kappa = \"gamma(shape=6, rate=2)\"",
                        "alpha = \"0.5\"",
                        "\"yule\"",
                        "\"strict\"",
                        "\"HKY+G4\"");
        Tsv table = Tsv.read(out.resolve("calibrations.tsv"));
        assertThat(meanOf(table.named("Every"))).isCloseTo(110, within(1e-6));
        assertThat(table.named("Pair"))
                .containsEntry("node", "stem")
                .containsEntry(
                        "density",
                        "cladeage(fossil=45..46, diversification=0.041..0.081, turnover=0.0011..0.37, sampling=0.0066..0.01806)");
        assertThat(table.named("Single").get("density"))
                .startsWith("mixture(2: cladeage(fossil=10..11,")
                .contains("1: cladeage(fossil=20..21,");
    }

    @Test
    void aBeastFileCannotReadOtherFiles() {
        Path secret = Varve.write(folder, "secret", "hidden");
        String xml = "<!DOCTYPE beast [<!ENTITY x SYSTEM '" + secret.toUri() + "'>]>" + BEAST.replace(">2<", ">&x;<");
        assertThat(Varve.refusal("import", Varve.write(folder, "b.xml", xml), "--out", folder.resolve("out")))
                .contains("DOCTYPE")
                .doesNotContain("hidden");
    }

    @Test
    void aMrBayesBlockKeepsItsMeaningAndListsWhatIsLost() throws IOException {
        Path out = folder.resolve("out");
        Varve.Outcome outcome = Varve.json("import", Varve.write(folder, "m.nex", MRBAYES), "--out", out);
        assertThat(outcome.at("fault")).isEqualTo("");
        assertThat(outcome.at("changes").toString())
                .contains("need the fossilized")
                .doesNotContain("igr");
        assertThat(out.resolve("alignments/1-one.fasta")).content().startsWith(">A\nGTAC\n");
        assertThat(out.resolve("alignments/2-two.fasta")).content().endsWith(">E\nGAACTR\n");
        assertThat(out.resolve("analysis.toml"))
                .content()
                .contains(
                        "constraints = [\"clade(A B)\", \"not clade(C D)\"]",
                        "\"GTR+I+G4\"",
                        "alpha = \"exponential(mean=0.5)\"");
        // MrBayes's offset densities are given by the age's minimum, mean and SD.
        Tsv table = Tsv.read(out.resolve("calibrations.tsv"));
        assertThat(table.named("ab").get("density")).isEqualTo("gamma(offset=10, shape=4, rate=1)");
        assertThat(meanOf(table.named("root"))).isCloseTo(30, within(1e-6));
    }

    @Test
    void bashCompletesCommandsOptionsAndFamilies() throws Exception {
        Path script = Varve.write(
                folder, "completion.sh", Varve.run("completion").expect(0).out() + """
try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _varve; echo "${COMPREPLY[*]}"; }
try varve cross; try varve trees su; try varve date x --prior; try varve trees filter --wh; try varve density clad
""");
        assertThat(Varve.execute(folder, "bash", script).expect(0).out())
                .isEqualTo("crossvalidate\nsummarize\n--prior-only\n--where\ncladeage\n");
    }
}
