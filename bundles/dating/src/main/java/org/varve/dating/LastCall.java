package org.varve.dating;

import java.time.Duration;
import java.util.Optional;

/** When chains must stop so that a sitting with a time limit still ends with its tables. It has no say in the draws. */
final class LastCall {
    /** About what the verdict, the tables and the report take of a core. The limit's slack allows as much. */
    private static final double ENDING_SECONDS = 3;

    /** A process that gets less than one part in this many of a core was rather paused for a while. */
    private static final double MOST_LOAD = 20;

    private double wall;
    private double cpu;
    private double secondsPerIteration;

    /** The CPU time of this process, or 0 if the system does not tell it. */
    static double cpuSeconds() {
        return ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toNanos()
                * 1e-9;
    }

    /** Notes that each chain made so many iterations in this time, of which the process got so much. Older notes fade within ten seconds or so. */
    void ran(double iterations, double seconds, double cpuSeconds) {
        double kept = Math.exp(-seconds / 10);
        wall = kept * wall + seconds;
        cpu = kept * cpu + cpuSeconds;
        secondsPerIteration = iterations > 0 ? seconds / iterations : secondsPerIteration;
    }

    /** Whether no time is left for so many more iterations. On a busy machine the ending takes longer, and so must begin before the limit. */
    boolean isDue(Optional<Duration> left, double iterations) {
        double delay = cpu > 0 && wall > 1 ? ENDING_SECONDS * Math.max(0, Math.min(MOST_LOAD, wall / cpu) - 1) : 0;
        return left.filter(time -> time.toNanos() * 1e-9 <= delay + iterations * secondsPerIteration)
                .isPresent();
    }
}
