package org.varve.priors;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Citation;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.density.Range;
import org.varve.domain.samples.CladeCensus;
import org.varve.phylo.Taxa;
import org.varve.phylo.Topology;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.SafeFiles;
import org.varve.statistics.Sample;
import org.varve.statistics.SkewT;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;
import org.varve.text.TextTable;

/** Turns a run's ages into the calibrations of the next, for sequential dating. */
@Component
public final class CalibrationsCommand implements Command {
    /** A row of the table. The columns after the density are notes to its reader. */
    private record Row(
            String clade,
            String mrca,
            String node,
            String density,
            double posteriorMean,
            double hpdLow,
            double hpdHigh,
            double fitDistance,
            String warning) {}

    private record Result(List<Row> calibrations, Optional<Path> file) {}

    /** A fit is poor if it is farther from the draws than this, and than chance puts it once in a hundred times. */
    private static final double POOR = 0.05;

    private static final double BY_CHANCE = 1.2;

    private static final Parameter<String> RUN = Parameter.operand("RUN", "The folder of a converged dating run.");
    private static final Parameter<String> TREE = Parameter.text(
            "tree", "FILE", "The next analysis's rooted tree. Only the nodes that it shares with the run are written.");
    private static final Parameter<String> OUT =
            Parameter.text("out", "FILE", "A new file for the table. Default: standard output.");

    @Override
    public String name() {
        return "calibrations";
    }

    @Override
    public String description() {
        return "Fit skew-t densities to a run's ages, as the calibration table of a later analysis.";
    }

    @Override
    public List<Citation> citations() {
        return List.of(new Citation("Álvarez-Carretero et al. 2022", "Nature 602: 263–267"));
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(RUN, TREE, OUT);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Optional<Path> file = arguments.find(OUT).map(name -> path(name, job));
        if (file.filter(Files::exists).isPresent()) {
            throw OUT.location().error("The file exists, and is never overwritten.", "Name a new one.");
        }
        RunAges run = new RunAges(path(arguments.require(RUN), job), job);
        Topology next = arguments
                .find(TREE)
                .map(name -> Providers.tree(job, job.inputs().read(path(name, job)))
                        .resolve()
                        .topology())
                .orElse(run.summary);
        List<Row> rows = rows(run, next, arguments.has(TREE), job);
        if (rows.isEmpty()) {
            throw new InputException(
                    "No node of the run is in that tree with an age that varies.",
                    "Give a rooted tree that has taxa from both sides of some of the run's nodes.");
        }
        advise(run, rows, job);
        String table = TextTable.ofRecords(rows).tsv();
        file.ifPresent(place -> SafeFiles.replace(place, table));
        return new Report(
                Json.of(new Result(rows, file)),
                file.map(place -> OutputFolders.display(job, place) + " has " + rows.size() + " calibrations.\n")
                        .orElse(table));
    }

    private static Path path(String name, Job job) {
        return job.inputs().permitted(job.directory().resolve(name).normalize());
    }

    private static List<Row> rows(RunAges run, Topology next, boolean isGiven, Job job) {
        Topology summary = run.summary;
        Taxa taxa = summary.taxa();
        BitSet shared = taxa.among(next.taxa().names());
        boolean inferred = run.manifest.get("settings") instanceof Map<?, ?> settings
                && "inferred".equals(settings.get("topology"))
                && !Boolean.TRUE.equals(settings.get("fixed_backbone"));
        List<Row> rows = new ArrayList<>();
        List<String> broken = new ArrayList<>();
        Set<List<Double>> seen = new HashSet<>();
        for (RunAges.Clade clade : run.clades) {
            job.progress("Fitting " + clade.name());
            int node = summary.commonAncestor(clade.taxa());
            BitSet kept = (BitSet) clade.taxa().clone();
            kept.and(shared);
            if (kept.cardinality() < 2 || summary.commonAncestor(kept) != node) {
                continue;
            }
            int there = next.commonAncestor(next.taxa().among(taxa.names(kept)));
            if (isGiven && !taxa.among(next.taxa().names(next.clade(there))).equals(kept)) {
                broken.add(clade.name());
                continue;
            }
            // Tied nodes have one age, which must count once.
            if (new Sample(clade.draws()).sd() > 0
                    && seen.add(Arrays.stream(clade.draws())
                            .mapToObj(age -> (double) (float) age)
                            .toList())) {
                Topology spanned = isGiven ? next : summary;
                List<String> pair = spanning(spanned, isGiven ? there : node, taxa.names(kept));
                // Only a given tree shows that the run's root is the next one's too.
                boolean lostRoot = clade.name().equals("root") && !(isGiven && there == next.root());
                rows.add(row(
                        lostRoot ? String.join("+", pair) : clade.name(), inferred ? taxa.names(kept) : pair, clade));
            }
        }
        if (!broken.isEmpty()) {
            job.notice("These are no clades in the given tree, and are left out: " + Spelling.list(broken) + ".");
        }
        return rows;
    }

    /** One of these taxa from each side of their common ancestor. */
    private static List<String> spanning(Topology tree, int node, List<String> names) {
        BitSet members = tree.taxa().among(names);
        return Stream.of(tree.left(node), tree.right(node))
                .map(side -> tree.taxa()
                        .name(tree.clade(side).stream()
                                .filter(members::get)
                                .findFirst()
                                .orElseThrow()))
                .toList();
    }

    private static Row row(String name, List<String> taxa, RunAges.Clade clade) {
        SkewTFit fit = SkewTFit.of(clade.draws());
        SkewT density = fit.density();
        Sample sample = new Sample(clade.draws());
        Range hpd = sample.hpd();
        return new Row(
                name,
                CladeCensus.cell(taxa),
                "crown",
                "ST(" + Numbers.rounded(density.location(), 9) + ", " + Numbers.rounded(density.scale(), 5) + ", "
                        + Numbers.rounded(density.shape(), 4) + ", " + Numbers.rounded(density.df(), 4) + ")",
                sample.mean(),
                hpd.min(),
                hpd.max(),
                fit.distance(),
                fit.distance() > Math.max(POOR, BY_CHANCE / Math.sqrt(clade.ess())) ? "poor fit" : "");
    }

    private static void advise(RunAges run, List<Row> rows, Job job) {
        List<String> poor = rows.stream()
                .filter(row -> !row.warning.isEmpty())
                .map(Row::clade)
                .toList();
        if (!poor.isEmpty()) {
            job.notice("No skew t fits these ages, which may have several peaks or two hard bounds: "
                    + Spelling.list(poor) + ". Remove their rows, or write their densities yourself.");
        }
        if ("".equals(run.manifest.get("time_unit"))) {
            job.notice("The ages are in the control file's unit of time, which the next analysis must have too.");
        }
        if (run.manifest.get("settings") instanceof Map<?, ?> settings && "none".equals(settings.get("likelihood"))) {
            job.notice("The run sampled the prior alone, so these are its effective priors.");
        }
        job.notice(
                "The next analysis must not use this run's sites or fossils again. Its tree prior and the order of the"
                        + " nodes will reshape these densities: 'varve priors' shows how, and --match undoes it.");
    }
}
