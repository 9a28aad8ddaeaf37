package org.varve.analysis;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.api.InputException;
import org.varve.api.model.Clocks;
import org.varve.api.model.Model;
import org.varve.api.model.ModelParameter;
import org.varve.api.model.Partition;
import org.varve.api.model.Prior;
import org.varve.api.model.SequenceData;
import org.varve.testkit.LocalJob;

class PartitionModelsTest {
    private static final String TOML = "alignment = '*.fasta'\ntree = 't.nwk'\ncalibrations = 'c.csv'\n";

    private LocalJob job;

    @BeforeEach
    void writeFiles(@TempDir Path folder) {
        job = LocalJob.discovering(folder)
                .with("mt1.fasta", ">A\nACGTAC\n>B\nACGTAA\n>C\nACGTTT\n")
                .with("mt2.fasta", ">A\nGGC\n>B\nGGT\n>C\nGAT\n")
                .with("nuc.fasta", ">A\nTTTAAC\n>B\nTTTAAG\n>C\nTTCAAG\n")
                .with("rag.fasta", ">A\nMLEF\n>B\nMLEP\n>C\nMIEP\n")
                .with("t.nwk", "((A,B),C);")
                .with("c.csv", "clade,min,max\nroot,10,20\n");
    }

    private Model model(String more, String... settings) {
        return job.with("a.toml", TOML + more.replace('/', '\n'))
                .analysis("a.toml", SequenceData.Use.EXACT, settings)
                .model();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "``|DNA GTR+G4 0, rag LG+G4 0",
                "model.substitution = 'HKY'|DNA HKY 0, rag LG+G4 0",
                "model.partitions = 'codon12'|position1 GTR+G4 0, position2 GTR+G4 0, rag LG+G4 0",
                "[partitions.'mt*']/substitution = 'HKY'/clock = 'mt'/[partitions.mt2]/substitution = 'JC'|mt1 HKY 0, mt2 JC 0, nuc GTR+G4 1, rag LG+G4 1",
                "[partitions]/mt1.clock = 'x'/rag = {clock = 'x', substitution = 'WAG'}|mt1 GTR+G4 0, mt2 GTR+G4 1, nuc GTR+G4 1, rag WAG 0",
                "model = {partitions = 'files', clocks = 'per-partition'}/partitions.'mt?'.clock = 'mt'|mt1 GTR+G4 0, mt2 GTR+G4 0, nuc GTR+G4 1, rag LG+G4 2"
            })
    void eachPartitionHasItsModelAndClock(String more, String expected) {
        assertThat(model(more).partitions().stream()
                        .map(one -> one.name() + " " + one.model().notation() + " " + one.clock())
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    private static final String TWO_CLOCKS =
            "[partitions.'mt*']/clock = 'mt'/priors.clock_rate = 'exponential(mean=2)'/";

    @Test
    void aClockHasItsPartitionsPriorOrElseTheCommonOne() {
        Clocks clocks = requireNonNull(
                model(TWO_CLOCKS + "priors.clock_sigma = 0.2/[priors]/clock_rate = 'uniform(0, 1)'/clock_sigma = 0.4")
                        .clocks());
        assertThat(clocks.rate().densities())
                .extracting(density -> (float) density.mean())
                .containsExactly(2f, 0.5f);
        assertThat(((Prior.Fixed) clocks.parameters().get(0).prior()).values()).containsExactly(0.2, 0.4);
    }

    @Test
    void priorsThatOneClockOrAllCannotHaveAreRefused() {
        assertThatThrownBy(() -> model(TWO_CLOCKS + "[partitions.mt2]/priors.clock_rate = 'uniform(0, 1)'"))
                .hasMessageContaining("mt2 gives its clock another prior");
        assertThatThrownBy(() -> model(TWO_CLOCKS + "[priors]/clock_rate = 0.1"))
                .hasMessageContaining("fixed on some clocks");
    }

    /** The first two are as IQ-TREE 2.0.7 writes them for a folder of alignments. The sites are counted in the files above. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "#nexus~begin sets;~charset a.fasta = in/mt1.fasta: ;~charset b = in/rag.fasta: ;~charpartition m = HKY+F: a.fasta, WAG: b;~end;|a.fasta HKY+F 6, b WAG 4",
                "#nexus~begin sets;~charset a_b = in/mt1.fasta,in/nuc.fasta: ;~charset c = in/mt2.fasta: ;~charpartition m = HKY+F: a_b, JC: c;~end;|a_b HKY+F 12, c JC 3",
                "charset a = mt1.fasta,mt1.fasta: 1-2 4;~charset b = rag.fasta: AA, ;|a GTR+G4 3, b LG+G4 4"
            })
    void aPartMayBeWholeFiles(String file, String expected) {
        job.with("parts", file.replace('~', '\n'));
        assertThat(model("partition_file = 'parts'").partitions().stream()
                        .map(one -> one.name() + " " + one.model().notation() + " "
                                + one.patterns().sites())
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "charset a = mt1.fasta,rag.fasta: ;|another kind of data",
                "charset a = mt1.fasta,nuc.fasta: 1-3;|ranges in several files"
            })
    void filesThatCannotBeJoinedAreRefused(String file, String fault) {
        job.with("parts", file);
        assertThatThrownBy(() -> model("partition_file = 'parts'"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(fault);
    }

    /** IQ-TREE 2.0.7 writes such a 0 in best_model.nex. The first file has no G in its first two sites. */
    @Test
    void onlyAStateThatNeverOccursMayHaveTheFrequencyZero() {
        String file = "charset a = mt1.fasta: %s; charpartition m = F81+F{0.5,0.25,0,0.25}: a;";
        job.with("parts", file.formatted("1-2"));
        assertThat(((Prior.Fixed) model("partition_file = 'parts'")
                                .partitions()
                                .get(0)
                                .model()
                                .parameters()
                                .get(0)
                                .prior())
                        .values())
                .containsExactly(new double[] {0.5, 0.25, 0, 0.25}, within(1e-5));
        job.with("parts", file.formatted("1-3"));
        assertThatThrownBy(() -> model("partition_file = 'parts'")).hasMessageContaining("is no value for frequencies");
    }

    @Test
    void aFilesCorrectionForConstantSitesLeavesThoseOutUnlessATableOverrulesIt() {
        job.with("parts", "charset a = mt1.fasta: 1-3; charpartition m = HKY+F+ASC: a;");
        assertThatThrownBy(() -> model("partition_file = 'parts'")).hasMessageContaining("No site varies");
        job.with("parts", "charset a = mt1.fasta: 2-6; charpartition m = HKY+F+ASC: a;");
        assertThat(model("partition_file = 'parts'")
                        .partitions()
                        .get(0)
                        .patterns()
                        .sites())
                .isEqualTo(2);
        assertThat(job.notices()).anyMatch(notice -> notice.contains("leaves out the 3 of 5"));
        assertThatThrownBy(() -> model("partition_file = 'parts'", "partitions.a.substitution=HKY+I+ASC"))
                .hasMessageContaining("both +ASC and +I");
        assertThat(model("partition_file = 'parts'", "partitions.a.substitution=HKY+F")
                        .partitions()
                        .get(0)
                        .model()
                        .notation())
                .isEqualTo("HKY+F");
    }

    @Test
    void anOverrideReplacesATablesKey() {
        assertThat(model("[partitions.'mt*']/substitution = 'HKY'", "partitions.\"mt*\".substitution=K80")
                        .partitions()
                        .get(1)
                        .model()
                        .notation())
                .isEqualTo("K80");
    }

    @Test
    void relativeRatesHaveTheMeanOneOnEachClock() {
        Model model = model("[partitions]/mt1.clock = 'x'/rag.clock = 'x'");
        double[] values = model.parameters().stream()
                .flatMapToDouble(one -> one.name().startsWith("partition_rates")
                        ? DoubleStream.of(0.3, 0.7)
                        : Arrays.stream(new double[one.size()]))
                .toArray();
        // The clocks have 6 + 4 and 3 + 6 sites.
        assertThat(IntStream.range(0, 4)
                        .mapToDouble(partition -> model.relativeRate(partition, values))
                        .toArray())
                .containsExactly(new double[] {0.3 / 0.6, 0.3 * 3, 0.7 * 1.5, 0.7 / 0.4}, within(1e-12));
    }

    @Test
    void linkedParametersAreOneWhereTheyAreAlike() {
        Model model = model(
                "model.partitions = 'files'/[partitions.rag]/substitution = 'LG+FO+G4'/[partitions.nuc.priors]/exchange_rates = 'dirichlet(3)'",
                "model.linked=alpha,frequencies");
        assertThat(model.data().parameters())
                .extracting(ModelParameter::name)
                .containsExactly(
                        "partition_rates",
                        "exchange_rates(mt1)",
                        "frequencies",
                        "alpha",
                        "exchange_rates(mt2)",
                        "exchange_rates(nuc)",
                        "frequencies(rag)");
        assertThat(model.data().parameters().get(5).prior().text()).isEqualTo("dirichlet(3)");
        assertThat(model.data().parameters().get(4).prior().text()).isEqualTo("dirichlet(1)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "model.partitions = 'files'/[partitions.nucl]/clock = 'x'|line 6|Did you mean 'nuc'?",
                "[partitions.nuc]/substitutoin = 'JC'|line 5|Did you mean 'substitution'?",
                "[partitions.nuc]/substitution = 'LG'|line 5|The partition nuc: LG is a model for protein",
                "[partitions.nuc]/clock = 'strict'|line 5|is a kind of clock",
                "[partitions.nuc.priors]/alfa = 1|line 5|Did you mean 'alpha'?",
                "[partitions]/'mt*'.clock = 'x'/'*t1'.clock = 'y'|line 6|they differ",
                "model.linked = ['alpah']|line 4|Did you mean 'alpha'?",
                "model = {partitions = 'files', substitution = 'RJ', linked = ['exchange_rates']}|line 4|cannot be linked"
            })
    void aFaultIsRefusedWithItsLine(String more, String place, String message) {
        assertThatThrownBy(() -> model(more))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(place, message);
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 300})
    void oneFileMayHoldDnaAndProtein(int repeats) {
        String dna = "ACGT".repeat(repeats);
        String protein = "MLEFPQIKW".repeat(4);
        job.with("both.fa", ">A\n" + protein + dna + "A\n>B\n" + protein + dna + "R\n>C\n" + protein + dna + "N\n")
                .with("p.txt", "WAG, p = 1-36\nDNA, d = 37-" + (37 + dna.length()) + "\n");
        List<Partition> partitions =
                model("partition_file = 'p.txt'", "alignment=both.fa").partitions();
        assertThat(partitions).extracting(one -> one.model().notation()).containsExactly("WAG+G4", "GTR+G4");
        assertThat(IntStream.range(0, 3)
                        .map(taxon -> partitions.get(1).patterns().code(4, taxon)))
                .containsExactly(1, 5, 15);
        assertThatThrownBy(() -> model("", "alignment=both.fa"))
                .hasMessageContainingAll("both.fa", "from site 35 on", "look like DNA");
    }

    @Test
    void aPartitionFilesUnknownModelGetsTheNearest() {
        job.with("p.txt", "HKY+G4, a = 1-3\nGRT+G4, b = 4-6\n");
        assertThatThrownBy(() -> model("partition_file = 'p.txt'", "alignment=mt1.fasta"))
                .hasMessageContainingAll("p.txt, line 2", "The partition b", "Did you mean 'GTR'?");
    }
}
