package org.varve.api.command;

import java.util.List;
import org.varve.api.Job;
import org.varve.api.Provider;

/** Something that a user can ask for. It declares its parameters once, and never prints or exits. */
public interface Command extends Provider {
    List<Parameter<?>> parameters();

    Report run(Arguments arguments, Job job);

    /** Whether the server offers it. A command that takes over the process, or starts programs, says no. */
    default boolean isServed() {
        return true;
    }
}
