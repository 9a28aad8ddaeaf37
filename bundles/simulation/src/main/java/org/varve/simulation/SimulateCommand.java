package org.varve.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.AnalysisRequest;
import org.varve.api.model.SequenceData;
import org.varve.host.Limits;
import org.varve.host.Memory;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.statistics.Seeds;
import org.varve.text.Json;

/** Simulates a tree and sequences. */
@Component
public final class SimulateCommand implements Command {
    private record Result(
            Path folder, long seed, int taxa, long sites, List<String> files, Map<String, Object> truth) {}

    private static final int USUAL_SITES = 1000;
    private static final Parameter<String> ANALYSIS =
            Parameter.operand("ANALYSIS", "Draw the ages, rates and parameters from this analysis's prior.");
    private static final Parameter<Integer> SITES = RunOptions.count(
            "sites", "How many sites to simulate. Default: as many as the analysis has, or 1000.", 1, Limits.SITES);

    @Override
    public String name() {
        return "simulate";
    }

    @Override
    public String description() {
        return "Simulate trees and sequences.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        List<Parameter<?>> parameters = new ArrayList<>(List.of(ANALYSIS, AnalysisOptions.SET, AnalysisOptions.TREE));
        parameters.addAll(GivenTruth.ALL);
        parameters.addAll(List.of(SITES, RunOptions.SEED, RunOptions.OUT));
        return parameters;
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        long seed = arguments.find(RunOptions.SEED).orElseGet(Seeds::fresh);
        if (arguments.has(ANALYSIS)
                ? GivenTruth.ALL.stream().anyMatch(arguments::has)
                : arguments.has(AnalysisOptions.SET)) {
            throw new InputException(
                    "The options of an analysis and of a given model are mixed.",
                    "With an analysis, change its model with --set; without one, use --model, --clock and the like.");
        }
        Truth truth = arguments.has(ANALYSIS)
                ? fromPrior(arguments, seed, job)
                : new GivenTruth(arguments, seed, job)
                        .build(arguments.find(SITES).orElse(USUAL_SITES));
        long sites = truth.segments().stream().mapToLong(Truth.Segment::sites).sum();
        if (sites * truth.topology().tips() > Limits.FILE_BYTES) {
            throw new InputException(
                    "The alignment would be over the limit of 1 GiB.", "Simulate fewer taxa or sites.");
        }
        // The sequences are held, and so is each of two files, as it is built and as it is written.
        Memory.require(6.0 * sites * truth.topology().tips(), "simulate fewer taxa or sites.");
        Path folder = OutputFolders.create(job, arguments.find(RunOptions.OUT), "simulated");
        List<String> files = SimulationFiles.write(folder, truth, seed);
        return new Report(
                Json.of(new Result(folder, seed, truth.topology().tips(), sites, files, truth.values())),
                "Simulated " + truth.topology().tips() + " taxa and " + sites + " sites with the seed " + seed + ".\n"
                        + OutputFolders.display(job, folder) + " holds " + String.join(", ", files) + ".\n");
    }

    private static Truth fromPrior(Arguments arguments, long seed, Job job) {
        AnalysisRequest request = AnalysisOptions.request(arguments, job)
                .using(SequenceData.Use.IGNORED)
                .withPlaceholderSites(USUAL_SITES);
        return PriorTruth.draw(
                Providers.only(job, AnalysisReader.class).read(request, AnalysisReader.Rooting.AS_WRITTEN, job),
                arguments.find(SITES).orElse(0),
                seed,
                job);
    }
}
