package org.varve.inference.likelihood;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.varve.api.model.SequenceData;

class LengthScaleTest {
    @ParameterizedTest
    @EnumSource(SequenceData.Transform.class)
    void aRiseIsTheCentralDifferenceByTheLogOfTheLength(SequenceData.Transform transform) {
        for (double best : new double[] {0, 0.3}) {
            LengthScale scale = GivenExpansion.scale(transform, 20, best).ofLength();
            for (double length : new double[] {1e-3, 0.2, 3}) {
                double difference = scale.position().applyAsDouble(length * Math.exp(1e-5))
                        - scale.position().applyAsDouble(length * Math.exp(-1e-5));
                assertThat(scale.rise().applyAsDouble(length)).isCloseTo(difference / 2e-5, withinPercentage(1e-4));
            }
        }
    }
}
