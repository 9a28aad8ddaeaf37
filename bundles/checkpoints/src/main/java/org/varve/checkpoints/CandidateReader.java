package org.varve.checkpoints;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.api.Location;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.format.Table;
import org.varve.api.format.TableFormat;
import org.varve.domain.CalibrationColumns;
import org.varve.domain.samples.Chain;
import org.varve.domain.samples.TraceLog;
import org.varve.domain.samples.TreeAges;
import org.varve.domain.samples.TreeSamples;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.Providers;
import org.varve.runs.RunRecord;
import org.varve.text.Json;
import org.varve.text.Spelling;
import org.varve.text.TableNumbers;

/** Reads a run folder, a dated tree, a tree sample, MCMCTree's sample, or a table of ages. */
record CandidateReader(List<Checkpoint> checkpoints, Arguments arguments, Job job) {
    Candidate read(String name, Path path) {
        if (Files.isDirectory(job.inputs().permitted(job.directory().resolve(path)))) {
            return runFolder(name, job.directory().resolve(path));
        }
        Source head = TreeSamples.head(path, job);
        if (TreeSamples.holdsTrees(head, job)) {
            CheckpointNodes nodes = new CheckpointNodes(checkpoints, name, Map.of());
            Candidate candidate = trees(name, path, nodes);
            nodes.reportPolyphyly(job);
            return candidate;
        }
        return head.text().matches("(?s)Gen\\tt_n\\d.*")
                ? mcmcTreeSample(name, path)
                : table(name, job.inputs().read(path));
    }

    private Candidate afterBurnin(String name, List<double[]> draws, Chain.Log log) {
        List<Chain> chains = Chain.of(List.of(log), arguments, job);
        return new Candidate(
                name,
                chains.stream()
                        .flatMap(chain -> Arrays.stream(chain.kept()).mapToObj(draws::get))
                        .toList(),
                chains.get(0).use().burnin());
    }

    private Candidate trees(String name, Path file, CheckpointNodes nodes) {
        List<double[]> draws = new ArrayList<>();
        Chain.Log log = TreeSamples.read(file, job, tree -> {
            Tree.Resolution resolution = tree.resolve();
            double[] ages = TreeAges.of(tree, resolution);
            draws.add(Arrays.stream(nodes.find(tree, resolution))
                    .mapToDouble(node -> ages[node])
                    .toArray());
            return Arrays.hashCode(ages);
        });
        TreeSamples.requireUnweighted(log);
        return afterBurnin(name, draws, log);
    }

    private Candidate runFolder(String name, Path folder) {
        Map<String, Object> manifest = RunRecord.manifest(folder);
        if (!Files.exists(folder.resolve("ages.tsv"))) {
            throw new Location(name, 0)
                    .error(
                            "The folder holds no dated tree.",
                            "Name the folder of one dating run, and finish that with 'varve resume' if it was stopped.");
        }
        Tree summary = Providers.tree(job, job.inputs().read(folder.resolve("summary.tree")));
        Tree.Resolution resolution = summary.resolve();
        Topology topology = resolution.topology();
        Map<?, ?> settings = (Map<?, ?>) requireNonNull(manifest.get("settings"));
        CheckpointNodes nodes =
                new CheckpointNodes(checkpoints, name, namedClades(settings, topology), placedFossils(settings));
        int[] scored = nodes.find(summary, resolution);
        nodes.reportPolyphyly(job);
        Set<String> calibrations = new HashSet<>();
        fossils(settings)
                .forEach(tip ->
                        calibrations.add("tip " + Taxa.key(String.valueOf(tip.get("taxon"))) + " " + tip.get("age")));
        if (fossils(settings).count() == topology.tips()) {
            throw new Location(name, 0)
                    .error(
                            "The run has no living taxon, so its trees' lengths do not give their ages.",
                            "Score a table of its ages instead: name its ages.tsv.");
        }
        BitSet calibrated = new BitSet();
        for (Object item : (List<?>) requireNonNull(settings.get("calibrations"))) {
            Map<?, ?> calibration = (Map<?, ?>) item;
            // Where the topology was inferred, a calibration has its own taxa rather than two that span its node.
            boolean spanned = calibration.containsKey("ancestor_of");
            List<?> given = (List<?>) requireNonNull(calibration.get(spanned ? "ancestor_of" : "taxa"));
            int crown = ancestor(topology, given);
            boolean climbs = !spanned && "stem".equals(calibration.get("node"));
            int node = climbs ? topology.parent(crown) : crown;
            // Runs may have different summary trees, which must not make one calibration seem two.
            List<?> taxa = spanned ? topology.taxa().names(topology.clade(node)) : given;
            calibrations.add(taxa.stream()
                            .map(taxon -> Taxa.key(taxon.toString()))
                            .sorted()
                            .toList()
                    + (climbs ? " stem " : " ")
                    + calibration.get("density"));
            IntStream.range(0, scored.length).filter(k -> scored[k] == node).forEach(calibrated::set);
        }
        double burnin = 0;
        List<double[]> draws = new ArrayList<>();
        for (Path file : job.inputs().expand(folder, "chain-*.trees")) {
            Candidate chain = trees(name, file, nodes);
            draws.addAll(chain.draws());
            burnin = chain.burnin();
        }
        return new Candidate(
                name, draws, burnin, Optional.of(calibrations), calibrated, "converged".equals(manifest.get("status")));
    }

    private static Stream<Map<?, ?>> fossils(Map<?, ?> settings) {
        return (settings.get("tips") instanceof List<?> rows ? rows : List.of())
                .stream()
                        .<Map<?, ?>>map(row -> (Map<?, ?>) row)
                        .filter(tip -> tip.get("max") instanceof Number max && max.doubleValue() > 0);
    }

    /** The fossil tips whose places were sampled. */
    static List<String> placedFossils(Map<?, ?> settings) {
        return fossils(settings)
                .filter(tip -> "inferred".equals(settings.get("topology")))
                .map(tip -> String.valueOf(tip.get("taxon")))
                .toList();
    }

    /** The taxa of each node that an analysis's resolved settings name. */
    static Map<String, List<String>> namedClades(Map<?, ?> settings, Topology topology) {
        Map<String, List<String>> named = Json.textLists(requireNonNull(settings.get("node_names")));
        if (!"inferred".equals(settings.get("topology"))) {
            named.replaceAll((label, pair) -> topology.taxa().names(topology.clade(ancestor(topology, pair))));
        }
        return named;
    }

    private static int ancestor(Topology topology, List<?> names) {
        return topology.commonAncestor(names.stream()
                .mapToInt(name -> topology.taxa().indexOf(name.toString()))
                .collect(BitSet::new, BitSet::set, BitSet::or));
    }

    /** MCMCTree numbers the internal nodes in pre-order, after the tips, and writes the tree beside its sample. */
    private Candidate mcmcTreeSample(String name, Path path) {
        Source source = new Location(name, 0).blame(() -> job.inputs().read(path.resolveSibling("FigTree.tre")));
        Tree tree = Providers.tree(job, source);
        Tree.Resolution resolution = tree.resolve();
        Topology topology = resolution.topology();
        List<Integer> internal = Arrays.stream(topology.preorder(topology.root()))
                .filter(node -> !topology.isTip(node))
                .boxed()
                .toList();
        TraceLog trace = TraceLog.read(path, job);
        if (trace.columns().keySet().stream()
                        .filter(column -> column.startsWith("t_n"))
                        .count()
                != internal.size()) {
            throw new Location(name, 1)
                    .error(
                            "The sample does not have the nodes of " + source.name() + ".",
                            "Keep each MCMCTree run in a folder of its own.");
        }
        List<double[]> series = Arrays.stream(new CheckpointNodes(checkpoints, name, Map.of()).find(tree, resolution))
                .mapToObj(node ->
                        requireNonNull(trace.columns().get("t_n" + (topology.tips() + 1 + internal.indexOf(node)))))
                .toList();
        return afterBurnin(
                name,
                IntStream.range(0, trace.rows())
                        .mapToObj(row -> series.stream()
                                .mapToDouble(column -> column[row])
                                .toArray())
                        .toList(),
                trace.log());
    }

    private Candidate table(String name, Source source) {
        Table table = Providers.format(job, TableFormat.class, source, "a table of ages, or a dated tree,")
                .read(source, "clade");
        String column = table.columns().contains("age") ? "age" : "mean";
        if (!table.columns().contains(column)) {
            throw table.header().error("The table has no column named 'age'.", "Give the columns clade and age.");
        }
        TableNumbers numbers = new TableNumbers(table, List.of(column));
        Map<String, Table.Row> rows = new LinkedHashMap<>();
        for (Table.Row row : table.rows()) {
            for (String label : row.text("clade").split("; ", -1)) {
                if (rows.put(Taxa.key(label + (CalibrationColumns.isStem(row).orElse(false) ? " (stem)" : "")), row)
                        != null) {
                    throw row.location()
                            .error("The table gives " + Spelling.quote(label) + " twice.", "Keep one age for it.");
                }
            }
        }
        double[] ages = checkpoints.stream()
                .mapToDouble(checkpoint -> {
                    // A table that marks no stems is taken to give the node that the checkpoint means.
                    boolean marksStems = table.columns().contains("node") || column.equals("mean");
                    Table.Row row = rows.getOrDefault(
                            Taxa.key(checkpoint.label()), marksStems ? null : rows.get(Taxa.key(checkpoint.clade())));
                    if (row == null) {
                        throw source.location()
                                .error(
                                        "The table has no age for the checkpoint " + Spelling.quote(checkpoint.label())
                                                + ".",
                                        Spelling.suggest(checkpoint.label(), rows.keySet()));
                    }
                    return numbers.read(row, column);
                })
                .toArray();
        return new Candidate(name, List.of(ages), 0);
    }
}
