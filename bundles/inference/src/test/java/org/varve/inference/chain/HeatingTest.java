package org.varve.inference.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.varve.api.sampling.Chain.Pace;

class HeatingTest {
    @TempDir
    Path folder;

    @Test
    void heatedChainsRestLongerOnlyWhileNoValleyShows() {
        Heating heating = new Heating(new Recipe(new JointDraws("none", "", folder).model, null), 1, 2);
        Pace quick = new Pace(List.of("A", "B"), 3);
        assertThat(heating.period()).isEqualTo(2);
        heating.attendTo(List.of(quick), false);
        assertThat(heating.period()).isEqualTo(8);
        heating.attendTo(List.of(quick), true);
        assertThat(heating.period()).isEqualTo(2);
        heating.attendTo(List.of(quick, new Pace(List.of("C", "D"), 30)), false);
        assertThat(heating.period()).isEqualTo(2);
    }
}
