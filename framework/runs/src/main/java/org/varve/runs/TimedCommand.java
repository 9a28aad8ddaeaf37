package org.varve.runs;

import java.time.Duration;
import org.varve.api.Job;
import org.varve.api.command.Arguments;
import org.varve.api.command.Command;
import org.varve.api.command.Parameter;
import org.varve.api.command.Report;

/** A command that keeps no work, and so has nothing to show if its {@code --max-time} is up. */
public abstract class TimedCommand implements Command {
    protected static final Parameter<Duration> MAX_TIME = Parameter.option(
            RunOptions.MAX_TIME.name(),
            "TIME",
            "Give up after this long, such as 90s, 30m or 2h.",
            RunOptions::duration);

    protected abstract Report execute(Arguments arguments, Job job);

    @Override
    public final Report run(Arguments arguments, Job job) {
        TimeLimit limit = new TimeLimit(job);
        return limit.run(() -> arguments, () -> execute(arguments, limit.job)).orElseThrow(limit::withNothingKept);
    }
}
