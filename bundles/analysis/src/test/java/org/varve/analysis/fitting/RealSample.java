package org.varve.analysis.fitting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.varve.api.Source;
import org.varve.api.format.AlignmentFormat;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.phylo.Ascertainment;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.runs.Providers;
import org.varve.testkit.LocalJob;
import org.varve.testkit.Prerequisites;
import org.varve.text.NexusWriter;

/** A few sequences of a real alignment, with their gaps, as a.fasta; and their neighbour-joining tree, with random lengths, as t.nwk. */
record RealSample(LocalJob job, SitePatterns patterns, Topology topology, double[] lengths) {
    private static final int TAXA = 10;

    static RealSample of(Alphabet alphabet, int sites, Path folder) throws IOException {
        boolean dna = alphabet == Alphabet.DNA;
        List<String> rows = Files.readAllLines(
                        Prerequisites.shared(dna ? "data/fishes/alignment.phy" : "data/luca/alignment.phy"))
                .stream()
                .skip(1)
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().replaceFirst("\\S+\\s+", "").substring(700, 700 + sites))
                .filter(row -> row.replaceAll("[-?]", "").length() > sites / 2)
                .toList();
        LocalJob job = LocalJob.discovering(folder)
                .with(
                        "a.fasta",
                        IntStream.range(0, TAXA)
                                .mapToObj(taxon -> ">t" + taxon + "\n" + rows.get(taxon * rows.size() / TAXA) + "\n")
                                .collect(Collectors.joining()));
        Source source = job.inputs().read(Path.of("a.fasta"));
        Alignment alignment = Providers.format(job, AlignmentFormat.class, source, "")
                .read(source, 1, job::notice)
                .get(0);
        SitePatterns patterns = SitePatterns.of(alignment);
        Topology topology = NeighbourJoining.of(alignment.taxa(), List.of(patterns), () -> {});
        double[] lengths = new SplittableRandom(1)
                .doubles(topology.nodes(), 0.01, dna ? 0.1 : 0.4)
                .toArray();
        job.with("t.nwk", NexusWriter.newick(topology, alignment.taxa()::name, branch -> lengths[branch], node -> ""));
        return new RealSample(job, patterns, topology, lengths);
    }

    /** Leaves in a.fasta only the sites that must vary, as IQ-TREE's +ASC asks. */
    void dropConstantSites() {
        SitePatterns variable = patterns.given(Ascertainment.SEQUENCED_TAXA);
        job.with(
                "a.fasta",
                IntStream.range(0, TAXA)
                        .mapToObj(taxon -> IntStream.range(0, variable.count())
                                .mapToObj(pattern -> letter(variable.stateSet(pattern, taxon))
                                        .repeat(variable.weight(pattern)))
                                .collect(Collectors.joining("", ">t" + taxon + "\n", "\n")))
                        .collect(Collectors.joining()));
    }

    private String letter(int states) {
        return Integer.bitCount(states) > 1
                ? "-"
                : "" + patterns.alphabet().letters().charAt(Integer.numberOfTrailingZeros(states));
    }

    /** IQ-TREE's report on the sample and its topology. */
    String iqtree(String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Prerequisites.program("iqtree2"),
                "-s",
                "a.fasta",
                "-te",
                "t.nwk",
                "-pre",
                "iq",
                "-redo",
                "-quiet",
                "-nt",
                "1"));
        command.addAll(List.of(options));
        Process process = new ProcessBuilder(command)
                .directory(job.directory().toFile())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(said).isZero();
        return Files.readString(job.directory().resolve("iq.iqtree"));
    }

    static String after(String label, String report) {
        Matcher found = Pattern.compile(Pattern.quote(label) + " *(\\S+)").matcher(report);
        assertThat(found.find()).as(label).isTrue();
        return found.group(1);
    }

    static double logLikelihood(String report) {
        return Double.parseDouble(after("Log-likelihood of the tree:", report));
    }
}
