package org.varve.analysis.commands;

import java.nio.file.Path;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.analysis.Locus;
import org.varve.analysis.Partitioner;
import org.varve.analysis.TipNames;
import org.varve.analysis.settings.Setting;
import org.varve.api.Job;
import org.varve.api.Source;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.likelihood.LikelihoodKernel;
import org.varve.api.model.Partition;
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
        return List.of(AnalysisOptions.ALIGNMENT, AnalysisOptions.TREE, MODEL, RunOptions.BACKEND, RunOptions.THREADS);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        arguments.require(AnalysisOptions.ALIGNMENT);
        String notation = arguments.require(MODEL);
        Setting files = new Setting(
                "alignment",
                arguments.all(AnalysisOptions.ALIGNMENT),
                AnalysisOptions.ALIGNMENT.location(),
                job.directory());
        List<Locus> read = Locus.readAll(
                files,
                Integer.MAX_VALUE,
                repeat -> {
                    throw repeat;
                },
                job.inputs(),
                job);
        Source source = job.inputs().read(Path.of(arguments.require(AnalysisOptions.TREE)));
        Tree.Resolution tree = FixedModels.treeWithLengths(job, source);
        Topology topology = tree.topology();
        List<Locus> loci = TipNames.adopt(read, topology.taxa(), job).stream()
                .map(Locus::withoutDeleted)
                .toList();
        TipNames.match(loci, topology.taxa(), source.location(), false, job);
        SitePatterns patterns = new Partitioner(loci, topology.taxa(), false, job).whole();
        SiteModel model = MODEL.location().blame(() -> FixedModels.siteModel(job, notation, patterns));
        LikelihoodBackend backend = Providers.backend(
                job,
                arguments.find(RunOptions.BACKEND).orElse(Providers.AUTO),
                new Partition("all", patterns, model, 0));
        double logLikelihood;
        try (LikelihoodKernel kernel = backend.open(patterns, model.categories())) {
            logLikelihood = kernel.logLikelihood(topology, tree.lengths(), FixedModels.process(model));
        }
        return new Report(
                Json.object(
                        "log_likelihood",
                        logLikelihood,
                        "backend",
                        backend.name(),
                        "taxa",
                        topology.tips(),
                        "sites",
                        patterns.sites(),
                        "patterns",
                        patterns.count(),
                        "model",
                        model.notation()),
                "ln L = " + Numbers.fixed(logLikelihood, 4) + "\n" + topology.tips() + " taxa, " + patterns.sites()
                        + " sites, " + model.notation() + ", on the " + backend.name() + " backend.\n");
    }
}
