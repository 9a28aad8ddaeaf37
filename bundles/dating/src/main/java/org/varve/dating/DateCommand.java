package org.varve.dating;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.model.Analysis;
import org.varve.api.model.AnalysisReader;
import org.varve.runs.AnalysisOptions;
import org.varve.runs.Providers;
import org.varve.runs.RecordedCommand;
import org.varve.runs.RunRecord;

/** Dates a tree. */
@Component(service = Command.class)
public final class DateCommand extends RecordedCommand {
    @Override
    public String name() {
        return DatingRun.COMMAND;
    }

    @Override
    public String description() {
        return "Date a tree from sequences and fossils. Without a tree, infer the topology too.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return withCommon();
    }

    @Override
    protected Report execute(RunRecord record) {
        long start = System.nanoTime();
        Job job = record.job();
        Analysis analysis = Providers.only(job, AnalysisReader.class)
                .read(
                        AnalysisOptions.request(record.arguments(), job).orFirstStep(),
                        AnalysisReader.Rooting.DATED,
                        job);
        return analysis.hessians() == Analysis.Hessians.ALONE
                ? HessianStep.alone(analysis, record.arguments().orElse(analysis.runOptions()), job)
                : DatingRun.execute(record, analysis, null, start).report();
    }
}
