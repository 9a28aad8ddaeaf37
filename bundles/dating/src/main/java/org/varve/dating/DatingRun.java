package org.varve.dating;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.api.model.Model;
import org.varve.api.sampling.Runner;
import org.varve.api.sampling.Sampler;
import org.varve.dating.folder.Results;
import org.varve.dating.summary.DrawLayout;
import org.varve.dating.summary.SummaryNodes;
import org.varve.host.Memory;
import org.varve.host.Threads;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.text.Json;

/** One run of any model, from its analysis to its results. A new run and a resumed one take the same path. */
@Component
public final class DatingRun implements Runner {
    static final String COMMAND = "date";

    @Override
    public String name() {
        return "stages";
    }

    @Override
    public String description() {
        return "Samples a posterior to the stopping rule, and writes a run's files.";
    }

    @Override
    public Result date(Path folder, Arguments arguments, @Nullable Path fitFrom, Job job) {
        // The larger run has its own copies of the inputs, and has compared them with the originals.
        RunRecord record = Files.exists(folder.resolve(RunRecord.FILE))
                ? RunRecord.load(folder, arguments.with(RunRecord.STORED_INPUTS, List.of("true")), job)
                : RunRecord.begin(COMMAND, arguments.with(RunOptions.OUT, List.of(folder.toString())), job);
        return record.guard(opened -> execute(opened, AnalysisReader.Rooting.DATED, fitFrom));
    }

    @Override
    public Result sample(Path folder, Analysis analysis, Arguments options, Job job) {
        StagedRun.requireState(folder);
        RunSettings settings =
                RunSettings.of(options.orElse(RunSettings.DEFAULTS), analysis.model(), System.nanoTime(), job);
        return run(
                folder,
                analysis,
                settings,
                null,
                false,
                job,
                run -> new Report(Json.of(run.diagnostics()), run.verdict(), run.converged()));
    }

    /** The whole of {@code date} or {@code infer}. */
    static Result execute(RunRecord record, AnalysisReader.Rooting rooting, @Nullable Path fitFrom) {
        long start = System.nanoTime();
        return execute(record, AnalysisOptions.read(record.arguments(), rooting, record.job()), fitFrom, start);
    }

    /** The same, once the analysis is read. The time limit counts from {@code start}, in nanoseconds. */
    static Result execute(RunRecord record, Analysis analysis, @Nullable Path fitFrom, long start) {
        Job job = record.job();
        // A run that is refused keeps its record, so this comes before that is opened.
        if (record.isOpen()) {
            StagedRun.requireState(record.folder());
        }
        Model model = analysis.model();
        RunSettings settings =
                RunSettings.of(record.settle(analysis.runOptions().orElse(RunSettings.DEFAULTS)), model, start, job);
        Memory.require(RunMemory.bytes(model, settings), Memory.mend(!model.isSmooth()));
        // A sampler that is missing is named before there is a folder.
        Providers.only(job, Sampler.class);
        record.open(
                analysis.name(),
                Json.object(
                        "options",
                        Json.of(settings.describe(model)),
                        "time_unit",
                        analysis.timeUnit(),
                        "settings",
                        analysis.settings()));
        job.notice(
                Job.Notice.PROGRESS,
                (model.isDated() ? "Dating " : "Inferring unrooted trees of ") + model.tips() + " taxa"
                        + (model.isDated() && !model.trees().fixed() ? ", and inferring their topology," : "") + " in "
                        + record.shownFolder() + ", with the seed " + settings.seed()
                        + (settings.backend() != null
                                ? " and the " + settings.backendName() + " backend."
                                : model.isPriorOnly() ? ", from the prior alone." : ", on the given Hessians."));
        if (analysis.hessians() == Analysis.Hessians.BEFORE_DATING
                && !Files.exists(record.folder().resolve(HessianStep.FILE))) {
            job.notice(
                    "usedata = 3: the Hessians are written to out.BV. Varve needs no second step, and dates the tree at once.");
            HessianStep.write(record.folder(), model, requireNonNull(settings.backend()), job);
        }
        return run(record.folder(), analysis, settings, fitFrom, true, job, run -> {
            record.finish(run.converged(), Json.of(run.diagnostics()));
            return run.withFolder(record);
        });
    }

    private static Result run(
            Path folder,
            Analysis analysis,
            RunSettings settings,
            @Nullable Path fitFrom,
            boolean withPriors,
            Job job,
            Function<RunReport, Report> ending) {
        return Memory.reserving(
                RunMemory.bytes(analysis.model(), settings),
                job,
                () -> Threads.helped(
                        settings.threads(),
                        () -> runInPool(folder, analysis, settings, fitFrom, withPriors, job, ending)));
    }

    private static Result runInPool(
            Path folder,
            Analysis analysis,
            RunSettings settings,
            @Nullable Path fitFrom,
            boolean withPriors,
            Job job,
            Function<RunReport, Report> ending) {
        Model model = analysis.model();
        Sampler.Chains chains = new Preparation(folder, settings, job).of(model, fitFrom);
        StagedRun.Outcome outcome;
        try (StagedRun run = new StagedRun(folder, settings, new DrawLayout(analysis, chains.peaks()), chains, job)) {
            outcome = run.run();
        }
        job.progress("Summarising the draws");
        SummaryNodes summary = outcome.draws().summary();
        Optional<EffectivePrior.Marginals> priors = withPriors
                ? EffectivePriors.of(folder, model, summary, outcome.iterations(), settings, job)
                : Optional.empty();
        job.progress("Writing the tables");
        Results results = new Results(
                outcome.draws(),
                summary,
                outcome.verdict(),
                outcome.converged(),
                outcome.gaveUp(),
                settings.ess(),
                priors);
        results.tables.put(
                "adequacy", Json.rows(withPriors ? AdequacyStep.of(model, outcome, chains, settings, job) : List.of()));
        results.write(folder);
        RunReport report = new RunReport(analysis, settings, outcome, results);
        return new Result(
                folder,
                analysis,
                outcome.draws().draws(),
                outcome.states(),
                chains,
                summary.nodes.stream()
                        .map(age -> new Node(age.label(), age.named(), age.node()))
                        .toList(),
                priors,
                report.verdict(),
                results.findings(),
                ending.apply(report));
    }
}
