package org.varve.runs;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.varve.api.command.Arguments;

/** When a sitting's {@code --max-time} is up. */
public final class Deadline {
    private final long start;
    private final Optional<Duration> limit;

    /** The time runs from {@code start}, a {@link System#nanoTime}. */
    public Deadline(Arguments options, long start) {
        this.start = start;
        limit = options.find(RunOptions.MAX_TIME);
    }

    private Optional<Long> millisecondsLeft() {
        return limit.map(time -> time.minusNanos(System.nanoTime() - start).toMillis());
    }

    public boolean isPast() {
        return millisecondsLeft().orElse(1L) <= 0;
    }

    /** The options for a part of the work that starts now. */
    public Arguments passOn(Arguments options) {
        return millisecondsLeft()
                .map(left -> options.with(RunOptions.MAX_TIME, List.of(Math.max(1, left) + "ms")))
                .orElse(options);
    }
}
