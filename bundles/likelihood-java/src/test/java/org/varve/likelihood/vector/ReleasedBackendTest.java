package org.varve.likelihood.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.varve.api.likelihood.SiteProcess;
import org.varve.testkit.RandomProblems;

/** A backend of 0.1.0 reads a process by its one rate matrix and its equally likely rates. */
class ReleasedBackendTest {
    @Test
    void aMixtureCannotBeReadAsAPlainProcess() {
        SplittableRandom random = new SplittableRandom(1);
        SiteProcess plain = RandomProblems.process(4, 3, 0, random);
        assertThat(plain.rates()).hasSize(3);
        assertThatIllegalStateException().isThrownBy(RandomProblems.mixture(4, 1, 3, 0, random)::rates);
        assertThatIllegalStateException().isThrownBy(RandomProblems.mixture(4, 2, 1, 0, random)::eigenvalues);
        assertThatIllegalStateException()
                .isThrownBy(plain.withProfiles(List.of(RandomProblems.system(4, random)))::rateMatrix);
    }
}
