package org.varve.dating;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.varve.api.InputException;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;
import org.varve.api.command.Resumable;
import org.varve.runs.Providers;
import org.varve.runs.RunOptions;
import org.varve.runs.RunRecord;
import org.varve.text.Spelling;

/** Hands a run's folder back to the command that made it. */
@Component
public final class ResumeCommand implements Command {
    private static final Parameter<String> FOLDER = Parameter.operand("DIR", "The run's folder.");

    @Override
    public String name() {
        return "resume";
    }

    @Override
    public String description() {
        return "Continue a run that was stopped, or extend it with a higher --ess or a lower --error.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Stream.of(
                        List.<Parameter<?>>of(FOLDER),
                        RunOptions.ON_RESUME,
                        List.<Parameter<?>>of(RunRecord.STORED_INPUTS))
                .flatMap(List::stream)
                .toList();
    }

    /** The server resumes its own jobs, and trusts no folder that a client uploads. */
    @Override
    public boolean isServed() {
        return false;
    }

    @Override
    public Report run(Arguments arguments, Job job) {
        Path folder = job.inputs()
                .permitted(job.directory().resolve(arguments.require(FOLDER)).normalize());
        String name = String.valueOf(RunRecord.manifest(folder).get("command"));
        if (!(Providers.named(job, Command.class, name, "command") instanceof Resumable command)) {
            throw new InputException(
                    "The folder was made by " + Spelling.quote(name) + ", which cannot be resumed.",
                    "Run that command again.");
        }
        return command.resume(folder, arguments, job);
    }
}
