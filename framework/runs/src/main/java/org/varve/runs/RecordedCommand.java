package org.varve.runs;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.command.Resumable;

/** A command whose new runs and resumed runs take one path, from their record. */
public abstract class RecordedCommand implements Resumable {
    /** Reads the inputs through the record's job, opens the record, and does what is not yet done. */
    protected abstract Report execute(RunRecord record);

    @Override
    public final Report run(Arguments arguments, Job job) {
        return RunRecord.begin(name(), arguments, job).guard(record -> executeAndDraw(record, job));
    }

    /** The report reads the results through the caller's job, since they are no inputs to keep. */
    private Report executeAndDraw(RunRecord record, Job job) {
        Report report = execute(record);
        if (record.isOpen()) {
            OutputFolders.report(DerivedJob.using(job, Map.of(), record.job().choices()), record.folder());
        }
        return report;
    }

    @Override
    public final Report resume(Path folder, Arguments changes, Job job) {
        return RunRecord.load(folder, changes, job).guard(record -> executeAndDraw(record, job));
    }

    /** A command's own parameters, after those that name an analysis and before the common options. */
    protected static List<Parameter<?>> withCommon(Parameter<?>... own) {
        return Stream.of(AnalysisOptions.ALL, List.of(own), RunOptions.ALL)
                .flatMap(List::stream)
                .toList();
    }
}
