package org.varve.analysis.fitting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.analysis.commands.LikelihoodCommand;
import org.varve.api.command.Arguments;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.SiteProcess;
import org.varve.api.likelihood.VariableSites;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModel;
import org.varve.domain.FixedModels;
import org.varve.phylo.Alphabet;
import org.varve.testkit.Prerequisites;

/** Every expected value is IQ-TREE's, on real sequences. */
class IqTreeModelsTest {
    private static final String RATES = "R4{0.4,0.2,0.3,0.7,0.2,1.6,0.1,3.9}";

    @TempDir
    Path folder;

    private static double logLikelihood(RealSample sample, String tree, String option, String value) {
        LikelihoodCommand command = new LikelihoodCommand();
        return ((Number) command.run(
                                new Arguments(Map.of(
                                        "alignment",
                                        List.of("a.fasta"),
                                        "tree",
                                        List.of(tree),
                                        option,
                                        List.of(value))),
                                sample.job())
                        .data()
                        .get("log_likelihood"))
                .doubleValue();
    }

    private void compare(RealSample sample, String ours, String... theirs) throws Exception {
        double expected = RealSample.logLikelihood(sample.iqtree(
                Stream.concat(Stream.of("-blfix", "-m"), Stream.of(theirs)).toArray(String[]::new)));
        assertThat(logLikelihood(sample, "t.nwk", "model", ours)).as(ours).isCloseTo(expected, within(1e-3));
    }

    @Test
    void nucleotideModelsAgree() throws Exception {
        RealSample sample = RealSample.of(Alphabet.DNA, 600, folder);
        for (String model : List.of(
                "TNe{2,5}",
                "K3P{4,0.5}",
                "TPM2{2,5}+FQ",
                "TPM3{2,5}+FQ",
                "TIMe{3,0.5,6}",
                "TIM2e{2,3,6}",
                "TIM3e{2,3,6}",
                "TVMe{2,5,0.5,1.5}",
                "SYM{2,3,0.5,1.5,6}",
                "K3Pu{4,0.5}+F",
                "TPM2u{2,5}+F",
                "TPM3u{2,5}+F",
                "TIM{3,0.5,6}+F",
                "TIM2{2,3,6}+F",
                "TIM3{2,3,6}+F",
                "TVM{2,5,0.5,1.5}+F",
                "JC+R2{0.7,0.3,0.3,4}",
                "HKY{4}+F+" + RATES,
                "JC+R10{" + "0.1,0.01,0.1,0.1,0.2,0.3,0.1,0.5,0.1,1,0.1,1.5,0.1,2,0.1,3,0.05,5,0.05,9}")) {
            compare(sample, model, model);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DNA|JC+ASC",
                "DNA|TIM2{2,3,6}+F+ASC+G4{0.4}",
                "DNA|K2P{4}+ASC+" + RATES,
                "PROTEIN|LG+F+ASC+G4{0.8}"
            })
    void theCorrectionForConstantSitesAgrees(Alphabet alphabet, String model) throws Exception {
        RealSample sample = RealSample.of(alphabet, 300, folder);
        sample.dropConstantSites();
        compare(sample, model, model);
    }

    /** IQ-TREE cannot hold the lengths under +I+R. So it fits all, and its tree and its best_model.nex are read as they are. */
    @Test
    void aFittedSchemeAgrees() throws Exception {
        RealSample sample = RealSample.of(Alphabet.DNA, 1500, folder);
        sample.job().with("p.nex", "#nexus\nbegin sets; charset a = 1-1500; charpartition m = TIM3+FO+I+R2: a; end;\n");
        double expected = RealSample.logLikelihood(sample.iqtree("-p", "p.nex"));
        assertThat(logLikelihood(sample, "iq.treefile", "set", "partition_file=iq.best_model.nex"))
                .isCloseTo(expected, within(1e-3));
    }

    @Test
    void proteinMatricesAgree() throws Exception {
        RealSample sample = RealSample.of(Alphabet.PROTEIN, 150, folder);
        for (String model :
                ("LG WAG JTT Poisson Blosum62 cpREV Dayhoff DCMut FLAVI FLU HIVb HIVw JTTDCMut mtART mtInv mtMAM mtMet mtREV mtVer mtZOA PMB "
                                + "Q.bird Q.insect Q.LG Q.mammal Q.pfam Q.pfam_gb Q.plant Q.yeast rtREV VT VT+F+I{0.1}+G4{0.8}")
                        .split(" ", -1)) {
            compare(sample, model, model);
        }
        Files.copy(Prerequisites.shared("data/luca/lg.dat"), folder.resolve("own.dat"));
        compare(sample, "own.dat+G4{0.8}", "own.dat+G4{0.8}");
    }

    /** IQ-TREE's C10 stands for POISSON+G+FMIX{...}, whose bare +G would be estimated, so it is given the shape by an option. */
    @Test
    void mixturesAgree() throws Exception {
        RealSample sample = RealSample.of(Alphabet.PROTEIN, 150, folder);
        for (int count = 10; count <= 60; count += 10) {
            compare(sample, "LG+C" + count + "+G4{0.8}", "LG+C" + count, "-a", "0.8");
        }
        compare(sample, "C10+G4{0.8}", "C10", "-a", "0.8");
        compare(sample, "WAG+C10+I{0.1}+G4{0.8}", "WAG+C10+I{0.1}", "-a", "0.8");
        compare(sample, "LG+C10+" + RATES, "LG+C10+" + RATES);
        compare(sample, "LG+FMIX{C10pi1:1:0.3,C20pi7:1:0.7}", "LG+FMIX{C10pi1:1:0.3,C20pi7:1:0.7}");
        compare(sample, "LG4M+G4{0.8}", "MIX{LG4M1,LG4M2,LG4M3,LG4M4}*G4{0.8}");
        compare(sample, "LG4M+I{0.1}+G4{0.8}", "MIX{LG4M1,LG4M2,LG4M3,LG4M4}+I{0.1}*G4{0.8}");
        compare(sample, "LG4X+" + RATES, "MIX{LG4X1,LG4X2,LG4X3,LG4X4}*" + RATES);
        compare(sample, "LG+C10+G4{0.8}+PMSF", "LG+C10", "-a", "0.8", "-ft", "t.nwk");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Q.pfam+" + RATES,
                "mtMAM+I{0.1}+" + RATES,
                "LG+C20+G4{0.8}",
                "LG4X+" + RATES,
                "LG4M{0.6}",
                "LG+ASC+G4{0.8}",
                "LG+C10+G4{0.8}+PMSF"
            })
    void gradientsAgreeWithFiniteDifferences(String notation) throws Exception {
        RealSample sample = RealSample.of(Alphabet.PROTEIN, 60, folder);
        PartitionFits fits = new PartitionFits(sample.patterns(), sample.topology(), folder, sample.job());
        SiteModel model = FixedModels.siteModel(
                sample.job(), notation, sample.patterns(), Optional.of(mixture -> SiteProfiles.fitted(fits, mixture)));
        SiteProcess process = FixedModels.process(model);
        double[] gradient = new double[sample.lengths().length];
        try (LikelihoodKernel kernel = VariableSites.open(
                fits.backend(model), sample.patterns().given(model.ascertainment()), model.categories())) {
            kernel.gradient(sample.topology(), sample.lengths(), process, gradient);
            for (int branch = 0; branch < sample.topology().root(); branch++) {
                double[] lengths = sample.lengths().clone();
                lengths[branch] += 1e-6;
                double above = kernel.logLikelihood(sample.topology(), lengths, process);
                lengths[branch] -= 2e-6;
                assertThat(gradient[branch])
                        .isCloseTo(
                                (above - kernel.logLikelihood(sample.topology(), lengths, process)) / 2e-6,
                                within(1e-4));
            }
        }
    }

    /** IQ-TREE stops within 0.01 of a peak by default, and free rates may have several. */
    @ParameterizedTest
    @CsvSource({"DNA, GTR+F+I+G4", "DNA, TIM2e+R3", "DNA, HKY+F+I+R2", "PROTEIN, LG+G4", "PROTEIN, LG+C10+F+G4"})
    void fitsReachIqTreesLikelihood(Alphabet alphabet, String notation) throws Exception {
        RealSample sample = RealSample.of(alphabet, alphabet == Alphabet.DNA ? 600 : 100, folder);
        PartitionFits fits = new PartitionFits(sample.patterns(), sample.topology(), folder, sample.job());
        assertThat(fits.fit(fits.model(notation), Estimate.first(sample.topology()), true)
                        .logLikelihood())
                .isCloseTo(RealSample.logLikelihood(sample.iqtree("-m", notation)), within(0.5));
    }

    /** Two models may be too close for either program's search to rank, so IQ-TREE scores both choices. */
    @ParameterizedTest
    @CsvSource({"DNA, 1500, ALL", "PROTEIN, 200, 'LG,WAG,Q.pfam,Blosum62,PMB,rtREV'"})
    void autoChoosesAsWellAsModelFinder(Alphabet alphabet, int sites, String matrices) throws Exception {
        RealSample sample = RealSample.of(alphabet, sites, folder);
        String report =
                matrices.equals("ALL") ? sample.iqtree("-m", "MF") : sample.iqtree("-m", "MF", "-mset", matrices);
        String chosen = sample.job()
                .with(
                        "a.toml",
                        "alignment = 'a.fasta'\ntree = 't.nwk'\nmodel.substitution = 'auto'\npriors.clock_rate = 0.01\n")
                .analysis("a.toml", SequenceData.Use.EXACT)
                .model()
                .partitions()
                .get(0)
                .model()
                .notation();
        String label = "Bayesian information criterion (BIC) score:";
        assertThat(Double.parseDouble(RealSample.after(label, sample.iqtree("-m", chosen))))
                .as(chosen)
                .isLessThan(Double.parseDouble(RealSample.after(label, report)) + 1);
        assertThat(sample.job().notices())
                .anyMatch(notice -> notice.contains("By BIC on the given tree, auto chose " + chosen));
    }
}
