package org.varve.inference;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.peaks.KeptWork;
import org.varve.statistics.QuasiNewton.Objective;

/** Keeps each evaluation on the way to the likelihood's peak, so that a climb that was stopped retraces its steps at no cost. */
final class KeptClimb implements UnaryOperator<Objective> {
    private static final String NAME = "climb ";

    private final KeptWork kept;
    private final int clock;
    private final Consumer<String> progress;
    private int evaluations;
    private int gradients;

    KeptClimb(KeptWork kept, int clock, Consumer<String> progress) {
        this.kept = kept;
        this.clock = clock;
        this.progress = progress;
    }

    /** An objective's first evaluation is always made anew, since a mixture is cut down there. */
    @Override
    public Objective apply(Objective objective) {
        int first = evaluations;
        return (point, slope, curvature) -> {
            if (slope != null) {
                progress.accept("Finding the branch lengths, step " + ++gradients);
            }
            if (evaluations++ == first) {
                return objective.at(point, slope, curvature);
            }
            Snapshot result = kept.once(NAME + clock + ", " + evaluations + " at " + Arrays.hashCode(point), () -> {
                double[] value = {objective.at(point, slope, curvature)};
                return new Snapshot(
                        slope == null
                                ? Map.of("value", value)
                                : Map.of("value", value, "slope", slope.clone(), "curvature", curvature.clone()));
            });
            if (slope != null) {
                System.arraycopy(result.get("slope"), 0, slope, 0, slope.length);
                System.arraycopy(result.get("curvature"), 0, curvature, 0, curvature.length);
            }
            return result.get("value")[0];
        };
    }

    /** Once what follows from the peak is kept. */
    void forget() {
        kept.forget(NAME + clock + ", ");
    }
}
