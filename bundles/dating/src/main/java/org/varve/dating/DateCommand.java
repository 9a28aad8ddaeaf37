package org.varve.dating;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.command.Resumable;
import org.varve.support.AnalysisOptions;
import org.varve.support.RunOptions;
import org.varve.support.runs.RunRecord;

/** Dates a tree. */
@Component(service = Command.class)
public final class DateCommand implements Resumable {
    @Override
    public String name() {
        return DatingRun.COMMAND;
    }

    @Override
    public String description() {
        return "Date a tree from sequences and fossils.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Stream.concat(AnalysisOptions.ALL.stream(), RunOptions.ALL.stream())
                .toList();
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        return RunRecord.begin(name(), arguments, job)
                .guard(record -> DatingRun.execute(record, null))
                .report();
    }

    @Override
    public Report resume(Path folder, Arguments changes, Job job) {
        return RunRecord.load(folder, changes, job)
                .guard(record -> DatingRun.execute(record, null))
                .report();
    }
}
