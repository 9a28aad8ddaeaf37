package org.varve.dating;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.calibration.EffectivePrior;
import org.varve.api.likelihood.HessianFitter;
import org.varve.api.model.Analysis;
import org.varve.api.model.DatingModel;
import org.varve.api.model.SequenceData;
import org.varve.api.sampling.Chain;
import org.varve.api.sampling.DatingRunner;
import org.varve.api.sampling.Sampler;
import org.varve.api.sampling.Snapshot;
import org.varve.dating.folder.FixedResults;
import org.varve.dating.folder.HessianWriter;
import org.varve.dating.folder.Results;
import org.varve.dating.summary.DrawLayout;
import org.varve.host.Memory;
import org.varve.host.Threads;
import org.varve.runs.Providers;
import org.varve.runs.RunRecord;
import org.varve.runs.SafeFiles;
import org.varve.runs.SnapshotFiles;
import org.varve.text.Json;

/** One dating run, from its record to its results. A new run and a resumed one take the same path. */
final class DatingRun {
    static final String COMMAND = "date";

    private static final String FIT = "snapshot/fit.bin";

    /** An approximate likelihood is checked against the exact one on every fifth of a chain's first 500 draws. */
    private static final int CHECK_EVERY = 5;

    private static final int CHECK_UP_TO = 500;

    private DatingRun() {}

    /** The time limit runs from {@code start}. */
    static DatingRunner.Result execute(RunRecord record, Analysis analysis, long start, @Nullable Path fitFrom) {
        Job job = record.job();
        DatingModel model = analysis.model();
        RunSettings settings = RunSettings.of(
                record.settle(analysis.runOptions().orElse(RunSettings.DEFAULTS)),
                name -> model.needsBackend()
                        ? Providers.backend(job, name, model.partitions().get(0))
                        : null,
                start,
                job);
        Memory.require(model, settings.chains());
        Sampler sampler = Providers.only(job, Sampler.class);
        record.open(
                analysis.name(),
                Json.object(
                        "options",
                        settings.describe(),
                        "time_unit",
                        analysis.timeUnit(),
                        "settings",
                        analysis.settings()));
        Path folder = record.folder();
        job.notice(
                Job.Notice.PROGRESS,
                "Dating " + model.topology().tips() + " taxa in " + record.shownFolder() + ", with the seed "
                        + settings.seed()
                        + (settings.backend() == null
                                ? (model.isPriorOnly() ? ", from the prior alone." : ", on the given Hessians.")
                                : " and the " + settings.backend().name() + " backend."));
        if (analysis.wantsHessians() && !Files.exists(folder.resolve("out.BV"))) {
            job.notice(
                    "usedata = 3: the Hessians are written to out.BV. Varve needs no second step, and dates the tree at once.");
            SafeFiles.replace(
                    folder.resolve("out.BV"),
                    HessianWriter.text(
                            model.topology(),
                            Providers.only(job, HessianFitter.class).fit(model, requireNonNull(settings.backend()))));
        }

        Optional<EffectivePrior.Marginals> priors =
                job.installed(EffectivePrior.class).isEmpty()
                        ? Optional.empty()
                        : Optional.of(Providers.only(job, EffectivePrior.class)
                                .compute(model.chronology(), settings.seed(), settings.priorEss(), job));
        Optional<Snapshot> own = SnapshotFiles.read(folder.resolve(FIT));
        Snapshot fit = own.or(() -> fitFrom == null ? Optional.empty() : SnapshotFiles.read(fitFrom.resolve(FIT)))
                .orElse(null);
        Sampler.Chains chains = Threads.helped(
                settings.threads(),
                () -> sampler.prepare(model, settings.backend(), settings.seed(), fit, job::progress));
        if (own.isEmpty()) {
            SnapshotFiles.write(folder.resolve(FIT), chains.snapshot());
        }
        DrawLayout layout = new DrawLayout(model);
        StagedRun.Outcome outcome;
        ChainRun.Source source = (index, snapshot) -> {
            Chain chain = chains.open(index, snapshot);
            return new ChainRun.Opened(
                    chain,
                    draw -> layout.row(
                            chain.draw(),
                            model.uses(SequenceData.Use.APPROXIMATE) && draw % CHECK_EVERY == 0 && draw < CHECK_UP_TO
                                    ? chain.exactLogLikelihood()
                                    : Double.NaN));
        };
        try (StagedRun run = new StagedRun(folder, settings, layout, source, job)) {
            outcome = run.run();
        }

        Results results = FixedResults.of(layout, outcome.draws(), outcome.converged(), priors);
        results.write(folder);
        record.finish(outcome.converged(), RunReport.diagnostics(outcome, results));
        double[][] ages = new double[model.topology().nodes()][0];
        Arrays.stream(layout.nodes())
                .forEach(node -> ages[node] = outcome.draws().pooled(layout.age(node)));
        return new DatingRunner.Result(
                folder,
                analysis,
                ages,
                priors,
                RunReport.of(analysis.timeUnit(), model.isPriorOnly(), settings, outcome, results)
                        .withFolder(record));
    }
}
