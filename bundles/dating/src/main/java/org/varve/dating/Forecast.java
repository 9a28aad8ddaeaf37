package org.varve.dating;

import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.varve.dating.summary.Verdict;
import org.varve.runs.Deadline;
import org.varve.text.Numbers;
import org.varve.text.Spelling;

/** What a run says of how far it is. Timings go into this alone, and never into the draws. */
final class Forecast {
    /** A run is warned of when it will take longer than this, or than twice what its limit leaves. */
    private static final double LONG_SECONDS = 3600;
    /** The first verdicts, of chains that have not left their starts, foretell nothing. */
    private static final double FEWEST_SECONDS = 20;
    /** With a lower ESS for each chain, or from the few draws of warm-up, the estimate is little but an upper bound. */
    private static final double FEWEST_PER_CHAIN = 10;

    /** Chains that have passed warm-up do mix. The least of their many early estimates may be this many times too low, by chance alone. */
    private static final double MOST_UNDERSTATED = 4;

    private final int target;
    private final int chains;
    private final Deadline deadline;
    private final Consumer<String> warn;
    private @Nullable Verdict latest;
    private boolean ofWarmUp;
    private int judgedDraws;
    private double judgedIterations;
    private double seconds;
    private double secondsPerIteration;
    private double warnedOf;

    Forecast(int target, int chains, Deadline deadline, Consumer<String> warn) {
        this.target = target;
        this.chains = chains;
        this.deadline = deadline;
        this.warn = warn;
    }

    /** Notes that each chain made so many iterations in so long. The pace follows the last ten seconds or so. */
    void ran(double iterations, double took) {
        seconds += took;
        double weight = Math.min(1, took / Math.min(seconds, 10));
        secondsPerIteration += iterations > 0 ? weight * (took / iterations - secondsPerIteration) : 0;
    }

    /** Notes the verdict on a stage's first draws of each chain, and warns if it bodes ill. */
    void judged(Verdict verdict, Stage stage, int drawn) {
        latest = verdict;
        ofWarmUp = stage.isWarmUp();
        judgedDraws = drawn * chains;
        judgedIterations = (double) drawn * stage.thinning();
        double left = secondsLeft(verdict, stage, drawn);
        Optional<Double> allowed = deadline.left().map(time -> Math.max(0, time.toMillis() / 1000.0));
        boolean overLimit =
                allowed.filter(time -> left > 2 * time + FEWEST_SECONDS).isPresent();
        if (seconds >= FEWEST_SECONDS && (left > LONG_SECONDS || overLimit) && left > 4 * warnedOf) {
            warnedOf = left;
            warn.accept("At this pace the run needs " + estimate(verdict, left) + " more"
                    + (overLimit ? ", and --max-time leaves " + Spelling.time(allowed.orElseThrow()) : "")
                    + ". What holds it back: after " + (long) judgedIterations + " iterations, "
                    + String.join("; ", verdict.unmet(target))
                    + ". docs/converging.md has the mends. A run that is stopped can be resumed.");
        }
    }

    private boolean isRough(Verdict verdict) {
        return ofWarmUp || verdict.ess() < FEWEST_PER_CHAIN * chains;
    }

    private String estimate(Verdict verdict, double left) {
        return (isRough(verdict) ? "at least " : "about ") + Spelling.time(left);
    }

    private double secondsLeft(Verdict verdict, Stage stage, int drawn) {
        double needed =
                judgedIterations * verdict.shortfall(target) / (!ofWarmUp && isRough(verdict) ? MOST_UNDERSTATED : 1);
        double done = (double) drawn * stage.thinning();
        double planned = (double) stage.length() * stage.thinning();
        return secondsPerIteration * ((stage.isWarmUp() ? planned + needed : Math.max(planned, needed)) - done);
    }

    String status(Stage stage, int drawn) {
        String done = stage.isWarmUp()
                ? "Warming up, round " + (stage.round() + 1) + ": " + 100 * drawn / stage.length() + "%"
                : "Sampling: " + drawn * chains + " draws";
        Verdict verdict = latest;
        if (verdict == null || secondsPerIteration == 0) {
            return done;
        }
        String left = estimate(verdict, secondsLeft(verdict, stage, drawn)) + " left";
        if (ofWarmUp) {
            return done + "; " + left + "; slowest: " + verdict.slowest();
        }
        return done + "; ESS " + (long) verdict.ess() + " of " + target
                + (drawn * chains > 1.1 * judgedDraws ? " at draw " + judgedDraws : "")
                + ", R-hat " + Numbers.fixed(verdict.rhat(), 3)
                + (verdict.splitDifference() > 0 ? ", splits " + Numbers.fixed(verdict.splitDifference(), 3) : "")
                + "; " + left
                + (verdict.unmet(target).isEmpty()
                        ? " to the " + stage.length() * chains + " draws that are planned"
                        : "");
    }
}
