package org.varve.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.varve.api.sampling.Snapshot;
import org.varve.inference.peaks.KeptWork;
import org.varve.statistics.QuasiNewton;

class KeptClimbTest {
    private final AtomicReference<@Nullable Snapshot> saved = new AtomicReference<>();
    private int evaluations;

    /** Rosenbrock's valley, upside down. */
    private double ridge(double[] point, double @Nullable [] slope, double[] curvature) {
        evaluations++;
        double off = point[1] - point[0] * point[0];
        if (slope != null) {
            slope[0] = 2 * (1 - point[0]) + 400 * point[0] * off;
            slope[1] = -200 * off;
            Arrays.fill(curvature, 200);
        }
        return -Math.pow(1 - point[0], 2) - 100 * off * off;
    }

    private double[] climb(String stopAt) {
        KeptClimb climb = new KeptClimb(new KeptWork(saved.get(), saved::set), 0, message -> {
            if (message.endsWith(stopAt)) {
                throw new IllegalStateException("stopped");
            }
        });
        return QuasiNewton.maximise(new double[] {-1.2, 1}, climb.apply(this::ridge), 1e-9);
    }

    @Test
    void aStoppedClimbRepeatsOnlyItsFirstEvaluationAndEndsWhereAnUnbrokenOneDoes() {
        double[] unbroken = climb("never");
        int needed = evaluations;
        saved.set(null);
        evaluations = 0;
        assertThatThrownBy(() -> climb("step 10")).hasMessage("stopped");
        assertThat(climb("never")).containsExactly(unbroken);
        assertThat(evaluations).isEqualTo(needed + 1);
    }
}
