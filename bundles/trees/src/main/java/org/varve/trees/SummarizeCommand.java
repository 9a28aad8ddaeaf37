package org.varve.trees;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.domain.samples.CladeCensus;
import org.varve.domain.samples.FiledSample;
import org.varve.domain.samples.SummaryMethod;
import org.varve.domain.samples.SummaryTree;
import org.varve.domain.samples.TreeSample;
import org.varve.phylo.IndexedTree;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Sums up a tree sample in one tree. */
@Component
public final class SummarizeCommand implements Command {
    private static final int MOST_ROWS = 60;
    private static final Map<String, SummaryMethod> METHODS = new TreeMap<>(
            Map.of("majority", SummaryMethod.MAJORITY, "mcc", SummaryMethod.MCC, "ccd", SummaryMethod.CCD));
    private static final Parameter<SummaryMethod> METHOD = Parameter.option(
            "method",
            "NAME",
            "mcc (the default: maximum clade credibility), majority or ccd (conditional clades).",
            word -> Optional.ofNullable(METHODS.get(word.toLowerCase(Locale.ROOT)))
                    .orElseThrow(() -> new InputException(
                            "There is no method named " + Spelling.quote(word) + ".",
                            Spelling.suggest(word, METHODS.keySet()))));
    private static final Parameter<String> TARGET =
            Parameter.text("target", "TREE", "Put the sample's figures on the topology in this file.");
    private static final Parameter<String> OUT = Parameter.text(
            "out",
            "DIR",
            "The folder for summary.tree, nodes.tsv and clades.tsv. Default: a new one under varve-runs.");

    @Override
    public String name() {
        return "trees summarize";
    }

    @Override
    public String description() {
        return "Make a summary tree, with clade probabilities and ages, from tree samples.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return SampleOptions.with(METHOD, TARGET, OUT, FiledSample.DATED);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        if (arguments.has(TARGET) && arguments.has(METHOD)) {
            throw new InputException("Both --target and --method choose the topology.", "Give one of the two.");
        }
        SummaryMethod method = arguments.find(METHOD).orElse(SummaryMethod.MCC);
        try (FiledSample sample = FiledSample.read(arguments.all(SampleOptions.FILES), arguments, job)) {
            Optional<IndexedTree> target = arguments.find(TARGET).map(file -> {
                Source source = job.inputs().read(Path.of(file));
                return source.location().blame(() -> sample.conform(Providers.tree(job, source)));
            });
            boolean dated = sample.kind() == TreeSample.Kind.DATED;
            Path folder = OutputFolders.create(job, arguments.find(OUT), "summary");
            job.progress("Counting clades");
            CladeCensus census = new CladeCensus(sample);
            SummaryTree summary = new SummaryTree(census, target.orElseGet(() -> method.topology(census)));
            long unsampled = Arrays.stream(summary.nodes())
                    .filter(node -> summary.probability(node) == 0)
                    .count();
            if (unsampled > 0) {
                job.notice(unsampled + " of the target's clades are in no tree of the sample. "
                        + (dated ? "Their ages are those of their taxa's common ancestors." : "They have no length."));
            }
            String name = target.isPresent() ? "target" : method.name().toLowerCase(Locale.ROOT);
            List<Map<String, Object>> nodes = summary.rows();
            List<Map<String, Object>> clades = census.rows();
            SafeFiles.replace(
                    folder.resolve("summary.tree"),
                    summary.nexus("Varve: the " + name + " summary of " + sample.size() + " trees", node -> ""));
            Map.of("nodes.tsv", nodes, "clades.tsv", clades)
                    .forEach((file, rows) -> SafeFiles.replace(
                            folder.resolve(file),
                            rows.isEmpty()
                                    ? "probability\ttaxa\n"
                                    : TextTable.of(rows).tsv()));
            Map<String, Object> data = SampleOptions.describe(sample);
            data.putAll(Json.object(
                    "method",
                    name,
                    "folder",
                    folder.toString(),
                    "newick",
                    summary.newick(),
                    "nodes",
                    nodes,
                    "clades",
                    clades));
            String agreement = "";
            if (sample.sizes().length > 1) {
                data.put("split_difference", census.meanDifference());
                agreement =
                        "Clade frequencies differ between the chains by " + Numbers.fixed(census.meanDifference(), 3)
                                + " on average"
                                + (census.meanDifference() > 0.02
                                        ? ", which is too much for runs that have converged.\n"
                                        : ".\n");
            }
            return new Report(
                    data,
                    sample.text() + agreement + "\n" + table(nodes, name, dated) + "\nResults are in "
                            + OutputFolders.display(job, folder) + "\n");
        }
    }

    private static String table(List<Map<String, Object>> nodes, String method, boolean dated) {
        if (nodes.isEmpty()) {
            return "The " + method + " summary has no clade.\n";
        }
        List<Map<String, Object>> shown = nodes.stream()
                .limit(MOST_ROWS)
                .<Map<String, Object>>map(LinkedHashMap::new)
                .toList();
        shown.forEach(row -> row.put(
                "taxa", Spelling.list(List.of(String.valueOf(row.get("taxa")).split(",", -1)))));
        return (nodes.size() > MOST_ROWS ? "The first " + MOST_ROWS + " nodes" : "The nodes") + " of the " + method
                + " summary" + (dated ? ", with common-ancestor ages:\n" : ":\n")
                + TextTable.of(shown, List.copyOf(shown.get(0).keySet()), 4).aligned();
    }
}
