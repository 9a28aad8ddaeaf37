package org.varve.runtime;

import java.util.List;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;
import org.varve.api.sampling.Executor;
import org.varve.host.Threads;

/** Runs tasks on this machine's threads. */
@Component
public final class LocalExecutor implements Executor {
    @Override
    public String name() {
        return "local";
    }

    @Override
    public String description() {
        return "Runs tasks on this machine's cores.";
    }

    @Override
    public <T> List<T> run(List<Supplier<T>> tasks, int threads) {
        return Threads.run(tasks, threads);
    }
}
