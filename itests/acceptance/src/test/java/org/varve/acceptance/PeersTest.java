package org.varve.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.varve.statistics.Sample;
import org.varve.testkit.Prerequisites;

/** Debian's MCMCTree and IQ-TREE, run here on simulated inputs. */
class PeersTest {
    private static final String TREE = "6 1\n(((A,B)%s,C)'B(0.3,0.6)',((D,E)%s,F))'B(0.8,1.1)';\n";
    private static final String CONTROL = """
            seed = 1
            seqfile = loci.phy
            treefile = tree.txt
            ndata = 2
            usedata = 1
            clock = 3
            model = 4
            alpha = 0
            BDparas = 2 1 0.1
            kappa_gamma = 6 2
            rgene_gamma = 2 10 1
            sigma2_gamma = 2 4 1
            print = 1
            burnin = 4000
            sampfreq = 5
            nsample = 20000
            """;

    @TempDir
    Path folder;

    private Path simulate(String name, String tree, String model, int sites) {
        Varve.json(
                "simulate",
                "--tree",
                Varve.write(folder, name + ".nwk", tree),
                "--model",
                model,
                "--sites",
                sites,
                "--seed",
                1,
                "--out",
                folder.resolve(name));
        return folder.resolve(name + "/alignment.fasta");
    }

    private static String phylip(Path fasta) throws IOException {
        List<String> lines = Files.readAllLines(fasta);
        return lines.size() / 2 + " " + lines.get(1).length() + "\n"
                + String.join("\n", lines).replaceAll(">(\\w+)\n", "$1  ") + "\n\n";
    }

    /** Two loci, of which the second lacks a taxon. Later lines of a control file replace earlier ones. */
    private Path prepare(String label, String more) throws IOException {
        Prerequisites.program("mcmctree");
        Path first = simulate(
                "first",
                "(((A:0.03,B:0.05):0.04,C:0.11):0.08,((D:0.02,E:0.03):0.05,F:0.06):0.07);",
                "HKY{3}+F{0.3,0.2,0.2,0.3}",
                1000);
        Path second = simulate("second", "(((A:0.06,B:0.05):0.07,C:0.1):0.2,(D:0.15,F:0.22):0.1);", "HKY{3}", 600);
        Varve.write(folder, "loci.phy", phylip(first) + phylip(second));
        Varve.write(folder, "tree.txt", TREE.formatted(label, label));
        return Varve.write(folder, "m.ctl", CONTROL + more);
    }

    private Tsv mcmcTree() throws Exception {
        assertThat(Varve.execute(folder, "mcmctree", "m.ctl").status()).isZero();
        Tsv trace = Tsv.read(folder.resolve("mcmc.txt"));
        List<String> pairs = List.of("AF", "AC", "AB", "DF", "DE");
        return new Tsv(IntStream.range(0, 5)
                .mapToObj(i -> {
                    Sample age = new Sample(trace.column("t_n" + (7 + i)));
                    return Map.of(
                            "taxon_a",
                            pairs.get(i).substring(0, 1),
                            "taxon_b",
                            pairs.get(i).substring(1),
                            "mean",
                            "" + age.mean(),
                            "sd",
                            "" + age.sd());
                })
                .toList());
    }

    private Tsv varve(String name) throws IOException {
        Varve.json("date", folder.resolve("m.ctl"), "--ess", 2000, "--out", folder.resolve(name));
        return Tsv.read(folder.resolve(name + "/ages.tsv"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"clock = 3", "clock = 1\nmodel = 3"})
    void clocksAgreeWithMcmcTree(String settings) throws Exception {
        prepare("", settings + "\n");
        varve("run").assertAgrees(mcmcTree());
        Tsv theirs = Tsv.read(folder.resolve("mcmc.txt"));
        Tsv ours = Tsv.read(folder.resolve("run/chain-1.log"));
        Map<String, double[]> columns = new HashMap<>(
                Map.of("mu2", ours.column("clock_rate(locus2)"), "kappa_1", ours.column("kappa(locus1)")));
        if (settings.equals("clock = 3")) {
            columns.put(
                    "sigma2_2",
                    Arrays.stream(ours.column("clock_sigma(locus2)"))
                            .map(sigma -> sigma * sigma)
                            .toArray());
        }
        columns.forEach((name, draws) -> {
            Sample expected = new Sample(theirs.column(name));
            assertThat(new Sample(draws).mean()).as(name).isCloseTo(expected.mean(), within(0.2 * expected.sd()));
        });
    }

    @Test
    void tiedNodesAgreeWithMcmcTree() throws Exception {
        prepare("[#1]", "clock = 2\nduplication = 1\n");
        Tsv ours = varve("run");
        assertThat(ours.ancestor("A", "B").get("mean"))
                .isEqualTo(ours.ancestor("D", "E").get("mean"));
        ours.assertAgrees(mcmcTree());
    }

    @Test
    void eachProgramReadsTheOthersHessians() throws Exception {
        Path control = prepare("", "clock = 2\nusedata = 3\n");
        Tsv exact = varve("exact");
        assertThat(Varve.execute(folder, "mcmctree", "m.ctl").status()).isZero();
        Files.writeString(control, CONTROL + "clock = 2\nusedata = 2 out.BV\n");
        Tsv approximate = mcmcTree();
        varve("on-pamls").assertAgrees(approximate);
        exact.assertAgrees(approximate);
        Files.writeString(control, CONTROL + "clock = 2\nusedata = 2 exact/out.BV\n");
        exact.assertAgrees(mcmcTree());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"LG+G4{0.6}", "WAG+I{0.2}+G4{1.5}", "JTT", "LG+F+G4{0.6}", "TN93{2,5}+F+I{0.3}", "K80{3}+G6{0.2}"
            })
    void likelihoodsAgreeWithIqTreeOnBothBackends(String model) throws Exception {
        Prerequisites.program("iqtree2");
        RealDataTest.requireBeagle();
        Path alignment = simulate(
                "data", "((A:0.3,B:0.5):0.2,C:0.1,((D:0.2,E:0.03):0.4,F:0.6):0.1);", model.replace("+F", ""), 500);
        // Gaps and partial ambiguity, in codes that both alphabets have.
        Files.writeString(alignment, Files.readString(alignment).replaceAll("(?m)^[A-Z]{3}(?=[A-Z]{99}A)", "-B?"));
        assertThat(Varve.execute(
                                folder,
                                "iqtree2",
                                "-s",
                                alignment,
                                "-te",
                                "data.nwk",
                                "-blfix",
                                "-m",
                                model,
                                "-pre",
                                "iq",
                                "-nt",
                                1)
                        .status())
                .isZero();
        Matcher reported = Pattern.compile("Log-likelihood of the tree: (\\S+)")
                .matcher(Files.readString(folder.resolve("iq.iqtree")));
        assertThat(reported.find()).isTrue();
        for (String backend : List.of("java", "beagle")) {
            assertThat(Varve.json(
                                    "likelihood",
                                    "--alignment",
                                    alignment,
                                    "--tree",
                                    folder.resolve("data.nwk"),
                                    "--model",
                                    model,
                                    "--backend",
                                    backend)
                            .number("log_likelihood"))
                    .isCloseTo(Double.parseDouble(reported.group(1)), within(1e-3));
        }
    }
}
