package org.varve.likelihood.beagle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StepTest {
    private static Step.Placed step(int partition, int target, boolean scaled, int first, int second) {
        return new Step.Placed(partition, new Step(target, scaled, first, 0, second, 0));
    }

    /** Partials 0 to 3 are tips. The second partition's 5 is kept from before, whatever the first writes there. */
    @Test
    void stepsGoByLevelAndThoseThatRescaleGoApart() {
        List<Step.Placed> one = List.of(step(0, 4, false, 0, 1), step(0, 5, true, 4, 2), step(0, 6, false, 5, 3));
        List<Step.Placed> other = List.of(step(1, 4, false, 5, 0), step(1, 6, false, 4, 1));
        assertThat(Step.inLaunches(List.of(one, other), 7, partials -> partials < 4))
                .containsExactly(
                        List.of(other.get(0), one.get(0), other.get(1)), List.of(one.get(1)), List.of(one.get(2)));
    }
}
