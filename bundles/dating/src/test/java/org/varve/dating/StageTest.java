package org.varve.dating;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.varve.dating.summary.Verdict;

class StageTest {
    private static Stage after(Stage stage, double ess) {
        return stage.next(new Verdict(ess, "age(root)", 1, "age(root)", 0, List.of(), List.of()), 2, 200, 4);
    }

    @Test
    void eachStageOfWarmUpIsAsLongAsAllBeforeIt() {
        assertThat(Stream.iterate(Stage.FIRST, stage -> after(stage, 5))
                        .limit(6)
                        .map(stage -> stage.length() * stage.thinning()))
                .containsExactly(50, 50, 100, 200, 400, 800);
    }

    @Test
    void theWalkFromTheStartNeverEndsWarmUp() {
        Stage second = after(Stage.FIRST, 100);
        assertThat(second.isWarmUp()).isTrue();
        assertThat(after(second, 100)).isEqualTo(new Stage(-1, 1, 100, 200, true));
    }

    @Test
    void aLaterStageEndsWarmUpWithLess() {
        Stage second = after(Stage.FIRST, 10);
        Stage third = after(second, 10);
        assertThat(third.isWarmUp()).isTrue();
        assertThat(after(third, 8).isWarmUp()).isTrue();
        assertThat(after(third, 10).isWarmUp()).isFalse();
    }

    @Test
    void aFirstStageOfFormatOneGoesOnAsItWouldHave() {
        Stage second = after(Stage.load(new double[] {0, 1, 0, 100}), 5);
        assertThat(second).isEqualTo(new Stage(1, 1, 100, 200, true));
        assertThat(after(second, 5)).isEqualTo(new Stage(2, 2, 200, 300, true));
    }
}
