package org.varve.dating;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.sampling.DatingRunner;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;

/** Dating runs for other commands, each in a folder inside theirs. */
@Component
public final class FolderRunner implements DatingRunner {
    @Override
    public String name() {
        return "folders";
    }

    @Override
    public String description() {
        return "Runs or resumes one dating analysis in a given folder.";
    }

    @Override
    public Result run(Path folder, Arguments arguments, @Nullable Path fitFrom, Job job) {
        // The larger run has its own copies of the inputs, and has compared them with the originals.
        RunRecord record = Files.exists(folder.resolve(RunRecord.FILE))
                ? RunRecord.load(folder, arguments.with(RunRecord.STORED_INPUTS, List.of("true")), job)
                : RunRecord.begin(DatingRun.COMMAND, arguments.with(RunOptions.OUT, List.of(folder.toString())), job);
        return record.guard(opened -> DatingRun.execute(
                opened, AnalysisOptions.read(opened.arguments(), opened.job()), System.nanoTime(), fitFrom));
    }
}
