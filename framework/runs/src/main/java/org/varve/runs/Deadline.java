package org.varve.runs;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.varve.api.command.Arguments;

/** When a sitting's {@code --max-time} is up. */
public final class Deadline {
    private final double leastSlack = 1e9 * Integer.getInteger("varve.slack", 5);

    private final long start;
    private final Optional<Duration> limit;

    /** The time runs from {@code start}, a {@link System#nanoTime}. */
    public Deadline(Arguments options, long start) {
        this.start = start;
        limit = options.find(RunOptions.MAX_TIME);
    }

    /** Negative once the time is up, and empty without a limit. */
    public Optional<Duration> left() {
        return limit.map(time -> time.minusNanos(System.nanoTime() - start));
    }

    /** From now on, work that can end in good order does so. */
    public boolean isPast() {
        return isPastBy(0);
    }

    /** Whether a share of the slack is gone too: the tenth of the limit, or five seconds, in which a sitting must end. */
    public boolean isPastBy(double share) {
        return limit.filter(time -> System.nanoTime() - start - time.toNanos()
                        >= share * Math.max(leastSlack, 0.1 * (double) time.toNanos()))
                .isPresent();
    }

    /** The options for a part of the work that starts now. */
    public Arguments passOn(Arguments options) {
        return left().map(left -> options.with(RunOptions.MAX_TIME, List.of(Math.max(1, left.toMillis()) + "ms")))
                .orElse(options);
    }
}
