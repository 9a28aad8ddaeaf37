package org.varve.dating;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Report;
import org.varve.api.likelihood.HessianFitter;
import org.varve.api.likelihood.LikelihoodBackend;
import org.varve.api.model.Analysis;
import org.varve.api.model.Model;
import org.varve.dating.folder.HessianWriter;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.SafeFiles;
import org.varve.text.Json;

/** MCMCTree's first step, usedata = 3, which writes each locus's Hessian. */
final class HessianStep {
    static final String FILE = "out.BV";

    /** What a first step leaves. */
    record Written(String folder, String hessians) {}

    private HessianStep() {}

    static void write(Path folder, Model model, LikelihoodBackend backend, Job job) {
        SafeFiles.replace(
                folder.resolve(FILE),
                HessianWriter.text(
                        model.topology(),
                        Providers.only(job, HessianFitter.class).fit(model, backend)));
    }

    /** The whole of a run that has no priors to date with. It has nothing to resume, and so keeps no record. */
    static Report alone(Analysis analysis, Arguments options, Job job) {
        LikelihoodBackend backend = requireNonNull(Providers.backend(job, options, analysis.model()));
        Path folder = OutputFolders.create(job, options.find(RunOptions.OUT), analysis.name());
        job.recordedIn(folder);
        write(folder, analysis.model(), backend, job);
        String file = OutputFolders.display(job, folder.resolve(FILE));
        return new Report(
                Json.of(new Written(folder.toString(), folder.resolve(FILE).toString())),
                "The Hessians are in " + file + ". The control file lacks priors, so the run ends here.\n"
                        + "Next: add the priors, set 'usedata = 2 " + file + "', and run it again.\n");
    }
}
