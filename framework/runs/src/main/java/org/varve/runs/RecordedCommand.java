package org.varve.runs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.command.Resumable;
import org.varve.host.Threads;
import org.varve.text.Json;

/** A command whose new runs and resumed runs take one path, from their record. */
public abstract class RecordedCommand implements Resumable {
    /** How a sitting ended that the time limit stopped before it had results. */
    private record CutShort(Path folder, boolean converged, String verdict, List<String> unmet) {}

    /** Reads the inputs through the record's job, opens the record, and does what is not yet done. */
    protected abstract Report execute(RunRecord record);

    @Override
    public final Report run(Arguments arguments, Job job) {
        TimeLimit limit = new TimeLimit(job);
        return sit(RunRecord.begin(name(), arguments, limit.job), limit, job);
    }

    @Override
    public final Report resume(Path folder, Arguments changes, Job job) {
        TimeLimit limit = new TimeLimit(job);
        return sit(RunRecord.load(folder, changes, limit.job), limit, job);
    }

    private Report sit(RunRecord record, TimeLimit limit, Job job) {
        AtomicReference<@Nullable Report> result = new AtomicReference<>();
        Supplier<Report> work = () -> record.guard(opened -> {
            Report report = execute(record);
            result.set(report);
            if (record.isOpen()) {
                // An earlier sitting's page must not outlive its tables, should the time run out now.
                Folders.delete(record.folder().resolve("report.html"));
                // The report reads the results through the caller's job, since they are no inputs to keep.
                Job reader = DerivedJob.using(limit.job, Map.of(), record.job().choices());
                Threads.helped(RunOptions.threads(record.arguments()), () -> {
                    OutputFolders.report(reader, record.folder());
                    return report;
                });
            }
            return report;
        });
        return limit.run(record::arguments, work).orElseGet(() -> {
            Report report = result.get();
            if (report == null) {
                return cutShort(record, limit);
            }
            job.notice(
                    "The time ran out before the report was drawn. Draw it with: varve report " + record.shownFolder());
            return report;
        });
    }

    private static Report cutShort(RunRecord record, TimeLimit limit) {
        if (!record.isOpen() || !Files.exists(record.folder().resolve(RunRecord.FILE))) {
            throw limit.withNothingKept();
        }
        String unmet = limit.unmet();
        String verdict = "NOT CONVERGED: " + unmet + ", before this sitting had results.";
        Map<String, Object> data = Json.of(new CutShort(record.folder(), false, verdict, List.of(unmet)));
        record.cutShort(data);
        return new Report(
                data,
                verdict + "\nThe work so far is kept. Go on with: varve resume " + record.shownFolder() + "\n",
                false);
    }

    /** A command's own parameters, after those that name an analysis and before the common options. */
    protected static List<Parameter<?>> withCommon(Parameter<?>... own) {
        return Stream.of(AnalysisOptions.ALL, List.of(own), RunOptions.ALL)
                .flatMap(List::stream)
                .toList();
    }
}
