package org.varve.likelihood.beagle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.varve.api.InputException;

class DeviceMemoryTest {
    /** 1,000 forks of protein, with 4 rates and 10,000 patterns: BEAGLE's GPU code gives each 32 × 4 × 10,000 doubles. */
    private final long bytes = DeviceMemory.of(new Buffers(1001, 20, 4, 1000, 2001, false), 1002, 1, 10_000);

    @Test
    void partialsAreNearlyAllOfAnInstance() {
        assertThat(bytes).isBetween(10_240_000_000L, 10_600_000_000L);
    }

    @Test
    void whatCannotFitIsRefusedWithBothSizes() {
        assertThatThrownBy(() -> DeviceMemory.require(bytes, "Global memory (MB): 8192 | Clock speed (Ghz): 1.70"))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll(Math.round(bytes / 1048576.0) + " MB", "8192 MB", "--backend java");
        assertThatCode(() -> {
                    DeviceMemory.require(bytes, "Global memory (MB): 16384 | Clock speed (Ghz): 1.70");
                    DeviceMemory.require(bytes, "");
                })
                .doesNotThrowAnyException();
    }
}
