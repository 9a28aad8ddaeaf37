package org.varve.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.command.ReportWriter;
import org.varve.runs.OutputFolders;
import org.varve.runs.Providers;

/** Draws a report again. */
@Component
public final class ReportCommand implements Command {
    private static final Parameter<String> FOLDER =
            Parameter.operand("DIR", "A run's folder, or one of the runs inside a study's.");

    @Override
    public String name() {
        return "report";
    }

    @Override
    public String description() {
        return "Draw a run's report.html and its figures again.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(FOLDER);
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Path folder = job.inputs()
                .permitted(job.directory().resolve(arguments.require(FOLDER)).normalize());
        Providers.only(job, ReportWriter.class).write(folder, job);
        return new Report(
                Map.of("report", folder.resolve("report.html").toString()),
                "The report is " + OutputFolders.display(job, folder.resolve("report.html")) + "\n");
    }
}
