package org.varve.domain.samples;

import java.nio.file.Files;
import java.nio.file.Path;
import org.varve.api.Job;
import org.varve.runs.RunRecord;

/** Tells the reader of a Varve run's logs when they are no sample to rely on. */
public final class UnfinishedRun {
    /** Heads a log of a run that stopped before its warm-up was over. It stays with a copy of the file. */
    public static final String WARM_UP = "NOT CONVERGED: these are warm-up draws, and no sample of the posterior";

    private UnfinishedRun() {}

    static void warn(Chain.Log log, Job job) {
        Path folder = job.directory().resolve(log.file()).resolveSibling("");
        if (log.head().text().contains(WARM_UP)) {
            job.notice(log.file() + ": " + WARM_UP + ". Finish the run with 'varve resume'.");
        } else if (String.valueOf(log.file().getFileName()).matches("chain-\\d+\\.(?:log|trees)")
                && Files.isRegularFile(folder.resolve(RunRecord.FILE))
                && !"converged"
                        .equals(RunRecord.manifest(job.inputs().permitted(folder))
                                .get("status"))) {
            job.notice(log.file()
                    + ": its run has NOT CONVERGED, so do not rely on these figures. Finish it with 'varve resume'.");
        }
    }
}
