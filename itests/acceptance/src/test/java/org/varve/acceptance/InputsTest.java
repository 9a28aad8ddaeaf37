package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.host.Limits;

class InputsTest {
    @TempDir
    Path folder;

    @Test
    void aWorkbookGivesTheSameRunAsItsCsv() throws IOException {
        Path analysis = Varve.smallAnalysis(folder);
        Path book = Files.write(
                folder.resolve("c.xlsx"),
                Workbooks.of("Notes", "Table S1\n\nClade;Taxa;Min;Max\nroot;;10;20\nab;A, B;2;9.0000000000000000001"));
        assertThat(Varve.referenceChain(analysis, "--calibrations", book, "--ess", 20))
                .isEqualTo(Varve.referenceChain(analysis, "--ess", 20));
        Files.write(book, Workbooks.of("clade;min;max\nroot;10;20\n\nx;ten"));
        assertThat(Varve.refusal("check", analysis, "--calibrations", book)).contains("c.xlsx, line 4");
        Files.write(book, Workbooks.of("clade;min;max\nroot;10;20", "clade;min;max\nroot;11;20"));
        assertThat(Varve.refusal("check", analysis, "--calibrations", book)).contains("Sheet1", "Sheet2");
    }

    @Test
    void aRunResumesFromItsCopyOfAWorkbook() throws IOException {
        Path book = Files.write(folder.resolve("c.xlsx"), Workbooks.of("clade;min;max\nroot;10;20"));
        Varve.json(
                "date",
                Varve.smallAnalysis(folder),
                "--calibrations",
                book,
                "--ess",
                20,
                "--out",
                folder.resolve("run"));
        Files.delete(book);
        assertThat(Varve.json("resume", folder.resolve("run"), "--ess", 300).number("lowest_ess"))
                .isGreaterThan(300);
    }

    private Path caterpillar(int tips) {
        Varve.write(
                folder,
                "t.nwk",
                "(".repeat(tips - 1) + "t0:0.1"
                        + IntStream.range(1, tips)
                                .mapToObj(tip -> ",t" + tip + ":0.1):0")
                                .collect(Collectors.joining()) + ";");
        Varve.write(
                folder,
                "a.fasta",
                IntStream.range(0, tips).mapToObj(tip -> ">t" + tip + "\nAC\n").collect(Collectors.joining()));
        Varve.write(folder, "c.csv", "clade,min,max\nroot,10,20\n");
        return Varve.write(
                folder,
                "a.toml",
                "alignment = 'a.fasta'\ntree = 't.nwk'\ncalibrations = 'c.csv'\nmodel.substitution = 'JC'\n");
    }

    @Test
    void aCaterpillarOfTenThousandTipsWorks() {
        Path analysis = caterpillar(10_000);
        assertThat(Varve.run("check", analysis).expect(0).out()).contains("10000 taxa");
        // With inner lengths of 0 it is a star, and only the root state that all tips share matters.
        double stay = 0.25 + 0.75 * Math.exp(-0.4 / 3);
        assertThat(Varve.json(
                                "likelihood",
                                "--alignment",
                                folder.resolve("a.fasta"),
                                "--tree",
                                folder.resolve("t.nwk"),
                                "--model",
                                "JC")
                        .number("log_likelihood"))
                .isCloseTo(2 * (Math.log(0.25) + 10_000 * Math.log(stay)), within(1e-3));
        assertThat(Varve.json("trees", "filter", folder.resolve("t.nwk"), "--where", "clade(t0 t1 t2)")
                        .number("matching"))
                .isEqualTo(1);
    }

    @Test
    void anAnalysisThatCannotFitSaysSoBeforeItStarts() throws Exception {
        Varve.json(
                "simulate",
                "--taxa",
                200,
                "--root-age",
                100,
                "--rate",
                0.01,
                "--sites",
                10_000,
                "--seed",
                1,
                "--out",
                folder.resolve("data"));
        Path analysis = Varve.write(folder, "a.toml", "alignment = 'data/alignment.fasta'\nmodel.clock = 'none'\n");
        assertThat(Varve.execute(
                                folder,
                                "env",
                                "VARVE_JAVA_OPTS=-Xmx200m",
                                Varve.launcher(),
                                "infer",
                                analysis,
                                "--out",
                                "run")
                        .expect(2)
                        .err())
                .contains("needs at least", "-Xmx");
        assertThat(folder.resolve("run/run.json")).doesNotExist();
    }

    @Test
    void inputBeyondTheLimitsIsRefused() throws IOException {
        Path huge = folder.resolve("huge.fasta");
        try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(Limits.FILE_BYTES + 1);
        }
        assertThat(Varve.refusal("init", huge, "--out", folder)).contains("limit");
        assertThat(Varve.refusal("init", Varve.write(folder, "a.phy", "100001 4\n"), "--out", folder))
                .contains("to 100000");
        assertThat(Varve.refusal("init", Varve.write(folder, "a.phy", "4 200000001\n"), "--out", folder))
                .contains("to 200000000");
        assertThat(Varve.refusal("density", "mixture(1: ".repeat(5000) + "U(1)" + ")".repeat(5000)))
                .contains("20");
        assertThat(Varve.refusal("check", Varve.write(folder, "deep.toml", "a = " + "[".repeat(100_000))))
                .contains("deep.toml");
    }
}
