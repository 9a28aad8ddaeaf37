package org.varve.setup;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.format.AlignmentFormat;
import org.varve.api.model.TreePrior;
import org.varve.domain.samples.TreeSamples;
import org.varve.phylo.Alignment;
import org.varve.phylo.Alphabet;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;

/** Writes an analysis and a calibration table to fill in. */
@Component
public final class InitCommand implements Command {
    private static final Parameter<String> ALIGNMENTS =
            Parameter.operands("ALIGNMENT", "Alignments in NEXUS, FASTA or PHYLIP.");
    private static final Parameter<String> OUT =
            Parameter.text("out", "DIR", "Where to write the two files. Default: the working directory.");
    private static final String TABLE =
            "clade,taxa,mrca,node,min,max,fossil_min,fossil_max,density,weight,specimen,reference\nroot,,,,,,,,,,,\n";
    private static final String ANALYSIS = """
            # An analysis for 'varve date'. Paths are relative to this file, and ages are in Ma.
            alignment = %s

            # A rooted topology, which is much quicker. Without one, or at its polytomies, the topology is inferred.
            %s

            # One row per fossil. Name its clade, and list all the clade's members under taxa; 'root' needs none.
            # Give its age as min and max; or as fossil_min and fossil_max, for CladeAge; or as a density.
            calibrations = "calibrations.csv"

            [model]
            partitions = "%s"  # none, files, charsets, codon or codon12
            substitution = "%s"  # IQ-TREE's notation, such as HKY+G4, GTR+R4 or LG+C20+G4, or auto
            clock = "lognormal"  # strict, lognormal, autocorrelated, igr or exponential
            tree_prior = "birth-death"
            # How the taxa were chosen from the living species: random by default, or to span the oldest splits.
            # sampling = "diversified"

            # Every parameter has a default prior, which 'varve check' shows.
            [priors]
            # The share of the living species that are in the tree. A density learns it, a number fixes it, and no line means 1.
            %ssampling_fraction = "beta(alpha=0.25, beta=1)"
            # clock_sigma = "exponential(mean=0.5)"

            # CladeAge needs the group's own rates, per lineage and Myr.
            [cladeage]
            # diversification = [0.04, 0.08]
            # turnover = [0.0, 0.4]
            # sampling = [0.005, 0.02]

            # Names for sets of taxa, to use in the table and to see in the results.
            [clades]
            # Pair = %s
            """;

    @Override
    public String name() {
        return "init";
    }

    @Override
    public String description() {
        return "Write a commented analysis file, and a calibration table to fill in.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(ALIGNMENTS, AnalysisOptions.TREE, OUT);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        arguments.require(ALIGNMENTS);
        Path folder = job.inputs()
                .permitted(
                        job.directory().resolve(arguments.find(OUT).orElse("")).normalize());
        List<Path> files = TreeSamples.files(arguments.all(ALIGNMENTS), job);
        List<Alignment> alignments = files.stream()
                .map(job.inputs()::read)
                .flatMap(source -> Providers.format(job, AlignmentFormat.class, source, "an alignment")
                        .read(source, Integer.MAX_VALUE, job::notice)
                        .stream())
                .toList();
        Optional<Path> tree = arguments
                .find(AnalysisOptions.TREE)
                .map(name -> job.directory().resolve(name).normalize());
        tree.ifPresent(file -> Providers.tree(job, job.inputs().read(file)));
        Alignment first = alignments.get(0);
        boolean divided = first.charsets().size() > 1
                && first.charsets().values().stream()
                                .mapToInt(BitSet::cardinality)
                                .sum()
                        == first.columns()
                && first.charsets().values().stream()
                                .collect(BitSet::new, BitSet::or, BitSet::or)
                                .cardinality()
                        == first.columns();
        Map<String, String> written = new TreeMap<>(Map.of(
                "calibrations.csv",
                TABLE,
                "analysis.toml",
                ANALYSIS.formatted(
                        Toml.list(files.stream()
                                .map(file -> folder.relativize(file).toString())
                                .toList()),
                        tree.map(file -> "tree = "
                                        + Toml.text(folder.relativize(file).toString()))
                                .orElse("# tree = \"topology.nwk\""),
                        alignments.size() > 1 ? "files" : divided ? "charsets" : "none",
                        first.alphabet() == Alphabet.DNA ? "GTR+G4" : "LG+G4",
                        first.taxa().size() < TreePrior.FEWEST_TAXA_TO_LEARN_SAMPLING ? "# " : "",
                        Toml.list(first.taxa().names().stream().limit(2).toList()))));
        for (String name : written.keySet()) {
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                throw new InputException(
                        OutputFolders.display(job, folder.resolve(name)) + " already exists, and is never overwritten.",
                        "Name another folder with --out.");
            }
        }
        written.forEach((name, text) -> SafeFiles.replace(folder.resolve(name), text));
        String analysis = OutputFolders.display(job, folder.resolve("analysis.toml"));
        return new Report(
                Json.object(
                        "analysis",
                        folder.resolve("analysis.toml").toString(),
                        "calibrations",
                        folder.resolve("calibrations.csv").toString()),
                "Wrote " + analysis
                        + " and calibrations.csv beside it. Next:\n  1. Fill in the table, with a row for each fossil.\n  2. varve priors "
                        + analysis + "\n  3. varve date " + analysis + "\n");
    }
}
