package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.testkit.Prerequisites;

/** Alignments, trees and control files as other programs write them. Expected values are those of each EXPECT.txt. */
class ReaderCasesTest {
    @TempDir
    Path folder;

    private static Path of(String file) {
        return Prerequisites.shared("cases/readers/" + file);
    }

    /** The words of a command, in which @ stands for the case's folder. */
    private static List<String> words(String name, String command) {
        return Arrays.stream(command.split(" "))
                .map(word -> word.replace("@", of(name) + "/"))
                .toList();
    }

    /** One field of each item of a list in a command's JSON. */
    static List<Object> each(Varve.Outcome outcome, String list, String field) {
        return ((List<?>) outcome.at(list))
                .stream().<Object>map(item -> ((Map<?, ?>) item).get(field)).toList();
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "all-gap-taxon|@a.toml|6|[1000]|branch off: C.",
                "charpartition-among-charsets|--alignment @a.nex --set partitions=charsets|6|[30, 30]|",
                "charpartition-among-charsets|--alignment @a.nex|6|[60]|partition of the sites",
                "charset-qualifier|--alignment @a.nex --set partitions=charsets|6|[30, 30]|",
                "fasta-description-in-header|--alignment @a.fa --tree @t.nwk --calibrations @cal.csv|6|[60]|is 'XX100.1'",
                "labelled-single-child-node|--alignment @a.fa --tree @t.nwk --calibrations @cal.csv|6|[60]|Alnoideae, Juglandaceae",
                "nexus-excluded|--alignment @ex1.nex|6|[150]|excludes 150 of the 300",
                "nexus-excluded|--alignment @ex3.nex|5|[150]|left out: Papio",
                "nexus-excluded|--alignment @ex4.nex --set partitions=charsets|6|[150]|excludes 150 of the 300",
                "nexus-hash-comment|--alignment @a.nex|6|[60]|",
                "nexus-tip-dates-ignored|--alignment @a.nex --calibrations @cal.csv|6|[60]|line 16: the assumptions block's 'tipcalibration' is not applied: the tips are not all of today",
                "nexus-unused-text-refused|--alignment @a.nex|6|[60]|",
                "paml-notes-after-sequences|--alignment @a.phy|6|[60]|line 10: the file goes on",
                "repeated-file-stem|@a.toml|4|[100, 200, 400]|",
                "unrooted-tree-and-partition-file|--alignment @a.fa --tree @t.treefile --calibrations @c.csv --set outgroup=O --set partition_file=@parts.txt|5|[5, 5]|",
                "unrooted-tree-and-partition-file|--alignment @a.fa --tree @t.treefile --calibrations @c.csv --set outgroup=O --set partition_file=@parts.nex|5|[5, 5]|"
            })
    void aFileGivesItsTaxaAndSitesAndSaysWhatItLeaves(
            String name, String command, int taxa, String sites, String notice) {
        Varve.Outcome outcome = Varve.json("check", words(name, command));
        assertThat(outcome.number("taxa")).isEqualTo(taxa);
        assertThat(each(outcome, "partitions", "sites")).hasToString(sites);
        if (notice == null) {
            assertThat(outcome.err()).isEmpty();
        } else {
            assertThat(outcome.err()).contains(notice);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "paml-fasta-marks",
                "paml-interleaved-names-first",
                "paml-position-counters",
                "paml-notes-after-sequences"
            })
    void pamlsLayoutsGiveTheLikelihoodOfThePlainFile(String name) {
        Path tree = Varve.write(
                folder, "t.nwk", "((Alnus:.1,Betula:.2):.1,Corylus:.3,((Fagus:.4,Quercus:.5):.1,Juglans:.6):.1);");
        List<Object> likelihood = List.of("likelihood", "--tree", tree, "--model", "HKY{3}+F", "--alignment");
        assertThat(Varve.json(likelihood, of(name + "/a.phy")).json())
                .containsEntry(
                        "log_likelihood",
                        Varve.json(likelihood, of("labelled-single-child-node/a.fa"))
                                .at("log_likelihood"))
                .containsEntry("sites", 60);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "binary-data-message|--alignment @a.fa|binary or morphological characters are, and Varve reads only DNA and protein",
                "phylip-duplicate-name-message|--alignment @a.phy|line 4: The taxon 'Betula_sub' already has a sequence, on line 3",
                "unrooted-tree-and-partition-file|--alignment @a.fa --tree @t.treefile --calibrations @c.csv|--set outgroup="
            })
    void aRefusalNamesItsCause(String name, String command, String message) {
        assertThat(Varve.refusal("check", words(name, command))).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"calibration-in-figtree-label", "garbled-calibration-becomes-name"})
    void noCalibrationOfATreeIsLost(String name) {
        Varve.Outcome outcome = Varve.json("check", of(name + "/m.ctl"));
        assertThat(each(outcome, "calibrations", "ancestor_of"))
                .hasToString("[[Alnus, Betula], [Fagus, Quercus], [Alnus, Fagus]]");
        assertThat(outcome.number("calibrations", 0, "mean")).isCloseTo(0.45, within(1e-3));
        assertThat(outcome.number("calibrations", 1, "mean")).isCloseTo(0.65, within(1e-3));
    }

    @Test
    void theSameGeneIsRefusedUnderAnotherName() throws IOException {
        Path copy = Files.copy(of("same-gene-twice/a.fasta"), folder.resolve("a copy.fasta"));
        assertThat(Varve.refusal(
                        "check", of("same-gene-twice/a.toml"), "--alignment", of("same-gene-twice/a.fasta"), copy))
                .contains("a copy.fasta", "would count its sites twice");
    }

    @Test
    void codonPositionsFollowTheFilesReadingFrame() {
        Varve.Outcome inFrame = Varve.json("check", of("codon-frame/a.toml"));
        Varve.Outcome shifted =
                Varve.json("check", of("codon-frame/a.toml"), "--alignment", of("codon-frame/shifted.nex"));
        assertThat(shifted.number("partitions", 0, "patterns")).isEqualTo(100);
        assertThat(shifted.at("partitions")).isEqualTo(inFrame.at("partitions"));
    }

    @Test
    void aControlFilesPathsMayStartFromTheWorkingFolder() throws Exception {
        Files.createDirectory(folder.resolve("iq"));
        for (String file : List.of("iq/x.ctl", "iq/x.hessian", "iq/x.rooted.nwk")) {
            Files.copy(of("ctl-paths-cwd/" + file), folder.resolve(file));
        }
        Varve.execute(folder, Varve.launcher(), "date", "iq/x.ctl", "--ess", 20, "--out", "run")
                .expect(0);
        Files.delete(folder.resolve("iq/x.hessian"));
        assertThat(Varve.json("resume", folder.resolve("run"), "--ess", 300).number("lowest_ess"))
                .isGreaterThan(300);
    }
}
