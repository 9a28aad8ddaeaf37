package org.varve.analysis.commands;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.osgi.service.component.annotations.Component;
import org.varve.analysis.Division;
import org.varve.analysis.Locus;
import org.varve.analysis.PartitionFile;
import org.varve.analysis.TipNames;
import org.varve.analysis.fitting.SiteProfiles;
import org.varve.analysis.settings.Settings;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.likelihood.VariableSites;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.Partition;
import org.varve.api.model.SequenceData;
import org.varve.api.model.SiteModel;
import org.varve.domain.FixedModels;
import org.varve.phylo.SitePatterns;
import org.varve.phylo.Topology;
import org.varve.phylo.Tree;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.text.Json;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** Computes one log likelihood on a tree's own branch lengths. */
@Component
public final class LikelihoodCommand implements Command {
    private static final Parameter<String> MODEL =
            Parameter.text("model", "M", "The model with its values, such as \"HKY{5}+F+G4{0.3}\".");

    @Override
    public String name() {
        return "likelihood";
    }

    @Override
    public String description() {
        return "Compute one log likelihood, on the tree's own branch lengths.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(
                AnalysisOptions.ALIGNMENT,
                AnalysisOptions.TREE,
                MODEL,
                AnalysisOptions.SET,
                RunOptions.BACKEND,
                RunOptions.THREADS);
    }

    private record Part(String name, long sites, int patterns, String model, String backend, double logLikelihood) {}

    @Override
    public Report run(Arguments arguments, Job job) {
        arguments.require(AnalysisOptions.ALIGNMENT);
        Settings settings = settings(arguments, job);
        List<Locus> read = Locus.readAll(
                settings.get("alignment", ""),
                Integer.MAX_VALUE,
                repeat -> {
                    throw repeat;
                },
                job.inputs(),
                job);
        List<Locus> divided = settings.find(Settings.PARTITION_FILE)
                .map(file -> new PartitionFile(file.read(job.inputs()), read, job).divided())
                .orElse(read);
        Source source = job.inputs().read(Path.of(arguments.require(AnalysisOptions.TREE)));
        Tree.Resolution tree = FixedModels.treeWithLengths(job, source);
        Topology topology = tree.topology();
        List<Locus> loci = TipNames.adopt(divided, topology.taxa(), job).stream()
                .map(Locus::withoutDeleted)
                .toList();
        TipNames.match(loci, topology.taxa(), source.location(), false, job);
        Division division = Division.of(settings, loci, topology.taxa(), job);
        List<Part> parts = division.patterns().keySet().stream()
                .map(name -> evaluate(name, division, tree, arguments, job))
                .toList();
        double logLikelihood = parts.stream().mapToDouble(Part::logLikelihood).sum();
        long sites = parts.stream().mapToLong(Part::sites).sum();
        String backend = parts.stream().map(Part::backend).distinct().collect(Collectors.joining(" and "));
        String models = parts.stream().map(Part::model).distinct().collect(Collectors.joining(", "));
        return new Report(
                Json.object(
                        "log_likelihood", logLikelihood,
                        "backend", backend,
                        "taxa", topology.tips(),
                        "sites", sites,
                        "patterns", parts.stream().mapToInt(Part::patterns).sum(),
                        "model", models,
                        "partitions", parts.stream().map(Json::of).toList()),
                "ln L = " + Numbers.fixed(logLikelihood, 4) + "\n" + topology.tips() + " taxa, " + sites + " sites, "
                        + (parts.size() > 1 ? "in " + parts.size() + " partitions at one rate, " : "") + models
                        + ", on the " + backend + " backend.\n");
    }

    /** The alignment and the model, with what --set says of the partitions. */
    private static Settings settings(Arguments arguments, Job job) {
        Map<String, List<String>> given = AnalysisOptions.settings(arguments);
        for (String key : given.keySet()) {
            if (!key.matches("partition_file|model\\.partitions|(?:model|partitions\\..+)\\.substitution")) {
                throw AnalysisOptions.SET
                        .location()
                        .error(
                                "One likelihood has no use for the setting " + Spelling.quote(key) + ".",
                                "It takes partition_file, model.partitions and partitions.NAME.substitution.");
            }
        }
        if (given.isEmpty()) {
            arguments.require(MODEL);
        }
        given.put("alignment", arguments.all(AnalysisOptions.ALIGNMENT));
        Settings settings = Settings.read(
                new AnalysisRequest(job.directory(), null, given, SequenceData.Use.EXACT, 0), job.inputs(), job);
        arguments.find(MODEL).ifPresent(model -> settings.put("model.substitution", List.of(model), MODEL.location()));
        return settings;
    }

    /** The profiles of +PMSF, on the tree's own lengths. */
    private static List<double[]> profiles(String notation, SitePatterns patterns, Tree.Resolution tree, Job job) {
        SiteModel mixture = FixedModels.siteModel(job, notation, patterns);
        try (LikelihoodKernel kernel = Providers.backend(job, Providers.AUTO, new Partition("", patterns, mixture, 0))
                .open(patterns, mixture.categories())) {
            return SiteProfiles.of(patterns, tree.topology(), tree.lengths(), FixedModels.process(mixture), kernel);
        }
    }

    private static Part evaluate(String name, Division division, Tree.Resolution tree, Arguments arguments, Job job) {
        Partition partition = division.read(
                name,
                (notation, patterns) -> new Partition(
                        name,
                        patterns,
                        FixedModels.siteModel(
                                job,
                                notation,
                                patterns,
                                Optional.of(mixture -> profiles(mixture, patterns, tree, job))),
                        0));
        SiteModel model = partition.model();
        LikelihoodBackend backend =
                Providers.backend(job, arguments.find(RunOptions.BACKEND).orElse(Providers.AUTO), partition);
        try (LikelihoodKernel kernel = VariableSites.open(backend, partition.patterns(), model.categories())) {
            return new Part(
                    name,
                    partition.patterns().sites(),
                    partition.patterns().count(),
                    model.notation(),
                    backend.name(),
                    kernel.logLikelihood(tree.topology(), tree.lengths(), FixedModels.process(model)));
        }
    }
}
