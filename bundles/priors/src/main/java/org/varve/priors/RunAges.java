package org.varve.priors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.domain.CladeNames;
import org.varve.domain.samples.TreeAges;
import org.varve.domain.samples.TreeSamples;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunRecord;
import org.varve.statistics.Sample;
import org.varve.text.Numbers;

/** The clades of a converged dating run, with the draws of their ages. */
final class RunAges {
    /**
     * A clade that most draws have.
     *
     * @param name the first of its names in ages.tsv
     * @param taxa among those of the summary tree
     * @param draws the age of its taxa's common ancestor
     */
    record Clade(String name, BitSet taxa, double ess, double[] draws) {}

    final Map<String, Object> manifest;
    final Topology summary;
    final List<Clade> clades;

    RunAges(Path folder, Job job) {
        manifest = RunRecord.manifest(folder);
        Location run = new Location(OutputFolders.display(job, folder), 0);
        if (!"converged".equals(manifest.get("status"))) {
            throw run.error(
                    "The run has not converged, so its ages are no ground for another analysis.",
                    "Finish it with: varve resume " + run.file());
        }
        if (!Files.exists(folder.resolve("ages.tsv"))) {
            throw run.error("The folder holds no dated tree.", "Name the folder of one run of 'varve date'.");
        }
        // Fossil tips come and go, and the next analysis seldom has them.
        boolean living = Files.exists(folder.resolve("living.tree"));
        summary = Providers.tree(job, job.inputs().read(folder.resolve(living ? "living.tree" : "summary.tree")))
                .resolve()
                .topology();
        Source source = job.inputs().read(folder.resolve("ages.tsv"));
        CladeNames names = new CladeNames(summary.taxa(), "summary.tree");
        List<Table.Row> rows = new ArrayList<>();
        List<BitSet> members = new ArrayList<>();
        Set<BitSet> seen = new HashSet<>();
        for (Table.Row row : Providers.format(job, TableFormat.class, source, "a table")
                .read(source, "clade")
                .rows()) {
            if (living && row.text("tree").equals("all")) {
                continue;
            }
            BitSet taxa = row.location().blame(() -> names.resolve(row.text("taxa"), "The row"));
            if (number(row, "probability") > 0.5 && taxa.cardinality() > 1 && seen.add(taxa)) {
                rows.add(row);
                members.add(taxa);
            }
        }
        List<double[]> draws = new ArrayList<>();
        for (Path file : job.inputs().expand(folder, "chain-*.trees")) {
            TreeSamples.read(file, job, tree -> {
                draws.add(ages(tree, members));
                return draws.size();
            });
        }
        clades = IntStream.range(0, rows.size())
                .mapToObj(k -> new Clade(
                        rows.get(k).text("clade").split("; ", 2)[0],
                        members.get(k),
                        number(rows.get(k), "ess"),
                        draws.stream().mapToDouble(draw -> draw[k]).toArray()))
                .toList();
        // A tree's lengths give ages from its youngest tip.
        Sample root = new Sample(clades.isEmpty() ? new double[0] : clades.get(0).draws);
        if (rows.isEmpty()
                || !(Math.abs(root.mean() - number(rows.get(0), "mean")) <= 0.1 * root.sd() + 1e-4 * root.mean())) {
            throw run.error(
                    "The run's trees do not give the ages in its ages.tsv: either no tip is of today, or a file was changed.",
                    "Name a run that has living taxa, with its files as they were written.");
        }
    }

    private static double number(Table.Row row, String column) {
        return row.location().blame(() -> Numbers.parse(row.text(column)));
    }

    private double[] ages(Tree tree, List<BitSet> members) {
        Tree.Resolution resolution = tree.resolve();
        Topology topology = resolution.topology();
        double[] ages = TreeAges.of(tree, resolution);
        Taxa taxa = summary.taxa();
        int[] tips = taxa.names().stream().mapToInt(topology.taxa()::indexOf).toArray();
        if (Arrays.stream(tips).anyMatch(tip -> tip < 0)) {
            throw new InputException(
                    "The tree lacks taxa that summary.tree has.", "Restore the run's files as they were written.");
        }
        return members.stream()
                .mapToDouble(clade -> ages[
                        topology.commonAncestor(clade.stream()
                                .map(taxon -> tips[taxon])
                                .collect(BitSet::new, BitSet::set, BitSet::or))])
                .toArray();
    }
}
