package org.varve.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.varve.api.InputException;
import org.varve.api.likelihood.BranchHessian;
import org.varve.api.model.Analysis;
import org.varve.api.model.Calibration;
import org.varve.api.model.Chronology;
import org.varve.api.model.Model;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.domain.SplitMatch;
import org.varve.testkit.LocalJob;

class ControlFileTest {
    private static final String CONTROL = """
            seqfile = a.phy * the data
            treefile = t.nwk
            usedata = 1
            ndata = 2
            clock = 2
            model = 4
            alpha = 0.5
            ncatG = 5
            kappa_gamma = 6 2
            alpha_gamma = 1 1
            rgene_gamma = 2 20 3
            sigma2_gamma = 1 10
            RootAge = '<1.0'
            burnin = 100
            """;

    private LocalJob job;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        job = LocalJob.discovering(folder)
                .with("a.phy", "4 4\nA  ACGT\nB  ACGT\nC  ACGA\nD  ACRA\n\n3 2\nA  AC\nC  GT\nD  GT\n")
                .with("t.nwk", "((A,B)'>.2',(C,D));");
    }

    private Analysis read(String more) {
        return job.with("m.ctl", CONTROL + more.replace('/', '\n')).analysis("m.ctl", SequenceData.Use.EXACT);
    }

    private List<String> calibrations(String tree, String more) {
        job.with("t.nwk", tree);
        return read(more).model().chronology().calibrations().stream()
                .map(Calibration::expression)
                .toList();
    }

    @Test
    void eachLocusHasItsOwnClockUnderTheGammaDirichletPrior() {
        Model model = read("BDparas = 2 1 0.1 m").model();
        assertThat(model.chronology().treePrior().name()).isEqualTo("multiplicative");
        assertThat(model.partitions()).extracting(Partition::clock).containsExactly(0, 1);
        assertThat(model.partitions().get(1).model().notation()).isEqualTo("HKY+F+G5");
        assertThat(model.clocks().rate().prior().text())
                .isEqualTo("gamma(shape=2, rate=20) on average, with shares dirichlet(3)");
        assertThat(model.clocks().parameters().get(0).prior().text())
                .isEqualTo("its square is gamma(shape=1, rate=10) on average, with shares dirichlet(1)");
        assertThat(job.notices()).anyMatch(notice -> notice.contains("burnin") && notice.contains("not used"));
    }

    @Test
    void rootAgeAppliesOnlyWhereTheRootLacksAMaximum() {
        assertThat(calibrations("((A,B),(C,D));", "RootAge = B(0.5, 1, 0.1, 0.2)"))
                .containsExactly("B(min=0.5, max=1, left=0.1, right=0.2)");
        assertThat(calibrations("((A,B),(C,D))'L(0.3,0.1,1,0.01)';", ""))
                .containsExactly("B(min=0.3, max=1, left=0.01, right=0.025)");
        assertThat(calibrations("((A,B),(C,D))'<2>1';", ""))
                .containsExactly("B(min=1, max=2, left=0.025, right=0.025)");
    }

    @Test
    void tiedNodesShareOneAgeAndOneCalibration() {
        assertThat(calibrations("((A,B)[#1 B{0.2,0.4}],(C,D) '#1 B(0.2,0.4)');", "duplication = 1"))
                .hasSize(2);
        Chronology chronology = read("duplication = 1").model().chronology();
        assertThat(chronology.owners()).containsExactly(0, 1, 2, 3, 5, 5, 6);
        assertThat(chronology.treePrior().name()).isEqualTo("flat");
        assertThatThrownBy(() -> calibrations("((A,B)#1,(C,D))#1;", "")).hasMessageContaining("must be older");
        assertThatThrownBy(() -> calibrations("((A,B)'#1 >0.2',(C,D)'#1 >0.3');", ""))
                .hasMessageContaining("different calibrations");
    }

    @Test
    void cleandataDropsSitesWithAmbiguityButNotThoseOfAbsentTaxa() {
        assertThat(read("cleandata = 1").model().partitions())
                .extracting(partition -> partition.patterns().sites())
                .containsExactly(3L, 2L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "TipDate = 1 100|finds no date", "fossilerror = 1 10 2|fossilerror",
                        "BayesFactorBeta = 0.5|BayesFactorBeta", "model = 5|T92", "seqtype = 1|codon",
                "rgene_gamma = 2 20 1 1|i.i.d.", "BDparas = 1 1 0 0.5|through time", "BDparas = 1 1|3 numbers",
                        "BDparas = 1 1 0,1|3 numbers", "clok = 3|Did you mean 'clock'?",
                "usedata = 2 in.BV 4|from 0 to 3", "ndata = 3|has 2", "clock = 4|from 1 to 3"
            })
    void whatWouldChangeTheModelIsRefusedByName(String line, String message) {
        assertThatThrownBy(() -> read(line))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("m.ctl, line 15", message);
    }

    @Test
    void iqTreesFilesNameTheHessianAndMayListTheFirstTipLast() {
        String rest = "0 0 0 0 0\n\nHessian\n\n" + "1e+00 0 0 0 0\n".repeat(5);
        job.with("x.hessian", "\n  4\n\n(A:0.1,B:0.2,(C:0.3,D:0.4):0.5);\n\n0.2 0.5 0.3 0.4 0.1\n" + rest);
        Model model = read("usedata = 2/ndata = 1/hessianfile = x.hessian * from IQ-TREE/ckpfile = x.ckp")
                .model();
        BranchHessian locus = ((SequenceData.Hessians) model.data()).loci().get(0);
        assertThat(Arrays.stream(new SplitMatch(model.topology(), locus).branchOfEdge())
                        .mapToDouble(branch -> locus.lengths()[branch]))
                .containsExactly(0.1, 0.2, 0.3, 0.4, 0.5);
        job.with("x.hessian", "4\n(A:0.1,B:0.2,(C:0.3,D:0.4):0.5);\n0.1 0.2 0.3 0.4 0.5\n" + rest);
        assertThatThrownBy(() -> read("usedata = 2 x.hessian/ndata = 1"))
                .hasMessageContainingAll("x.hessian, line 3", "not those of the tree");
    }

    @Test
    void aHessianFromAnotherTreeIsRefused() {
        String row = "1 1 1 1 1\n";
        job.with("in.BV", "4\n((A:1,C:1):1,B:1,D:1);\n" + row + row + "Hessian\n" + row.repeat(5));
        assertThatThrownBy(() -> read("usedata = 2/ndata = 1")).hasMessageContainingAll("in.BV", "another tree");
    }
}
