package org.varve.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeLabelTest {
    /** A label, and after a section sign its comment. */
    private static NodeLabel read(String text) {
        String[] parts = (text + "§").split("§", -1);
        return NodeLabel.read(parts[0], parts[1], "lognormal"::equals);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "B（0.4，0.5）|//B(0.4,0.5)",
                "‘>0.6<0.7’|//>0.6<0.7",
                "Emys #2 L(1)|Emys/2/L(1)",
                "95/100§>0.1|//>0.1",
                "§lognormal(offset=1, meanlog=2, sdlog=1)|//lognormal(offset=1, meanlog=2, sdlog=1)",
                "§&!color=#003399,label=\"B(1, 2)\",height_95%_HPD={1,2}|//B(1, 2)",
                "§&!name=\"Emys >1<2\"|Emys//>1<2",
                "§&label=U(3),rate=1|//U(3)",
                "§&B(1,2)|//B(1,2)",
                "§&&NHX:S=Emys:B=100|//",
                "§&label=95,posterior=1.0|//",
                "§after Smith (2001)|//",
                "98.5/100|//",
                "-/1e-05|-/1e-05//",
                "$1|//",
                "B.1.1.7|B.1.1.7//",
                "L2|L2//"
            })
    void aLabelGivesItsNameTieAndCalibration(String text, String parts) {
        NodeLabel label = read(text);
        assertThat(label.name() + "/" + label.tie() + "/" + label.calibration()).isEqualTo(parts);
        assertThat(label.unused()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "≥0.6",
                "≥0.4<0.5",
                "â‰¥0.6",
                "›0.6",
                "&gt;0.6",
                "?0.6",
                "=0.5",
                "0.4-0.5",
                "40–50",
                "0.4,0.5",
                "B 0.4 0.5",
                "B0.4,0.5)",
                "B【0.4,0.5】",
                "B§0.4,0.5",
                "min 45",
                "66 Ma",
                "§&label=\"≥0.6\""
            })
    void aGarbledCalibrationIsRefused(String text) {
        assertThatThrownBy(() -> read(text)).hasMessageContaining("looks like a calibration");
    }

    @ParameterizedTest
    @ValueSource(strings = {"§&date=2010", "§&note=\"B(1,2)\"", "§&calibration={1,2}", "§about 66 Ma"})
    void anAgeInAnotherAnnotationIsReported(String text) {
        assertThat(read(text).unused()).hasSize(1);
        assertThat(read(text).bearsOnAge()).isFalse();
    }
}
