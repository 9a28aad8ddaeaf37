package org.varve.dating;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LastCallTest {
    private final LastCall call = new LastCall();

    private boolean isDue(int secondsLeft, int iterations) {
        return call.isDue(Optional.of(Duration.ofSeconds(secondsLeft)), iterations);
    }

    @Test
    void anIdleMachineSamplesUpToTheLimit() {
        call.ran(100, 5, 9);
        assertThat(isDue(1, 0)).isFalse();
        assertThat(isDue(0, 0)).isTrue();
        assertThat(call.isDue(Optional.empty(), 1e9)).isFalse();
    }

    /** With an eighth of a core, an ending of 3 s takes 24 s, of which the slack has 3. */
    @Test
    void aBusyMachineStopsEarlyEnoughForTheTables() {
        call.ran(100, 8, 1);
        assertThat(isDue(22, 0)).isFalse();
        assertThat(isDue(20, 0)).isTrue();
        call.ran(1, 3600, 0.5);
        assertThat(isDue(60, 0)).as("after a pause").isFalse();
    }

    @Test
    void aStageIsNotBegunWithoutTimeForItsFirstDraws() {
        call.ran(2, 4, 4);
        assertThat(isDue(20, 8)).isFalse();
        assertThat(isDue(20, 16)).isTrue();
    }
}
