package org.varve.dating;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.model.TreeAnalysis;
import org.varve.api.model.TreeModel;
import org.varve.api.sampling.TreeRunner;
import org.varve.api.sampling.TreeSampler;
import org.varve.dating.folder.Results;
import org.varve.dating.folder.TreeResults;
import org.varve.dating.summary.Draws;
import org.varve.dating.summary.TreeLayout;
import org.varve.host.Memory;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.statistics.Seeds;
import org.varve.text.Json;

/** One run over topologies, from its analysis to its results. A new run and a resumed one take the same path. */
@Component
public final class TreeRun implements TreeRunner {
    private record Finished(TreeLayout layout, StagedRun.Outcome outcome, Results results, RunReport report) {}

    @Override
    public String name() {
        return "stages";
    }

    @Override
    public String description() {
        return "Samples topologies to the stopping rule, and writes a run's files.";
    }

    @Override
    public Result run(Path folder, TreeAnalysis analysis, Arguments options, Job job) {
        Finished run = sample(
                folder,
                analysis,
                options,
                settings(analysis, options.orElse(RunSettings.DEFAULTS), System.nanoTime(), job),
                false,
                job);
        return new Result(
                run.layout.draws(run.outcome.draws()),
                run.outcome.states(),
                new Report(
                        RunReport.diagnostics(run.outcome, run.results),
                        run.report.text().substring(run.report.text().lastIndexOf('\n') + 1),
                        run.outcome.converged()));
    }

    /** The whole of {@code infer} or {@code date}. The time limit runs from {@code start}. */
    static Report execute(RunRecord record, TreeAnalysis analysis, long start) {
        Job job = record.job();
        TreeModel model = analysis.model();
        Arguments options = record.settle(analysis.runOptions().orElse(RunSettings.DEFAULTS));
        RunSettings settings = settings(analysis, options, start, job);
        Memory.require(model, settings.chains());
        Map<String, Object> described = settings.describe();
        described.putAll(Json.object(
                "heated", RunOptions.heated(options, model), "split_difference", Draws.MOST_SPLIT_DIFFERENCE));
        record.open(
                analysis.name(),
                Json.object("options", described, "time_unit", analysis.timeUnit(), "settings", analysis.settings()));
        job.notice(
                Job.Notice.PROGRESS,
                (model.isDated() ? "Dating " : "Inferring unrooted trees of ") + model.tips() + " taxa"
                        + (model.isDated() && !model.fixed() ? ", and inferring their topology," : "") + " in "
                        + record.shownFolder() + ", with the seed " + settings.seed()
                        + (settings.backend() == null
                                ? ", from the prior alone."
                                : " and the " + settings.backendName() + " backend."));
        Finished run = sample(record.folder(), analysis, options, settings, true, job);
        record.finish(run.outcome.converged(), RunReport.diagnostics(run.outcome, run.results));
        return run.report.withFolder(record);
    }

    private static RunSettings settings(TreeAnalysis analysis, Arguments options, long start, Job job) {
        return RunSettings.of(options, name -> Providers.backend(job, options, analysis.model()), start, job);
    }

    private static Finished sample(
            Path folder, TreeAnalysis analysis, Arguments options, RunSettings settings, boolean withPriors, Job job) {
        TreeModel model = analysis.model();
        TreeSampler sampler = Providers.only(job, TreeSampler.class);
        TreeLayout layout = new TreeLayout(analysis);
        ChainRun.Source source = (index, snapshot) -> {
            TreeSampler.TreeChain chain = sampler.open(
                    model,
                    TreeSampler.Target.posterior(RunOptions.heated(options, model)),
                    settings.backend(),
                    Seeds.stream(settings.seed(), "topologies", index).nextLong(),
                    snapshot);
            return new ChainRun.Opened(chain, draw -> layout.row(chain.draw()));
        };
        StagedRun.Outcome outcome;
        try (StagedRun run = new StagedRun(folder, settings, layout, source, job)) {
            outcome = run.run();
        }
        TreeResults summary = new TreeResults(layout, outcome.draws());
        boolean hasPriors = withPriors
                && model.isDated()
                && !job.installed(EffectivePrior.class).isEmpty();
        Results results = summary.results(
                outcome.converged(),
                hasPriors
                        ? Optional.of(Providers.only(job, EffectivePrior.class)
                                .sample(model, summary.nodes(), settings.seed(), settings.priorEss(), job))
                        : Optional.empty());
        results.write(folder);
        return new Finished(
                layout,
                outcome,
                results,
                RunReport.of(analysis.timeUnit(), model.isPriorOnly(), settings, outcome, results));
    }
}
